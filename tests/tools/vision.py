"""Faces and people, on the public-domain portrait that ./dev test unpacks from python3-skimage."""

import csv
import functools
import http.server
import math
import os
import shlex
import shutil
import subprocess
import threading
import time
import unittest
from pathlib import Path

from support import (BODIES, HAS_MODELS, MODELS, PORTRAIT, SELFIE, SOURCE_DIR, YUNET, RenderCase, ffmpeg,
                     main, mean_error, pixels, probe, run)

H264 = "-c:v libx264 -preset veryfast -crf 12 -pix_fmt yuv420p"
# Of the portrait's 512 pixels, from brow to chin.
FACE = 178, 70, 92, 108

needs_models = unittest.skipUnless(HAS_MODELS, "no models")
needs_portrait = unittest.skipUnless(PORTRAIT.exists(), "no portrait")


def frames(path):
    """Each as rows of grey."""
    stream = probe(path)["streams"][0]
    width, height = stream["width"], stream["height"]
    data = ffmpeg(f"-i {path} -fps_mode passthrough -pix_fmt gray -f rawvideo -")
    rows = [data[i:i + width] for i in range(0, len(data), width)]
    return [rows[i:i + height] for i in range(0, len(rows), height)]


def brightest(rows, x, y, width, height):
    """Of that part of a box which is on the frame."""
    left, right = max(round(x), 0), max(round(x + width), 0)
    return max((max(row[left:right], default=0) for row in rows[round(y):round(y + height)]))


def launch(line):
    return subprocess.run(["gst-launch-1.0", "-q", *shlex.split(line)], capture_output=True, timeout=60)


