"""Runs each block of docs/cookbook.md on a chequerboard, and looks at what became of it."""

import re
import statistics
import subprocess
import sys
import unittest
from pathlib import Path

from support import ANALYSERS, PORTRAIT, SOURCE_DIR, can_see, ffmpeg, has_element, main, probe, times

CAMERA = "videotestsrc is-live=true num-buffers=3 pattern=checkers-4"
WINDOW = "videoconvert ! video/x-raw,format=RGB ! pngenc ! multifilesink location=out.png"

# What stands in for the devices.
STAND_INS = {
    r"v4l2src(?= ! glfx(faces|person))": "filesrc location=people.mp4 ! decodebin",
    r"v4l2src ! image/jpeg": f"{CAMERA} ! video/x-raw,format=Y42B ! jpegenc ! image/jpeg",
    r"v4l2src": CAMERA,
    r"width=1280,height=720": "width=320,height=180",
    r"width=1280 height=720": "width=214 height=120",
    r"video-sink=autovideosink": f"video-sink='{WINDOW}' audio-sink=fakesink",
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
    "Raw frames to a virtual camera": ALL_SMOOTH,
    "MJPEG to a virtual camera": ALL_SMOOTH,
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
    "Boxes from your own program": {(0.5, 0.5): "black", (0.08, 0.5): "sharp"},
    "Blur behind a person": {(0.9, 0.1): "smooth"},
    "A picture behind a person": {(0.9, 0.1): "blue"},
    "Background blur with no mask": {(0.5, 0.6): "sharp", (0.05, 0.1): "smooth"},
    "Background blur with your own mask": {(0.25, 0.5): "sharp", (0.75, 0.5): "smooth"},
    "A green screen": {(0.25, 0.5): "sharp", (0.75, 0.5): "blue"},
    "C": ALL_SMOOTH,
    "Python": ALL_SMOOTH,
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


def blocks():
    """The heading, language and text of each."""
    page = (SOURCE_DIR / "docs/cookbook.md").read_text()
    for section in re.split(r"^#+ (?=[A-Z])", page, flags=re.M):
        for language, text in re.findall(r"^```(\w+)\n(.*?)^```", section, flags=re.M | re.S):
            yield section.splitlines()[0], language, text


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
                if re.search("people|glfxfaces|glfxperson", text) and not can_see():
                    self.skipTest("no glfxvision, models or portrait")

                for old in *Path().glob("out.*"), *Path().glob("faces.csv"):
                    old.unlink()
                result = run(language, text)
                self.assertEqual(result.returncode, 0, result.stderr)
                self.assertNotIn("WARNING", result.stdout + result.stderr)
                (output,) = Path().glob("out.*")
                expected = EXPECTED[heading]
                self.assertEqual({point: look(output, *point) for point in expected}, expected)

    def test_pictures_and_links_exist(self):
        for page in *SOURCE_DIR.glob("*.md"), *SOURCE_DIR.glob("docs/**/*.md"):
            for target in re.findall(r"\]\((?!https:)([^)#]+)", page.read_text()):
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")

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


main(["x264enc", "avdec_h264", "jpegenc"], modules=["gi"])
