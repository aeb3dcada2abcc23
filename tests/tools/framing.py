"""fit centre-on=face, on a head that moves over a ruler."""

import math
import subprocess
import unittest

from support import PORTRAIT, RenderCase, can_see, ffmpeg, main

WIDTH, HEIGHT, RATE, CROP = 960, 360, 30, 202
HEAD = 110, 130


def place(time):
    """The head's left edge: it fidgets, walks, fidgets, and hurries back."""
    walked = min(max(time - 2, 0), 2) * 260 - min(max(time - 7, 0), 0.8) * 600
    return round(100 + walked + 7 * math.sin(9 * time) + 4 * math.sin(2.3 * time))


def write_clip(path, lefts, shades):
    """The blue of the wall tells the column."""
    import numpy
    head = numpy.frombuffer(ffmpeg(f"-i {PORTRAIT} -vf crop=160:190:145:12,scale={HEAD[0]}:{HEAD[1]} -pix_fmt rgb24 "
                                   "-f rawvideo -"), numpy.uint8).reshape(HEAD[1], HEAD[0], 3)
    command = f"ffmpeg -v error -y -f rawvideo -pix_fmt rgb24 -s {WIDTH}x{HEIGHT} -r {RATE} -i - -c:v ffv1 {path}"
    with subprocess.Popen(command.split(), stdin=subprocess.PIPE) as encoder:
        for left, shade in zip(lefts, shades):
            frame = numpy.full((HEIGHT, WIDTH, 3), shade, numpy.uint8)
            frame[-8:, :, 0], frame[-8:, :, 2] = numpy.arange(WIDTH) // 4, numpy.arange(WIDTH) % 4 * 60
            if left is not None:
                frame[100:100 + HEAD[1], left:left + HEAD[0]] = head
            encoder.stdin.write(frame.tobytes())


@unittest.skipUnless(can_see(), "no glfxvision, models or portrait")
class Framing(RenderCase):
    def find_crops(self, source):
        self.render(source, "out.mkv", f"fit width={CROP} height={HEIGHT} centre-on=face", "-y", "--lossless")
        data = ffmpeg("-i out.mkv -vf format=rgb24,crop=1:1:0:ih-2 -f rawvideo -")
        return [4 * red + round(blue / 60) for red, blue in zip(data[::3], data[2::3])]

    def test_a_face_that_walks_stops_and_fidgets(self):
        lefts = [place(number / RATE) for number in range(10 * RATE)]
        write_clip("walk.mkv", lefts, [120] * len(lefts))
        crops = self.find_crops("walk.mkv")
        for number, (crop, left) in enumerate(zip(crops, lefts, strict=True)):
            self.assertTrue(crop <= left and left + HEAD[0] <= crop + CROP, f"frame {number}: {crop}, {left}")
        for start, end in (0, 1.5), (5, 6.5), (9, 10):
            self.assertEqual(len(set(crops[int(start * RATE):int(end * RATE)])), 1, (start, crops))
        lags = [lefts[n] + HEAD[0] / 2 - crops[n] - CROP / 2 for n in range(int(2.8 * RATE), int(3.5 * RATE))]
        self.assertLess(abs(sum(lags) / len(lags)), 12, lags)
        steps = [after - before for before, after in zip(crops, crops[1:])]
        self.assertLess(max(abs(after - before) for before, after in zip(steps[:7 * RATE], steps[1:])), 4, steps)

    def test_it_goes_at_once_at_a_cut_and_to_the_middle_with_nobody_there(self):
        write_clip("cut.mkv", [60] * 20 + [760] * 20 + [None] * 120, [60] * 20 + [190] * 140)
        crops = self.find_crops("cut.mkv")
        self.assertEqual((len(set(crops[:20])), len(set(crops[20:70])), crops[-1]), (1, 1, (WIDTH - CROP) // 2))
        for crop, left in (crops[19], 60), (crops[20], 760):
            self.assertAlmostEqual(crop + CROP / 2, left + HEAD[0] / 2, delta=10)

    def test_a_face_sits_a_little_above_the_middle(self):
        ffmpeg(f"-i {PORTRAIT} -vf scale=256:256,pad=900:900:500:400:gray still.png")
        self.render("still.png", "near.png", "fit zoom=3 centre-on=face", "-y")
        self.render("still.png", "wanted.png", "fit zoom=3 centre-x=0.68 centre-y=0.536", "-y")
        near, wanted = (ffmpeg(f"-i {name}.png -vf scale=12:12 -pix_fmt gray -f rawvideo -")
                        for name in ("near", "wanted"))
        self.assertLess(sum(abs(a - b) for a, b in zip(near, wanted)) / 144, 6)

    def test_a_label_that_nothing_looks_for_is_an_error(self):
        self.refuse("centre-on=faces", str(PORTRAIT), "none.png", "fit zoom=2 centre-on=faces")
        self.refuse("no room to move", str(PORTRAIT), "none.png", "fit centre-on=face")
        result = subprocess.run("gst-launch-1.0 videotestsrc num-buffers=1 ! glupload ! glfxfit zoom=2 centre-on=face "
                                "! fakesink".split(), capture_output=True, text=True, timeout=60)
        self.assertIn("put glfxfaces straight before it", result.stderr)


main(["glfxfaces"], modules=["numpy"])
