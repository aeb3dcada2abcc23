"""A bare element runs wherever gleffects does, and glfxbin wherever videoconvert does.

Each stands before and after every stock video filter, converter and mixer that is installed.
"""

import json
import subprocess
import sys
import unittest

from support import SOURCE_DIR, main, sweep

FILL = [40, 90, 200]
EFFECT = "redact fill-colour=0xff%02x%02x%02x" % tuple(FILL)

# The stock element, ours, and the ways into and out of the memory that they take.
BARE = "gleffects", f"glfx{EFFECT}"
BIN = "videoconvert", f'glfxbin effects="{EFFECT}"'

# Caps fields at the source, and at the sink.
SIZES = [
    ("", ""),
    (",width=[48,160],height=[32,120]", ""),
    ("", ",width=[48,160],height=[32,120]"),
    (",width=96,height=64", ""),
    (",width=97,height=65", ""),
    ("", ",width=96,height=64"),
]

# These need one format on both inputs but do not negotiate it, so two free sources would agree only by chance.
NEED_EQUAL_INPUTS = "alphacombine", "avvideocompare"


class Launcher:
    """A process that runs launch lines. Some stock elements spoil its memory or its GL context, so a line
    has failed only if it also does in a new one."""

    process = None

    def run(self, line):
        is_fresh = not self.process
        self.process = self.process or subprocess.Popen(
            [sys.executable, SOURCE_DIR / "tests/tools/launcher.py"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        print(line, file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline()
        if answer:
            return json.loads(answer)
        status = self.close()
        return {"fault": f"it died with status {status}"} if is_fresh else self.run(line)

    def close(self):
        process, self.process = self.process, None
        process.communicate()
        return process.returncode


def list_neighbours():
    """Each stock element from raw video to raw video: its name, whether its ends are in GL memory, and its inputs."""
    import gi
    gi.require_version("Gst", "1.0")
    from gi.repository import Gst

    def video_pads(factory, direction):
        return [pad for pad in factory.get_static_pad_templates()
                if pad.direction == direction and pad.get_caps().can_intersect(raw) and not pad.get_caps().is_any()]

    def is_gl(pad):
        return "GLMemory" in pad.get_caps().to_string().partition(";")[0]

    Gst.init(None)
    raw = Gst.Caps.from_string("video/x-raw; video/x-raw(memory:GLMemory)")
    for factory in sorted(Gst.Registry.get().get_feature_list(Gst.ElementFactory), key=Gst.Object.get_name):
        name = factory.get_name()
        sinks, sources = video_pads(factory, Gst.PadDirection.SINK), video_pads(factory, Gst.PadDirection.SRC)
        # A parser takes the bytes for frames of its own size, and works or not by chance.
        if sinks and sources and not name.startswith("glfx") and "parse" not in name:
            n_inputs = 2 if sinks[0].presence == Gst.PadPresence.REQUEST else len(sinks)
            yield name, is_gl(sinks[0]), is_gl(sources[0]), n_inputs


def join(*elements):
    """Each is a description, and whether it takes and gives GL memory; None is either."""
    line, is_gl = [], False
    for text, takes_gl, gives_gl in elements:
        if takes_gl not in (None, is_gl):
            line.append("glupload" if takes_gl else "gldownload")
        line.append(text)
        is_gl = is_gl if gives_gl is None else gives_gl
    return " ! ".join(line)


def make_line(element, is_gl, neighbour, comes_first, sizes):
    name, takes_gl, gives_gl, n_inputs = neighbour
    pair = [(f"{element} name=fx", is_gl, is_gl), (f"{name} name=other", takes_gl, gives_gl)]
    given, wanted = ([(f"video/x-raw{fields}", False, False)] if fields else [] for fields in sizes)
    source = [("videotestsrc num-buffers=3", False, False), *given]
    if name in NEED_EQUAL_INPUTS:
        source.insert(1, ("capsfilter caps=video/x-raw,format=I420", False, False))
    main_line = join(*source, *(pair if comes_first else reversed(pair)), *wanted,
                     ("fakesink name=sink num-buffers=2", False, False))
    return " ".join([main_line, *[join(*source, ("other.", takes_gl, None))] * (n_inputs - 1)])


class Neighbours(unittest.TestCase):
    def setUp(self):
        self.launcher = Launcher()
        self.addCleanup(lambda: self.launcher.process and self.launcher.close())

    def compare(self, stock, ours, is_last):
        """Returns whether there was anything to compare with."""
        actual = self.launcher.run(ours)
        if actual.get("frames"):
            if is_last:
                self.assertLessEqual(max(abs(a - e) for a, e in zip(actual["colour"], FILL)), 4, actual)
            return True
        # glfx never scales unasked, as that would move the picture from under a box.
        expected = self.launcher.run(stock)
        self.assertFalse(expected.get("frames") and not expected["scales"], f"{stock} runs, but ours gives {actual}")
        return False

    def check_all(self, elements, is_gl):
        n_compared = 0
        for neighbour, comes_first, sizes in sweep(list(list_neighbours()), (True, False), SIZES):
            stock, ours = (make_line(element, is_gl, neighbour, comes_first, sizes) for element in elements)
            with self.subTest(ours):
                try:
                    n_compared += self.compare(stock, ours, not comes_first)
                except AssertionError:
                    if self.launcher.process:
                        self.launcher.close()
                    n_compared += self.compare(stock, ours, not comes_first)
        self.assertGreater(n_compared, 100)

    def test_bare_element(self):
        self.check_all(BARE, True)

    def test_bin(self):
        self.check_all(BIN, None)


main(["gleffects", "videobox"], modules=["gi"])
