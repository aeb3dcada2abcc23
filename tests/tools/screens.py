"""The analysers follow and text, on screencasts and on a camera's moves."""

import collections
import csv
import os
import re
import subprocess
from pathlib import Path

from support import SOURCE_DIR, RenderCase, ffmpeg, has_element, main, run, sweep

try:
    import numpy as np
    from PIL import Image, ImageDraw, ImageFont
    from screencast import FONTS, KINDS, OTHER, RATE, Screencast, encode, read_cover
except ImportError:
    pass  # main() skips the tests.

# The videos are grey, so whatever has colour afterwards is covered.
RED = "fill-colour=#ff0000"
ALL_SECRETS = r'text words="Jane Doe,ACME" pattern="ORD-\\d+" ! redact roi=email,ip,key,card,words,pattern'
QUICK = "--encoder-option=preset=ultrafast", "--crf=8"


def hide(source, effects, *options, output="hidden.mp4"):
    result = run("-y", *QUICK, *options, source, output, f"{effects} {RED}")
    assert result.returncode == 0 and "CRITICAL" not in result.stderr, result.stderr
    return result.stderr


def read_losses(report):
    """The numbers of the frames in which glfx-render says that it lost sight."""
    spans = re.findall(r"0:([\d.]+)-0:([\d.]+)", report)
    return {frame for start, end in spans for frame in range(round(float(start) * RATE), round(float(end) * RATE))}


def count_ink(cast, covers):
    """For each frame, the pixels of each mark: all of them, and those that still show."""
    for shot, cover in zip(cast.shots, covers, strict=True):
        marks = cast.draw(shot)[1]
        yield np.bincount(marks.ravel(), minlength=256), np.bincount(marks[~cover], minlength=256)


def write_lines(lines, size=(640, 240)):
    """Returns the luma of a page with these (x, y, text), and the ink of each."""
    inks = []
    for x, y, text in lines:
        ink = Image.new("L", size)
        ImageDraw.Draw(ink).text((x, y), text, 255, ImageFont.truetype(str(FONTS[0]), 14))
        inks.append(np.array(ink))
    return 250 - (np.max(inks, axis=0) * 0.85).astype(np.uint8), [ink > 64 for ink in inks]


KEY = "sk_live_X6bAgqn0vlFcg9mwTZ4kP7dP"
FILLER = [(20, 10 + 20 * i, text) for i, text in enumerate(["The build has finished.", "Nothing else to report here."])]


