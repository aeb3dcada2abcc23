"""glfx-render --preview, in a window under Xvfb."""

import contextlib
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

from support import CLIP, COUNTER, H264, RenderCase, ffmpeg, main


def setUpModule():
    ffmpeg(f"{COUNTER} {H264} counter.mp4")
    ffmpeg(f"{CLIP} -frames:v 1 still.png")


class Preview(RenderCase):
    def setUp(self):
        if not (shutil.which("Xvfb") and shutil.which("xdotool")):
            self.skipTest("needs Xvfb and xdotool")
        server = self.enterContext(subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-screen", "0", "320x240x24", "-noreset"],
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True))
        self.addCleanup(server.terminate)
        self.display = ":" + server.stdout.readline().strip()
        self.environment = os.environ | {"DISPLAY": self.display}

    @contextlib.contextmanager
    def playing(self, *arguments, **variables):
        with subprocess.Popen(["glfx-render", "--preview", *arguments], stderr=subprocess.DEVNULL,
                              env=self.environment | variables) as process:
            try:
                yield
                process.send_signal(signal.SIGINT)
                self.assertEqual(process.wait(20), -signal.SIGINT)
            finally:
                process.kill()

    def wait_for(self, is_right):
        """Until the red, green and blue in the middle of the window are right."""
        deadline = time.monotonic() + 30
        while not is_right(*(colour := ffmpeg(
                f"-probesize 32 -f x11grab -draw_mouse 0 -video_size 1x1 -i {self.display}+48,32 -frames:v 1 "
                "-pix_fmt rgb24 -f rawvideo -"))):
            self.assertLess(time.monotonic(), deadline, list(colour))

    def test_loops_with_its_effects_and_sound(self):
        with self.playing("--start=1", "counter.mp4", "blur radius=0 tint=0xffffff00",
                          GST_DEBUG="audiobasesink:5,basesink:5", GST_DEBUG_FILE="log", GST_DEBUG_NO_COLOR="1"):
            for _ in range(2):
                self.wait_for(lambda red, green, blue: 70 < red < 140 and blue == 0)
                self.wait_for(lambda red, green, blue: red > 160 and blue == 0)
        self.assertTrue(any("audio" in line and "got times start" in line or "got sample" in line
                            for line in Path("log").read_text().splitlines()))

    def test_mouse_and_watch(self):
        shader = "void mainImage (out vec4 c, vec2 p) { c = vec4 (iMouse.x / 255., %s, 1, 1); }"
        Path("live.frag").write_text(shader % 0)
        with self.playing("still.png", "shader fragment-location=live.frag watch=true"):
            self.wait_for(lambda *colour: colour == (0, 0, 255))
            subprocess.run("xdotool mousemove 70 10 mousedown 1 mousemove 80 10".split(),
                           env=self.environment, check=True)
            self.wait_for(lambda red, green, blue: abs(red - 80) <= 1)
            Path("live.frag").write_text(shader % 1)
            self.wait_for(lambda red, green, blue: green == 255)

    def test_refusals(self):
        self.refuse("needs a display", "--preview", "counter.mp4", "blur")
        self.refuse("'/dev/null'", "--preview", "/dev/null", "blur", env=self.environment)
        self.refuse("ends before --start", "--preview", "--start=9", "--no-audio", "counter.mp4", "blur",
                    env=self.environment)


main(["glimagesink", "v4l2src"])