@needs_models
@needs_portrait
class Faces(RenderCase):
    def hide(self, source, output, *options, effects="redact roi=face"):
        result = run("-y", *options, source, output, effects)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stderr

    def test_a_face_of_any_size(self):
        for width in 100, 150, 333, 1000, 2700:
            with self.subTest(width):
                ffmpeg(f"-i {PORTRAIT} -vf scale={width}:{width} in.jpg")
                self.hide("in.jpg", "out.png")
                (rows,) = frames("out.png")
                self.assertEqual(brightest(rows, *(n * width / 512 for n in FACE)), 0)
                self.assertGreater(sum(map(sum, rows)) / width ** 2, 50)

    def test_a_face_that_fills_the_frame_or_lies_on_the_seam_of_two_tiles(self):
        ffmpeg(f"-i {PORTRAIT} -vf crop=110:120:170:64,scale=1100:1200 close.png")
        self.hide("close.png", "out.png")
        self.assertEqual(brightest(frames("out.png")[0], 80, 60, 920, 1080), 0)
        for x in 820, 850, 885, 920, 965:
            ffmpeg(f"-i {PORTRAIT} -vf scale=128:128,pad=1920:200:{x}:20 wide.png")
            self.hide("wide.png", "out.png")
            self.assertEqual(brightest(frames("out.png")[0], x + 44, 37, 23, 27), 0, x)

    def test_a_head_that_tilts(self):
        ffmpeg(f"-loop 1 -r 30 -i {PORTRAIT} -vf crop=320:240:64:4,rotate='PI/6*sin(2*PI*t)' "
               f"-frames:v 30 {H264} tilt.mp4")
        self.assertIn("covered 1 face in 30 of 30 frames", self.hide("tilt.mp4", "out.mp4"))
        for number, rows in enumerate(frames("out.mp4")):
            angle = math.pi / 6 * math.sin(2 * math.pi * number / 30)
            for x, y in (-40, -54), (40, -54), (-30, 50), (30, 50):
                self.assertLess(brightest(rows, 159 + x * math.cos(angle) - y * math.sin(angle),
                                          119 + x * math.sin(angle) + y * math.cos(angle), 2, 2), 16)

    def test_a_face_that_enters_and_is_lost_and_the_saved_boxes(self):
        blank = "drawbox=150:30:150:180:gray:fill:enable='between(n,30,34)'"
        ffmpeg(f"-f lavfi -i color=gray:size=480x270:rate=30 -loop 1 -r 30 -i {PORTRAIT} -filter_complex "
               f"\"[1]{blank}[p];[0][p]overlay=x='-330+300*t':y=0\" -frames:v 50 {H264} walk.mkv")
        self.hide("walk.mkv", "found.mkv", "--lossless", "--save-boxes=faces.csv")
        self.render("walk.mkv", "again.mkv", "redact box-file=faces.csv", "-y", "--lossless")
        for number, (found, again) in enumerate(zip(frames("found.mkv"), frames("again.mkv"), strict=True)):
            self.assertLess(brightest(found, FACE[0] - 330 + 10 * number, *FACE[1:]), 24, number)
            pairs = list(zip(b"".join(found), b"".join(again)))
            self.assertEqual(sum(before == 0 and after > 0 for before, after in pairs), 0, number)
            self.assertLess(sum(before > 0 and after == 0 for before, after in pairs), 0.06 * len(pairs), number)
        rows = list(csv.DictReader(Path("faces.csv").read_text().splitlines()))
        self.assertEqual({row["track"] for row in rows if float(row["confidence"]) > 0.85}, {"1"})

    def test_a_still_face_is_two_rows(self):
        ffmpeg(f"-loop 1 -r 30 -i {PORTRAIT} -vf scale=256:256,noise=alls=12:allf=t -frames:v 60 {H264} still.mp4")
        self.hide("still.mp4", "out.mp4", "--save-boxes=still.csv")
        rows = list(csv.DictReader(Path("still.csv").read_text().splitlines()))
        self.assertEqual([(row["start"], row["track"]) for row in rows], [("0.0000", "1"), ("1.9667", "1")])

    def test_a_zone_spares_only_a_face_that_lies_wholly_in_it(self):
        ffmpeg(f"-i {PORTRAIT} -filter_complex crop=256:256:96:0,split=3,hstack=3 three.png")
        said = self.hide("three.png", "out.png", effects="faces ignore=0,0,256,256;50%,0,130,100% ! redact roi=face")
        self.assertIn("covered 2 faces", said)
        (rows,) = frames("out.png")
        self.assertEqual([brightest(rows, x + FACE[0] - 96, *FACE[1:]) > 0 for x in (0, 256, 512)],
                         [True, False, False])
        self.refuse("X,Y,WIDTH,HEIGHT", "three.png", "none.png", "faces ignore=left ! redact roi=face")

    def test_only_redact_is_said_to_cover(self):
        for effects, verb in (("pixelate roi=face", "found"), ("redact roi=face region-invert=true", "found"),
                              ("[ roi=face redact ]", "covered")):
            self.assertIn(f": {verb} 1 face in", self.hide(PORTRAIT, "out.png", effects=effects))

    def test_an_oval_leaves_no_face_to_find(self):
        self.hide(PORTRAIT, "oval.png", effects="redact roi=face style=oval")
        self.assertIn("found no face", self.hide("oval.png", "out.png"))
        x, y, width, height = FACE
        for row in frames("oval.png")[0][y:y + height]:
            self.assertLess(max(abs(a - b) for a, b in zip(row[x:x + width], row[x + 1:])), 4)
            self.assertGreater(min(row[x:x + width]), 40)

    def test_no_face_is_said_and_is_no_error(self):
        ffmpeg(f"-f lavfi -i color=white:size=160x120 -frames:v 3 {H264} empty.mp4")
        self.assertEqual(self.hide("empty.mp4", "out.mp4"), "glfx-render: found no face in 3 frames\n")
        self.refuse("roi=plate", "empty.mp4", "none.mp4", "redact roi=face,plate")
        self.refuse("roi=car", "empty.mp4", "none.mp4", "[ roi=face,car blur ]")
        self.refuse("needs an effect with roi", "--save-boxes=b.csv", "empty.mp4", "none.mp4", "blur")
        self.refuse("another file", "--save-boxes=./none.mp4", "empty.mp4", "none.mp4", "blur roi=face")

    def test_any_format_passes_untouched_and_is_understood(self):
        for name in "I420", "NV12", "YUY2", "P010_10LE", "GRAY8", "BGRx", "RGB", "v210":
            source = (f"filesrc location={PORTRAIT} ! pngdec ! videoconvert ! videoscale ! "
                      f"video/x-raw,format={name},width=252,height=254,pixel-aspect-ratio=1/1")
            with self.subTest(name):
                # The padding of rows is not initialised, so both must come from one buffer.
                analysed = launch(f"{source} ! tee name=t ! filesink location=plain.raw buffer-mode=unbuffered "
                                  "async=false t. ! glfxfaces ! glfxperson ! fdsink async=false").stdout
                self.assertGreater(len(analysed), 252 * 254 - 1)
                self.assertEqual(analysed, Path("plain.raw").read_bytes())
                data = launch(f"{source} ! glfxfaces ! glfxbin effects='redact roi=face' ! "
                              "video/x-raw,format=GRAY8 ! fdsink").stdout
                self.assertLess(max(data[60 * 252 + 90:60 * 252 + 130]), 17)
                self.assertGreater(max(data[200 * 252:201 * 252]), 128)

    def test_live_frames_do_not_wait(self):
        import gi
        gi.require_version("Gst", "1.0")
        from gi.repository import Gst
        Gst.init(None)
        # Half a second waits, and a frame for each core and one more are in hand, up to 0.15 s.
        waiting = 15 + min(len(os.sched_getaffinity(0)) + 1, 4)
        for live, expected in (True, waiting + 5), (False, 5):
            pipeline = Gst.parse_launch(
                f"appsrc name=in is-live={live} format=time caps=video/x-raw,format=GRAY8,width=64,height=64,"
                "framerate=30/1 ! glfxfaces ! appsink name=out sync=false async=false")
            pipeline.set_state(Gst.State.PLAYING)
            for number in range(waiting + 5):
                frame = Gst.Buffer.new_wrapped(bytes(64 * 64))
                frame.pts = number * 34 * Gst.MSECOND
                pipeline.get_by_name("in").emit("push-buffer", frame)
            count = 0
            while pipeline.get_by_name("out").emit("try-pull-sample", (30 if count < expected else 1) * Gst.SECOND):
                count += 1
            pipeline.set_state(Gst.State.NULL)
            self.assertEqual(count, expected)


