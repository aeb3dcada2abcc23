"""Runs each block of docs/cookbook.md and docs/pipelines.md on a chequerboard, and looks at what became of it."""

import re
import shutil
import signal
import statistics
import subprocess
import sys
import unittest
from pathlib import Path

from support import ANALYSERS, PORTRAIT, SOURCE_DIR, can_see, ffmpeg, has_element, main, probe, times

EXAMPLES = SOURCE_DIR / "tests/examples"
CAMERA = "videotestsrc is-live=true num-buffers=3 pattern=checkers-4"
WINDOW = "videoconvert ! video/x-raw,format=RGB ! pngenc ! multifilesink location=out.png"

# What stands in for the devices.
STAND_INS = {
    r"v4l2src(?= ! glfxbin effects=.?(redact roi=face|background(?! subject)))":
        "filesrc location=people.mp4 ! decodebin",
    r"v4l2src ! image/jpeg": f"{CAMERA} ! video/x-raw,format=Y42B ! jpegenc ! image/jpeg",
    r"v4l2src": CAMERA,
    r"width=1280,height=720": "width=320,height=180",
    r"width=1280 height=720": "width=214 height=120",
    r"video-sink=autovideosink": f"video-sink='{WINDOW}' audio-sink=fakesink",
    r"^python3 (.*) autovideosink": rf"{sys.executable} \1 '{WINDOW}'",
    r"^cc (.*)": r"cc -Wall -Wextra -Werror \1 $LDFLAGS",
    r"autovideosink|v4l2sink device=\S+": WINDOW,
}

# The look at some points, given as fractions of the frame and a time.
ALL_SMOOTH = {(0.5, 0.5): "smooth", (0.2, 0.8): "smooth"}
FACE_HIDDEN = {(0.44, 0.25): "black", (0.9, 0.1): "sharp"}
EXPECTED = {
    "A video or a picture": ALL_SMOOTH,
    "A phone clip in a wide frame": {(0.5, 0.5): "sharp", (0.05, 0.5): "smooth"},
    "A file in gst-launch": ALL_SMOOTH,
    "Bare elements": ALL_SMOOTH,
    "A player": ALL_SMOOTH,
    "Raw frames to a window": ALL_SMOOTH,
    "MJPEG to a window": ALL_SMOOTH,
    "A virtual camera": ALL_SMOOTH,
    "A password for two seconds": {(0.5, 0.4, 1.9): "sharp", (0.5, 0.4, 2): "black",
                                   (0.5, 0.4, 3.9): "black", (0.5, 0.4, 4): "sharp",
                                   (0.5, 0.8, 3): "sharp"},
    "A moving box": {(0.1, 0.5, 1): "black", (0.5, 0.5, 1): "sharp", (0.5, 0.5, 3): "black",
                     (0.1, 0.5, 3): "sharp", (0.9, 0.5, 5): "black"},
    "A zone on a camera": {(0.85, 0.15): "black", (0.7, 0.4): "sharp"},
    "A highlight": {(0.5, 0.5): "sharp", (0.1, 0.1): "dim"},
    "A fixed privacy zone": {(0.8, 0.2): "black", (0.3, 0.2): "sharp", (0.8, 0.7): "sharp"},
    "Every face": FACE_HIDDEN,
    "Whole people": {(0.5, 0.5): "black"},
    "Faces, with corrections": FACE_HIDDEN,
    "Faces on a camera": FACE_HIDDEN,
    "Blur behind a person": {(0.9, 0.1): "smooth"},
    "A picture behind a person": {(0.9, 0.1): "blue"},
    "Background blur with no mask": {(0.5, 0.6): "sharp", (0.05, 0.1): "smooth"},
    "Background blur with your own mask": {(0.25, 0.5): "sharp", (0.75, 0.5): "smooth"},
    "A green screen": {(0.25, 0.5): "sharp", (0.75, 0.5): "blue"},
    "C": ALL_SMOOTH,
    "Python": ALL_SMOOTH,
    "Attach boxes in C": {(0.5, 0.5): "black", (0.08, 0.5): "sharp"},
    "A Python service": {(0.02, 0.02): "blue"},
    "Test it with GstHarness": {},
}
PRINTED = {
    "A Python service": "frames=60 frames-with-boxes=60 frames-in-doubt=0",
    "Test it with GstHarness": "Checks: 2, Failures: 0, Errors: 0",
}