class Following(RenderCase):
    def test_a_box_on_a_screen_is_covered_in_every_frame(self):
        for seed, in sweep(range(12)):
            with self.subTest(seed=seed):
                cast = Screencast(seed)
                cast.save("cast.mp4")
                # Every other one is marked after it has been scrolled away and back.
                number, frame = 2 + seed % 3, 95 * (seed % 2)
                box = ",".join(map(str, cast.find_box(number, frame)))
                report = hide("cast.mp4", f"follow box={box} at={frame / RATE + 0.001:.3f} ! redact roi=followed")
                counts = list(count_ink(cast, read_cover("hidden.mp4", cast.size)))
                self.assertEqual([i for i, (_, shown) in enumerate(counts) if shown[number]], [])
                self.assertGreater(sum(shown[OTHER] for _, shown in counts),
                                   0.98 * sum(ink[OTHER] for ink, _ in counts))
                gone = {i for i, (ink, _) in enumerate(counts) if not ink[number]}
                self.assertGreater(len(gone & read_losses(report)), 0.8 * len(gone))

    def test_each_copy_is_covered_and_the_boxes_can_be_saved(self):
        pages = [write_lines([(40, 80, KEY), (300 - 9 * i, 150 + i, KEY), (40, 110, KEY[::-1]), *FILLER])
                 for i in range(40)]
        encode("twice.mp4", (640, 240), (luma for luma, _ in pages))
        Image.fromarray(pages[0][0][78:100, 38:316]).save("key.png")
        for marking in "box=38,78,278,22 at=1 label=token", "image=key.png label=token":
            hide("twice.mp4", f"follow {marking} ! redact roi=token", "--save-boxes=boxes.csv")
            hide("twice.mp4", "redact box-file=boxes.csv", output="again.mp4")
            for (_, inks), cover, again in zip(pages,
                                               *(read_cover(name, (640, 240)) for name in ("hidden.mp4", "again.mp4")),
                                               strict=True):
                self.assertTrue(cover[inks[0] | inks[1]].all() and not cover[inks[2]].any(), marking)
                self.assertTrue(again[cover].all() and not again[inks[2]].any())

    def test_rows_of_a_box_file_are_followed_each_from_its_own_time(self):
        pages = [write_lines([(40, 60 + i, KEY), (300 - 5 * i, 150, KEY[::-1]), *FILLER]) for i in range(40)]
        encode("two.mp4", (640, 240), (luma for luma, _ in pages))
        Path("marks.csv").write_text("start;end;x;y;width;height;GLFX Follow\n"
                                     f"{10 / RATE:.4f};;38;68;278;22;yes\n{30 / RATE:.4f};;148;148;278;22;TRUE\n")
        hide("two.mp4", "redact box-file=marks.csv")
        for (_, inks), cover in zip(pages, read_cover("hidden.mp4", (640, 240)), strict=True):
            self.assertTrue(cover[inks[0] | inks[1]].all() and not cover[inks[2]].any())

    def test_a_part_of_the_file_may_lie_before_or_after_the_mark(self):
        pages = [write_lines([(40, 60 + 2 * (i % 80), KEY), *FILLER]) for i in range(150)]
        encode("long.mp4", (640, 240), (luma for luma, _ in pages))
        for first, marking in (0, "box=38,138,278,22 at=4"), (135, "box=38,58,278,22"):
            hide("long.mp4", f"follow {marking} ! redact roi=followed", f"--start={first / RATE}", "--duration=0.5")
            for (_, inks), cover in zip(pages[first:first + 15], read_cover("hidden.mp4", (640, 240)), strict=True):
                self.assertTrue(cover[inks[0]].all() and not cover[inks[1]].any())

    def test_a_pipeline_goes_only_forward(self):
        pages = [write_lines([(40, 60 + 3 * i, KEY), *FILLER]) for i in range(20)]
        encode("short.mp4", (640, 240), (luma for luma, _ in pages))
        subprocess.run(["gst-launch-1.0", "-q", "filesrc", "location=short.mp4", "!", "decodebin", "!", "glfxbin",
                        f"effects=follow box=38,88,278,22 at=0.34 ! redact roi=followed {RED}", "!", "videoconvert",
                        "!", "video/x-raw,format=Y444", "!", "y4menc", "!", "filesink", "location=piped.y4m"],
                       check=True)
        covered = [cover[inks[0]].all() for (_, inks), cover in zip(pages, read_cover("piped.y4m", (640, 240)))]
        self.assertEqual(covered, [False] * 10 + [True] * 10)

    def test_a_zooming_shaking_pan_is_covered_or_told(self):
        size, count = (480, 270), 150
        for name, thing in ("coffee.jpg", (0.52, 0.55, 0.16, 0.14)), ("astronaut.jpg", (0.36, 0.14, 0.2, 0.26)):
            photo = Image.open(SOURCE_DIR / "docs/pictures/sources" / name).convert("L")
            target = Image.new("L", photo.size)
            x, y, width, height = (round(share * side) for share, side in zip(thing, 2 * photo.size))
            target.paste(255, (x, y, x + width, y + height))
            rng, views = np.random.default_rng(1), []
            for t in np.linspace(0, 1, count):
                step = photo.width / size[0] * 0.55 * 1.6 ** np.sin(2 * np.pi * t)
                turn = 0.08 * np.sin(5 * t) * (t > 0) + rng.normal(0, 0.005) * (t > 0)
                cos, sin = step * np.cos(turn), step * np.sin(turn)
                across, down = size[0] / 2 + 90 * np.sin(7 * t) + rng.normal(0, 4), size[1] / 2 + rng.normal(0, 4)
                views.append((cos, -sin, x + width / 2 - cos * across + sin * down,
                              sin, cos, y + height / 2 - sin * across - cos * down))
            shots = (np.array(photo.transform(size, Image.AFFINE, view, Image.BICUBIC))
                     * (1 - 0.4 * np.sin(i / 30) ** 2)
                     for i, view in enumerate(views))
            encode("pan.mp4", size,
                   (np.clip(shot + rng.normal(0, 2, shot.shape), 0, 255).astype(np.uint8) for shot in shots))
            masks = [target.transform(size, Image.AFFINE, view) for view in views]
            left, top, right, bottom = masks[0].getbbox()
            lost = read_losses(hide("pan.mp4",
                                    f"follow box={left},{top},{right - left},{bottom - top} ! redact roi=followed"))
            covers = list(read_cover("hidden.mp4", size))
            missed = {i for i, (mask, cover) in enumerate(zip(masks, covers, strict=True))
                      if not cover[np.array(mask) > 0].all()}
            self.assertEqual(missed - lost, set(), name)
            self.assertLessEqual(len(missed), count / 10, name)
            self.assertLess(sum(map(np.sum, covers)), 2.2 * sum(np.sum(np.array(mask) > 0) for mask in masks), name)

    def test_what_a_camera_loses_is_told_and_found_again(self):
        photo = np.array(Image.open(SOURCE_DIR / "docs/pictures/sources/coffee.jpg").convert("L").resize((480, 270)))
        portrait = Image.open(SOURCE_DIR / "docs/pictures/sources/astronaut.jpg").convert("L")
        head = np.array(portrait.resize((300, 300)))[30:130, 95:175]
        places = [(40 + 3 * i, 60) for i in range(20)] + [None] * 30 + [(360 - 2 * i, 150) for i in range(20)]
        shots = [photo.copy() for _ in places]
        for shot, place in zip(shots, places):
            if place:
                shot[place[1]:place[1] + 100, place[0]:place[0] + 80] = head
        encode("away.mp4", (480, 270), shots)
        report = hide("away.mp4", "follow box=40,60,80,100 ! redact roi=followed")
        self.assertEqual(read_losses(report), set(range(20, 50)))
        for i, (place, cover) in enumerate(zip(places, read_cover("hidden.mp4", (480, 270)), strict=True)):
            if place:
                self.assertTrue(cover[place[1]:place[1] + 100, place[0]:place[0] + 80].all(), i)
            elif i != 35:
                self.assertEqual(cover.any(), i < 35, i)

    def test_what_cannot_be_followed_is_refused(self):
        encode("page.mp4", (640, 240), [write_lines(FILLER)[0]] * 10)
        for cause, marking in (("follow box=X,Y", "grade"), ("either box", "follow"),
                               ("blank", "follow box=400,150,50,50"),
                               ("off the frame", "follow box=900,10,50,50"),
                               ("ends before", "follow box=20,8,90,20 at=9"),
                               ("M:SS", "follow box=20,8,90,20 at=soon"), ("absent.png", "follow image=absent.png")):
            self.refuse(cause, "page.mp4", "refused.mp4", f"{marking} ! redact roi=followed")
        self.refuse("one word", "page.mp4", "refused.mp4", "follow box=20,8,90,20 label=a,b ! redact roi=*")
        self.refuse("add roi=a", "page.mp4", "refused.mp4", "follow box=20,8,90,20 label=a ! redact roi=followed")