@needs_models
@needs_portrait
class Leaks(RenderCase):
    def assert_hidden(self, path):
        for rows in frames(path):
            self.assertLess(brightest(rows, *FACE), 17)
            self.assertGreater(brightest(rows, 400, 10, 100, 100), 128)

    def test_the_bin_runs_the_analyser_unless_told_not_to(self):
        def hide(line):
            return launch(f"filesrc location={PORTRAIT} ! pngdec ! {line} ! pngenc ! filesink location=out.png")

        for line in ("glfxbin effects='redact roi=Face'", "glfxbin effects='faces threshold=0.6 ! redact roi=*'",
                     "glfxbin effects='[ roi=face redact ]'", "glupload ! glfxbin effects='redact roi=face'",
                     "glfxbin effects='bodies ! redact roi=face'",
                     "glfxbin effects='redact roi=face enabled=false animate=enabled:0=1'"):
            with self.subTest(line):
                result = hide(line)
                self.assertEqual((result.returncode, result.stderr), (0, b""))
                self.assert_hidden("out.png")
        for line in ("glfxbin detect=false effects='redact roi=face'", "glfxbin effects='redact roi=face detect=false'",
                     "glfxfaces threshold=1 ! glfxbin effects='redact roi=face'",
                     "glfxbin effects='faces threshold=1 ! redact roi=face'"):
            hide(line)
            self.assertEqual(pixels("out.png"), pixels(PORTRAIT), line)
        self.assertIn(b"Only glfxbin runs",
                      launch("videotestsrc ! glupload ! glfxgroup effects='faces ! blur' ! fakesink").stderr)
        self.refuse("0.1 to 1", PORTRAIT, "o.png", "faces threshold=5 ! redact roi=face")
        self.refuse("no property", PORTRAIT, "o.png", "faces radius=5 ! redact roi=face")
        self.assertRegex(run("--list").stdout, r"(?s)\nbodies .*\nfaces .*\nperson ")
        self.assertIn("threshold=0.5", run("--describe", "faces").stdout)
        for name in "bodies", "faces", "person":
            example = shlex.split(run("--describe", name).stdout.splitlines()[-1])[-1]
            self.assertEqual(run("-y", PORTRAIT, "example.png", example).returncode, 0, example)
            self.assertGreater(mean_error(pixels("example.png"), pixels(PORTRAIT)), 1, example)

    def test_effects_that_change_while_playing_lose_no_frame_and_no_face(self):
        import gi
        gi.require_version("Gst", "1.0")
        from gi.repository import Gst
        Gst.init(None)
        pipeline = Gst.parse_launch(
            f"filesrc location={PORTRAIT} ! pngdec ! videoconvert ! videocrop bottom=1 ! videobox bottom=-1 ! "
            "imagefreeze num-buffers=60 ! "
            "video/x-raw,format=GRAY8,framerate=30/1 ! glfxbin name=fx effects=redact ! appsink name=out sync=false")
        effects, turns = pipeline.get_by_name("fx"), iter(range(60))
        changes = {5: "redact roi=face", 30: "faces threshold=0.6 ! redact roi=face", 50: "redact"}

        def change(pad, info):
            if (number := next(turns)) in changes:
                effects.props.effects = changes[number]
            return Gst.PadProbeReturn.OK

        effects.get_static_pad("sink").add_probe(Gst.PadProbeType.BUFFER, change)
        pipeline.set_state(Gst.State.PLAYING)
        seen = []
        while sample := pipeline.get_by_name("out").emit("try-pull-sample", 30 * Gst.SECOND):
            data = sample.get_buffer().extract_dup(0, 512 * 512)
            self.assertLess(brightest([data[i:i + 512] for i in range(0, len(data), 512)], *FACE), 17)
            seen.append((sample.get_buffer().pts, max(data) > 128))
        pipeline.set_state(Gst.State.NULL)
        self.assertEqual((len(seen), sorted(seen)), (60, seen))
        self.assertTrue(all(shows for _, shows in seen[5:30]))

    def test_held_frames_do_not_deadlock_another_branch(self):
        for size, roi, warns in ("160,height=120", "face,person", False), ("1280,height=720", "face", True):
            result = subprocess.run(["gst-launch-1.0", *shlex.split(
                f"videotestsrc num-buffers=40 pattern=black ! video/x-raw,format=I420,width={size} ! tee name=t ! "
                f"queue ! glfxbin effects='redact roi={roi}' ! fakesink t. ! queue ! fakesink")],
                capture_output=True, timeout=60)
            self.assertEqual((result.returncode, b"max-size-bytes=0" in result.stdout + result.stderr), (0, warns))

    def test_stopping_while_analysers_are_swapped(self):
        import gi
        gi.require_version("Gst", "1.0")
        from gi.repository import Gst
        Gst.init(None)
        pipeline = Gst.parse_launch("videotestsrc ! glfxbin name=fx ! fakesink")
        for turn in range(12):
            pipeline.get_by_name("fx").props.effects = "redact roi=face"
            pipeline.set_state(Gst.State.PLAYING)
            self.assertEqual(pipeline.get_state(30 * Gst.SECOND).state, Gst.State.PLAYING)
            pipeline.get_by_name("fx").props.effects = "redact roi=person"
            time.sleep(turn / 300)
            pipeline.set_state(Gst.State.NULL)

    def test_a_picture_that_is_laid_on_is_searched_or_refused(self):
        ffmpeg("-f lavfi -i color=red:size=64x64 -frames:v 1 logo.png")
        self.refuse("would leak what @me", f"--layer=me={PORTRAIT}", "logo.png", "o.png",
                    "overlay image=@me ! redact roi=face")
        self.refuse("would leak what", "logo.png", "o.png", f"overlay image={PORTRAIT} ! pixelate roi=face")
        self.refuse("would leak what", "logo.png", "o.png", f"maskmix second={PORTRAIT} ! redact roi=face")
        self.assertEqual(run("-y", PORTRAIT, "out.png", "overlay image=logo.png ! redact roi=face").returncode, 0)
        self.assert_hidden("out.png")
        launch("videotestsrc num-buffers=1 ! video/x-raw,format=RGB,width=512,height=512 ! glfxfaces ! "
               f"glfxbin effects='maskmix second={PORTRAIT}' ! glfxbin effects='redact roi=face' ! "
               "pngenc ! filesink location=out.png")
        self.assert_hidden("out.png")

    def test_saved_boxes_hold_before_and_after_a_fit(self):
        fit = "fit width=270 height=480"
        for effects in f"{fit} ! redact WHERE", f"{fit} fill=crop ! redact WHERE", f"redact WHERE ! {fit}":
            run("-y", "--save-boxes=b.csv", PORTRAIT, "draft.png", effects.replace("WHERE", "roi=face"))
            self.render(PORTRAIT, "final.png", effects.replace("WHERE", "box-file=b.csv"), "-y")
            draft, final = (b"".join(frames(name)[0]) for name in ("draft.png", "final.png"))
            self.assertLess(sum(before == 0 and after > 2 for before, after in zip(draft, final)), 50, effects)
            self.assertLess(mean_error(draft, final), 8)
            self.render(PORTRAIT, "bare.png", effects.replace("redact WHERE", "grade"), "-y")
            self.assertGreater(mean_error(final, b"".join(frames("bare.png")[0])), 2)
            self.assertGreater(max(final), 128)
        self.assertIn(b"reframed", launch(f"filesrc location={PORTRAIT} ! pngdec ! glfxbin effects='{fit}' ! "
                                          "glfxbin effects='redact box-file=b.csv' ! fakesink").stderr)

    def test_a_redaction_that_never_applies_is_an_error(self):
        ffmpeg(f"-f lavfi -i testsrc2=size=96x64:rate=10:duration=2 {H264} in.mp4")
        for effects in ("redact roi=face mix=0", "redact roi=face enabled=false", "redact roi=face start=9",
                        "[ roi=face start=9 redact ]", "[ mix=0 redact roi=face ]"):
            self.refuse("never on", "in.mp4", "o.mp4", effects)
        for row, cause in ("0:01:00,0:02:00,1,1,20,20", "line 3"), ("12,15,1,1,20,20", "not in frames"), (
                "0,1,0.2,0.2,0.5,0.5", "25%"):
            Path("b.csv").write_text(f"start,end,x,y,width,height\n0,1,5,5,20,20\n{row}\n")
            self.refuse(cause, "in.mp4", "o.mp4", "redact box-file=b.csv")
        Path("b.csv").write_text("start,end,x,y,width,height\n0,1,5,5,20,20\n1.5,2,5,5,20,20\n")
        self.render("in.mp4", "draft.mp4", "redact box-file=b.csv", "-y", "--end=0.5")


