"""docs/elements.md is what its generator prints today."""

import subprocess
import sys
import unittest

from support import SOURCE_DIR, main


class Reference(unittest.TestCase):
    maxDiff = None

    def test_is_up_to_date(self):
        docs = SOURCE_DIR / "docs"
        fresh = subprocess.check_output([sys.executable, docs / "elements.py"], text=True)
        self.assertEqual((docs / "elements.md").read_text(), fresh, "run ./dev reference")


main(modules=["gi"])