class Reading(RenderCase):
    def setUp(self):
        if not has_element("glfxtext"):
            self.skipTest("no glfxtext")

    def test_the_secrets_of_a_screencast_are_covered(self):
        frames, other = collections.Counter(), np.zeros(2)
        for seed in range(16 if "GLFX_TEST_THOROUGH" in os.environ else 4):
            cast = Screencast(seed)
            cast.save("cast.mp4")
            hide("cast.mp4", ALL_SECRETS)
            for ink, shown in count_ink(cast, read_cover("hidden.mp4", cast.size)):
                other += ink[OTHER], shown[OTHER]
                for number, (kind, _) in enumerate(cast.secrets[1:], 1):
                    frames[kind, "all"] += bool(ink[number])
                    frames[kind, "shown"] += bool(shown[number])
        for kind in KINDS:
            print(kind, frames[kind, "shown"], "of", frames[kind, "all"])
            self.assertLess(frames[kind, "shown"], 0.02 * frames[kind, "all"], kind)
        print("other text covered:", 1 - other[1] / other[0])
        self.assertGreater(other[1], 0.95 * other[0])

    def test_each_label_takes_its_own_kind(self):
        texts = {"email": "jane.doe@example.com", "ip": "192.168.10.24", "key": KEY, "card": "4111 1111 1111 1111",
                 "words": "José Núñez", "pattern": "ORD-123456", "none": "getElementsByClassName v1.2.3 at 12:30:45"}
        luma, inks = write_lines([(20, 10 + 30 * i, text) for i, text in enumerate(texts.values())])
        encode("still.mp4", (640, 240), [luma] * 2)
        settings = {"words": 'words="nobody, JOSÉ NÚÑEZ"', "pattern": r"pattern=ord-\d+"}
        for label in *KINDS, "text":
            hide("still.mp4", f"text {settings.get(label, '')} ! redact roi={label}")
            cover, _ = read_cover("hidden.mp4", (640, 240))
            self.assertEqual([round(cover[ink].mean(), 2) for ink in inks], [label in (kind, "text") for kind in texts],
                             label)

    def test_a_secret_that_flashes_is_covered_and_never_told(self):
        plain, (luma, inks) = write_lines(FILLER)[0], write_lines([(40, 80, KEY), *FILLER])
        encode("flash.mp4", (640, 240), [plain] * 20 + [luma] + [plain] * 20)
        result = run("-y", *QUICK, "--save-boxes=boxes.csv", "flash.mp4", "hidden.mp4",
                     f"redact roi=email,ip,key {RED}",
                     env=os.environ | {"GST_DEBUG": "glfx*:9"})
        covers = list(read_cover("hidden.mp4", (640, 240)))
        self.assertTrue(covers[20][inks[0]].all())
        self.assertFalse(covers[0].any() or covers[-1].any())
        self.assertIn("found no email", result.stderr)
        with open("boxes.csv", encoding="utf-8") as boxes:
            self.assertEqual({row["label"] for row in csv.DictReader(boxes)}, {"key"})
        for told in result.stdout, result.stderr, Path("boxes.csv").read_text(encoding="utf-8"):
            self.assertNotRegex(told, "sk_live|TZ4k|finished")

    def test_live_text_is_covered_until_it_has_been_read(self):
        luma, inks = write_lines([(40, 80, KEY), *FILLER])
        Image.fromarray(luma).save("screen.png")
        subprocess.run(["gst-launch-1.0", "-q", "filesrc", "location=screen.png", "!", "pngdec", "!", "videoconvert",
                        "!", "imagefreeze", "is-live=true", "num-buffers=120", "!",
                        "video/x-raw,format=I420,framerate=30/1", "!", "glfxbin", f"effects=redact roi=key {RED}",
                        "!", "y4menc", "!", "filesink", "location=live.y4m"],
                       check=True)
        covers = list(read_cover("live.y4m", (640, 240)))
        self.assertTrue(all(cover[inks[0]].all() for cover in covers))
        self.assertTrue(covers[0][inks[1]].all())
        self.assertFalse(covers[-1][inks[1]].any())

    def test_what_cannot_be_sought_is_refused(self):
        ffmpeg("-f lavfi -i testsrc2=size=96x64:duration=0.2 clip.mp4")
        for cause, effects in (("text words=", "redact roi=words"), ("text pattern=", "redact roi=pattern"),
                               ("text words=", "text ! redact roi=words"),
                               ("add roi=words", "text words=Jane ! redact roi=email"),
                               ("with commas", "text words=, ! redact roi=words"),
                               ("regular expression", "text pattern=( ! redact roi=pattern"),
                               ("tesseract-ocr-xyz", "text language=xyz ! redact roi=text")):
            self.refuse(cause, "clip.mp4", "refused.mp4", effects)


main(["glfxfollow"], ["numpy", "PIL"])
