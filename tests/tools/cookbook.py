"""Runs each block of docs/cookbook.md on a chequerboard, and looks at what became of it."""

import re
import statistics
import subprocess
import sys
import unittest
from pathlib import Path

from support import SOURCE_DIR, ffmpeg, main

CAMERA = "videotestsrc is-live=true num-buffers=3 pattern=checkers-4"
WINDOW = "videoconvert ! video/x-raw,format=RGB ! pngenc ! multifilesink location=out.png"

# What stands in for the devices, the detector and the segmenter.
STAND_INS = {
    r"v4l2src ! image/jpeg": f"{CAMERA} ! video/x-raw,format=Y42B ! jpegenc ! image/jpeg",
    r"v4l2src": CAMERA,
    r"width=1280,height=720": "width=320,height=180",
    r"video-sink=autovideosink": f"video-sink='{WINDOW}' audio-sink=fakesink",
    r"autovideosink|v4l2sink device=\S+": WINDOW,
    r"facedetect display=false": "video/x-raw,format=RGB ! standindetector",
    r"YOUR-SEGMENTER": "videobalance contrast=0 brightness=1 ! videoconvert ! videoscale"
                       " ! video/x-raw,format=GRAY8,width=32,height=48 ! videobox right=-32",
}

# The look at some points, given as fractions of the frame and a time.
ALL_SMOOTH = {(0.5, 0.5): "smooth", (0.2, 0.8): "smooth"}
EXPECTED = {
    "A video or a picture": ALL_SMOOTH,
    "A file in gst-launch": ALL_SMOOTH,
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
    "Faces from a detector": {(0.5, 0.5): "black", (0.08, 0.5): "sharp"},
    "Boxes from your own program": {(0.5, 0.5): "black", (0.08, 0.5): "sharp"},
    "Background blur with no mask": {(0.5, 0.6): "sharp", (0.05, 0.1): "smooth"},
    "Background blur with a live mask": {(0.25, 0.5): "sharp", (0.75, 0.5): "smooth"},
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
                for old in Path().glob("out.*"):
                    old.unlink()
                result = run(language, text)
                self.assertEqual(result.returncode, 0, result.stderr)
                self.assertNotIn("WARNING", result.stdout + result.stderr)
                (output,) = Path().glob("out.*")
                expected = EXPECTED[heading]
                self.assertEqual({point: look(output, *point) for point in expected}, expected)

    def test_pictures_and_links_exist(self):
        for target in re.findall(r"\]\(([^)#]+)", (SOURCE_DIR / "docs/cookbook.md").read_text()):
            self.assertTrue((SOURCE_DIR / "docs" / target).exists(), target)


main(["x264enc", "avdec_h264", "jpegenc"], modules=["gi"])