def setUpModule():
    board = "nullsrc=size=160x120:rate=10:duration=5.2,format=gray," \
            "geq='64+128*mod(floor(X/4)+floor(Y/4),2)'"
    ffmpeg(f"-f lavfi -i \"{board}\" -f lavfi -i sine=duration=5.2 -pix_fmt yuv420p in.mp4 "
           "-pix_fmt rgb24 -frames:v 1 in.png "
           "-vf format=yuv420p,drawbox=80:0:80:120:0x00ff00:fill green.mp4")
    ffmpeg("-f lavfi -i color=blue:size=64x64 -frames:v 1 beach.jpg")
    ffmpeg("-f lavfi -i color=white:size=32x48:duration=1,pad=64:48 mask.mp4")
    if PORTRAIT.exists():
        ffmpeg(f"-i {PORTRAIT} -i in.png -filter_complex overlay=400:0 -pix_fmt yuv420p people.mp4")
    for name in "box-service.py", "harness.c":
        shutil.copy(EXAMPLES / name, ".")


def fenced():
    """The heading, language and text of each block. Those of pipelines.md are not "sh", which commands.py runs."""
    for name in "cookbook.md", "pipelines.md":
        for section in re.split(r"^#+ (?=[A-Z])", (SOURCE_DIR / "docs" / name).read_text(), flags=re.M):
            for language, text in re.findall(r"^```(\w+)\n(.*?)^```", section, flags=re.M | re.S):
                yield section.splitlines()[0], language, text


def blocks():
    """All but the excerpts from tests/examples. So an excerpt that differs from its file lacks an expectation."""
    examples = [path.read_text() for path in EXAMPLES.iterdir() if path.is_file()]
    return [(heading, language, text) for heading, language, text in fenced()
            if not any(text in example for example in examples)]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", re.sub(r"\]\([^)]*\)", "", page.read_text()), re.M)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def run(language, text):
    for pattern, stand_in in STAND_INS.items():
        text = re.sub(pattern, stand_in, text)
    if language == "c":
        Path("main.c").write_text(text)
        text = "cc -Wall -Werror main.c $(pkg-config --cflags --libs gstreamer-1.0) $LDFLAGS && ./a.out"
    shell = [sys.executable] if language == "python" else ["bash", "-e"]
    return subprocess.run([*shell, "-c", text], capture_output=True, text=True, timeout=60)


def look(path, x, y, time=0):
    """Of 8 by 8 pixels, which on the chequerboard hold both colours."""
    ppm = ffmpeg(f"-i {path} -ss {time} -frames:v 1 -c:v ppm -pix_fmt rgb24 -f rawvideo -")
    _, size, _, frame = ppm.split(b"\n", 3)
    width, height = map(int, size.split())
    first = (round(y * height) - 4) * width + round(x * width) - 4
    patch = b"".join(frame[3 * i : 3 * (i + 8)] for i in range(first, first + 8 * width, width))
    red, green, blue = (patch[channel::3] for channel in range(3))
    if max(patch) < 8:
        return "black"
    if max(red + green) < 16 and min(blue) > 224:
        return "blue"
    if max(patch) < 112 and statistics.pstdev(green) > 24:
        return "dim"
    contrast = statistics.pstdev(green)
    return "sharp" if contrast > 48 else "smooth" if contrast < 8 else f"a contrast of {contrast}"


