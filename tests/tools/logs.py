"""What GST_DEBUG=glfx*:5 tells."""

import os
import subprocess

from support import RenderCase, main


class Logs(RenderCase):
    def test_each_decision_is_logged(self):
        line = ("videotestsrc num-buffers=2 ! video/x-raw,format=v210 ! glfxbin name=fx EFFECTS ! "
                "fakesink videotestsrc num-buffers=0 ! fx.sink_m").split()
        line[line.index("EFFECTS")] = "effects=redact mask=@m"
        log = subprocess.run(
            ["gst-launch-1.0", *line], capture_output=True, text=True,
            check=True, env=os.environ | {"GST_DEBUG": "glfx*:5", "GST_DEBUG_NO_COLOR": "1"}).stderr
        for pattern in ("glfxdisplay .* chooses", "glfxdisplay .* the renderer is \\w",
                        "glfxcaps .* loses least of v210", "glfxprogram .* compiled program",
                        "glfxpass .* frame 2: program", "glfxcoverage .* mask is missing"):
            self.assertRegex(log, pattern)


if __name__ == "__main__":
    main()