@needs_models
@needs_portrait
class People(RenderCase):
    def test_whole_people_are_hidden_by_their_boxes_and_not_by_the_mask(self):
        ffmpeg(f"-i {PORTRAIT} -vf scale=256:256,pad=768:432:400:176:gray room.png")
        self.assertIn("covered", run("-y", "room.png", "out.png", "redact roi=person").stderr)
        (rows,) = frames("out.png")
        self.assertEqual(brightest(rows, 440, 190, 130, 230), 0)
        self.assertEqual(min(rows[100][:300]), frames("room.png")[0][100][0])
        self.refuse("roi=person", "room.png", "o.png", "redact mask=@person")
        self.render(PORTRAIT, "out.png", "redact mask=@person region-invert=true", "-y")
        self.assertEqual(brightest(frames("out.png")[0], 420, 10, 80, 80), 0)

    def test_the_person_stays_and_the_rest_goes(self):
        ffmpeg("-f lavfi -i color=blue:size=64x64 -frames:v 1 blue.png")
        face, flag = "crop=60:60:195:95", "crop=60:100:10:10"
        self.render(PORTRAIT, "blurred.png", "background", "-y")
        self.render(PORTRAIT, "replaced.png", "background image=blue.png", "-y")
        self.render(PORTRAIT, "stage.png", "theatre subject=@person background=blue.png intensity=0", "-y")
        self.render(PORTRAIT, "all.png", "blur radius=40", "-y")
        for output in "blurred.png", "replaced.png", "stage.png":
            self.assertLess(mean_error(pixels(output, face), pixels(PORTRAIT, face)), 1)
        self.assertLess(mean_error(pixels("blurred.png", flag), pixels("all.png", flag)), 3)
        self.assertGreater(mean_error(pixels("blurred.png", flag), pixels(PORTRAIT, flag)), 10)
        self.assertLess(mean_error(pixels("replaced.png", flag), b"\0\0\xff" * 6000), 2)

    def test_a_room_with_nobody_in_it_is_blurred_whole(self):
        ffmpeg(f"-i {PORTRAIT} -vf crop=150:200:362:0,scale=320:240 room.png")
        self.render("room.png", "out.png", "background", "-y")
        self.render("room.png", "all.png", "blur radius=40", "-y")
        self.assertLess(mean_error(pixels("out.png"), pixels("all.png")), 0.3)