class Cookbook(unittest.TestCase):
    def test_every_block_has_an_expectation(self):
        self.assertEqual([heading for heading, _, _ in blocks()], list(EXPECTED))

    def test_blocks(self):
        for heading, language, text in blocks():
            with self.subTest(heading):
                if re.search("people|roi=face|=.?background(?! subject)", text) and not can_see():
                    self.skipTest("no glfxvision, models or portrait")

                for old in *Path().glob("out.*"), *Path().glob("faces.csv"):
                    old.unlink()
                result = run(language, text)
                self.assertEqual(result.returncode, 0, result.stderr)
                self.assertNotIn("WARNING", result.stdout + result.stderr)
                self.assertIn(PRINTED.get(heading, ""), result.stdout)
                if expected := EXPECTED[heading]:
                    (output,) = Path().glob("out.*")
                    self.assertEqual({point: look(output, *point) for point in expected}, expected)

    def test_pictures_and_links_exist(self):
        for page in *SOURCE_DIR.glob("*.md"), *SOURCE_DIR.glob("docs/**/*.md"):
            for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
                target = page.parent / name if name else page
                with self.subTest(f"{page.name}: {name}#{anchor}"):
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))

    def test_the_gallery_has_every_effect(self):
        listed = subprocess.run(["glfx-render", "--list"], capture_output=True, text=True).stdout
        self.assertCountEqual(re.findall(r"^## \[(\w+)", (SOURCE_DIR / "docs/gallery.md").read_text(), re.M),
                              set(re.findall(r"^\w+", listed, re.M)) - ANALYSERS)

    def test_showreel_of_one_frame(self):
        if not has_element("textoverlay"):
            self.skipTest("needs textoverlay")
        ffmpeg("-i in.mp4 -an -frames:v 1 -vf crop=32:120 one.mp4")
        subprocess.run([SOURCE_DIR / "docs/showreel.sh", "reel.mp4", "one.mp4"], check=True, timeout=120)
        self.assertEqual([round(30 * t) for t in times(probe("reel.mp4")["streams"][0])], list(range(480)))
        self.assertEqual([look("reel.mp4", 0.5, 0.5, time) for time in (1, 11.9)], ["sharp", "smooth"])


class Service(unittest.TestCase):
    """tests/examples/box-service.py, on a white ball that moves over blue. Its rows are padded."""

    BALL = "videotestsrc pattern=ball background-color=0xff0000ff {} ! video/x-raw,width=162,height=120"
    FILE = "x264enc pass=quant quantizer=0 ! mp4mux ! filesink location=ball.mp4"
    # Its detector fails on the third frame.
    FAILING = """
import itertools, runpy, sys
service = runpy.run_path("box-service.py")["main"].__globals__
find, numbers = service["find_boxes"], itertools.count()
service["find_boxes"] = lambda rows: 1 / 0 if next(numbers) == 2 else find(rows)
sys.exit(service["main"]())
"""

    def serve(self, *program, source=BALL.format("num-buffers=20")):
        return subprocess.run([sys.executable, *program, source, self.FILE], capture_output=True, text=True, timeout=60)

    def read_frames(self):
        """The fraction of each that is black, and its brightest red, of which the blue has none."""
        size = 162 * 120
        rgb = ffmpeg("-i ball.mp4 -fps_mode passthrough -pix_fmt rgb24 -f rawvideo -")
        return [(sum(blue < 32 for blue in rgb[i + 2 : i + 3 * size : 3]) / size, max(rgb[i : i + 3 * size : 3]))
                for i in range(0, len(rgb), 3 * size)]

    def test_it_hides_the_ball_or_the_whole_frame_if_its_detector_fails(self):
        result = self.serve("-c", self.FAILING)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn("ZeroDivisionError", result.stderr)
        frames = self.read_frames()
        self.assertEqual((len(frames), frames.pop(2)[0]), (20, 1))
        for black, red in frames:
            self.assertTrue(0.05 < black < 0.2, black)
            self.assertLess(red, 64)

    def test_it_reports_while_it_runs_and_a_signal_completes_the_file(self):
        command = [sys.executable, "box-service.py", self.BALL.format("is-live=true"), self.FILE]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                next(line for line in process.stdout if not line.startswith("frames=0 "))
                process.send_signal(signal.SIGTERM)
                self.assertEqual(process.wait(60), 0)
            finally:
                process.kill()
            count = len(self.read_frames())
            self.assertIn(f"frames={count} frames-with-boxes={count} frames-in-doubt=0", process.stdout.read())

    def test_an_error_ends_it(self):
        result = self.serve("box-service.py", source="filesrc location=missing.mp4 ! decodebin")
        self.assertEqual(result.returncode, 1)
        self.assertIn("not found", result.stderr)


main(["x264enc", "avdec_h264", "jpegenc"], modules=["gi"])
