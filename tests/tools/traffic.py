"""What a steady frame of 1080p I420 would ask of a GPU, counted on any driver."""

import subprocess
from collections import namedtuple
from unittest import SkipTest, TestCase

from support import ffmpeg, main

Traffic = namedtuple("Traffic", "trips waits client sent received draws taps drawn")
FRAME = 1920 * 1080 * 1.5 / 1e6
BOX = "box=101,101,400,200"


def count(effects, *options):
    result = subprocess.run(["glfx-traffic", *options, effects], capture_output=True, text=True)
    if "needs GL" in result.stderr:
        raise SkipTest(result.stderr.strip())
    assert result.returncode == 0, result.stderr
    return Traffic(*map(float, result.stdout.splitlines()[1].split()[:len(Traffic._fields)]))


class Bounds(TestCase):
    def assert_moves_one_frame(self, traffic):
        self.assertEqual((traffic.trips, traffic.waits, traffic.client), (2, 1, 0))
        self.assertAlmostEqual(traffic.sent, FRAME, delta=0.01)
        self.assertAlmostEqual(traffic.received, FRAME, delta=0.01)

    def test_a_frame_goes_there_and_back_once(self):
        self.assert_moves_one_frame(count("blur radius=32"))

    def test_a_small_blur_stays_on_the_planes(self):
        for pixels in "I420", "NV12":
            traffic = count("blur radius=4", "--format", pixels)
            self.assert_moves_one_frame(traffic)
            self.assertLessEqual(traffic.drawn, 12)

    def test_no_check_reads_back(self):
        self.assert_moves_one_frame(count("key edge=0 tolerance=0 softness=0 key-colour=#123456", "--warn-of-alpha"))
        ffmpeg("-f lavfi -i color=black:size=64x64 -frames:v 1 black.png")
        self.assert_moves_one_frame(count("redact mask=black.png"))

    def test_a_box_moves_only_its_part(self):
        for effects in f"redact {BOX}", f"redact {BOX} style=mosaic", f"grade saturation=0 {BOX}":
            traffic = count(effects)
            # The three planes are read back one after another.
            self.assertEqual((traffic.trips, traffic.waits, traffic.client), (1, 3, 0))
            self.assertLess(max(traffic.sent, traffic.received), FRAME / 10, effects)
            self.assertGreaterEqual(traffic.received, 400 * 200 * 1.5 / 1e6)
        self.assertLess(sum(count(f"redact {BOX}")[3:5]), FRAME / 10)

    def test_boxes_are_drawn_together(self):
        for style in "fill", "mosaic":
            few, many = (count(f"redact roi=face detect=false style={style}", "--gl", "--boxes", boxes)
                         for boxes in ("40", "4000"))
            self.assertLessEqual(many.draws, few.draws)
            self.assertEqual((many.trips, many.waits, many.received), (1, 0, 0))


main()