class Models(RenderCase):
    def test_a_missing_or_damaged_one_stops_all(self):
        ffmpeg("-f lavfi -i color=white:size=64x64 -frames:v 1 in.png")
        Path("my models").mkdir()
        env = os.environ | {"GLFX_MODEL_PATH": "my models"}
        self.refuse("glfx-get-models 'my models'", "in.png", "o.png", "redact roi=face", env=env)
        Path("my models", SELFIE).write_text("<html>")
        self.refuse("damaged", "in.png", "o.png", "background", env=env)

    @needs_models
    def test_one_of_another_layout_is_refused(self):
        Path("cut.onnx").write_bytes((MODELS / YUNET).read_bytes()[:9000])
        # gst-launch exits with 255 if the pipeline does not even start.
        for element, model, status in (("faces", MODELS / SELFIE, 1), ("person", MODELS / YUNET, 1),
                                       ("faces", "cut.onnx", 255)):
            result = launch(f"videotestsrc num-buffers=40 ! glfx{element} model={model} ! filesink location=o")
            self.assertIn(b"must be an ONNX file with the layout", result.stderr)
            self.assertEqual((result.returncode, Path("o").read_bytes()), (status, b""))

    @needs_models
    def test_they_are_downloaded_and_checked(self):
        yunet = "opencv/face_detection_yunet/resolve/3cc26e7f1014a5ee5d74a42acee58bafc9d0a310"
        selfie = "onnx-community/mediapipe_selfie_segmentation/resolve/be49485c8e027524be38591817fc5cd31bd9d00e"
        bodies = "dog-qiuqiu/FastestDet/50473cd155cb088aa4a99e64ff6a4b3c24fa07e1/example/onnx-runtime"
        for name, place in ((YUNET, f"{yunet}/{YUNET}"), (BODIES, f"{bodies}/{BODIES}"),
                            (SELFIE, f"{selfie}/onnx/model.onnx")):
            served = Path("hub", place)
            served.parent.mkdir(parents=True)
            shutil.copyfile(MODELS / name, served)
        handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory="hub")
        with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            address = f"http://127.0.0.1:{server.server_port}"
            env = os.environ | {"HF_ENDPOINT": address, "GLFX_GITHUB_ENDPOINT": address, "no_proxy": "*"}
            script = SOURCE_DIR / "gst/vision/glfx-get-models"
            self.assertEqual(subprocess.run([script, "good"], env=env).returncode, 0)
            served.write_text("another")
            self.assertEqual(subprocess.run([script, "bad"], env=env).returncode, 1)
            server.shutdown()
        self.assertEqual(sorted(os.listdir("good")), [BODIES, YUNET, SELFIE])
        self.assertEqual(sorted(os.listdir("bad")), [BODIES, YUNET])


main(["glfxfaces", "x264enc", "avdec_h264", "pngdec"], modules=["gi"])
