"""What glfx-render lets people choose of OUT: quality, encoder, format, silence and tags."""

import os
from array import array
from pathlib import Path

from support import (CLIP, COUNTER, H264, SOUND, RenderCase, counts, ffmpeg, main, mean_error, pixels, probe, run,
                     shown, sweep)

SAME = "grade"


def setUpModule():
    ffmpeg(f"{CLIP} {SOUND} {H264} clip.mp4 -frames:v 1 still.png")
    ffmpeg(f"-f lavfi -i testsrc2=size=320x240:duration=4,noise=alls=20:allf=t {H264} busy.mp4")


def frames(path, layout):
    return ffmpeg(f"-i {path} -an -fps_mode passthrough -pix_fmt {layout} -f rawvideo -")


class Quality(RenderCase):
    def test_crf(self):
        for output in "crf.mp4", "crf.webm":
            sizes = []
            for crf in "15", "45":
                self.render("busy.mp4", output, SAME, "-y", "-t", "0.4", "--crf", crf)
                sizes.append(os.path.getsize(output))
            self.assertGreater(sizes[0], 3 * sizes[1])

    def test_bitrate(self):
        for text, rate in ("300k", 300e3), ("1.2M", 1.2e6):
            self.render("busy.mp4", "rate.mp4", SAME, "-y", "--bitrate", text)
            self.assertAlmostEqual(os.path.getsize("rate.mp4") * 8 / 4 / rate, 1, delta=0.25)

    def test_lossless_keeps_every_value_and_the_format(self):
        for layout, output in sweep(("yuv420p", "yuv422p10le", "yuv444p", "yuv444p12le", "bgr0"),
                                    ("exact.mp4", "exact.mkv")):
            with self.subTest(layout=layout, output=output):
                ffmpeg(f"{CLIP} {SOUND} -pix_fmt {layout} -c:v ffv1 -c:a wavpack master.mkv")
                video, _ = self.render("master.mkv", output, "redact box=0,0,16,16", "-y", "--lossless")
                self.assertIn(video["pix_fmt"], (layout, "gbrp" if layout == "bgr0" else None))
                self.assertLess(max(pixels(output, "crop=14:14:0:0")), 2)
                rest = "-vf crop=64:64:32:0 -fps_mode passthrough -pix_fmt " + layout.replace("bgr0", "rgb24")
                for part in f"-an {rest} -f rawvideo -", "-vn -f s16le -":
                    self.assertEqual(ffmpeg(f"-i {output} {part}"), ffmpeg(f"-i master.mkv {part}"))

    def test_lossless_is_never_lossy(self):
        ffmpeg(f"{CLIP} -pix_fmt yuv411p -c:v ffv1 dv.mkv")
        self.refuse("yuv411p", "--lossless", "dv.mkv", "o.mkv", SAME)
        self.render("clip.mp4", "tuned.mp4", SAME, "--lossless", "--encoder=libx265",
                    "--encoder-option=x265-params=keyint=5")
        self.assertEqual(frames("tuned.mp4", "yuv420p"), frames("clip.mp4", "yuv420p"))

    def test_lossless_pictures_keep_sixteen_bits(self):
        ffmpeg("-f lavfi -i nullsrc=size=64x64,format=gbrp16,geq=r=X*1001:g=Y*997:b=X*Y -frames:v 1 deep.png")
        self.render("deep.png", "still-deep.png", "redact box=0,0,16,16", "--lossless")
        self.assertEqual(*(pixels(name, "crop=32:64:32:0", "rgb48be") for name in ("still-deep.png", "deep.png")))

    def test_any_encoder(self):
        for name, output, codec in (
                ("libx265", "a.mp4", "hevc"), ("libsvtav1", "b.mp4", "av1"), ("mpeg4", "c.mp4", "mpeg4"),
                ("prores_ks", "d.mov", "prores"), ("libvpx", "e.webm", "vp8"), ("mjpeg", "f.mkv", "mjpeg")):
            with self.subTest(name):
                video, _ = self.render("clip.mp4", output, SAME, "--encoder", name)
                self.assertEqual((video["codec_name"], len(shown(output))), (codec, 10))
                self.assertLess(mean_error(pixels(output), pixels("clip.mp4")), 8)

    def test_encoder_options(self):
        video, _ = self.render("clip.mp4", "options.mp4", SAME, "--encoder-option=g=2",
                               "--encoder-option=pixel_format=yuv444p")
        self.assertEqual((video["pix_fmt"], sum("K" in p["flags"] for p in video["packets"])), ("yuv444p", 5))
        self.render("clip.mp4", "fixed.mp4", SAME, "--encoder-option=qp=40")
        self.assertIn(b"rc=cqp", Path("fixed.mp4").read_bytes())

    def test_mp4_starts_fast(self):
        self.render("clip.mp4", "fast.mp4", SAME)
        data = Path("fast.mp4").read_bytes()
        self.assertLess(data.index(b"moov"), data.index(b"mdat"))

    def test_refusals(self):
        for cause, *arguments in (
                ("only one of", "--crf=1", "--lossless", "o.mp4"), ("800k", "--bitrate=5m", "o.mp4"),
                ("0 to 63", "--crf=99", "o.mp4"), ("for video", "--crf=20", "o.png"),
                ("only one of", "--lossless", "--encoder-option=crf=30", "o.mp4"),
                ("KEY=VALUE", "--encoder-option=fast", "o.mp4"), ("speed=1", "--encoder-option=speed=1", "o.mp4"),
                ("does not start", "--encoder=dnxhd", "o.mov"), ("no encoder of video", "--encoder=aac", "o.mp4"),
                ("WebM", "--encoder=libx264", "o.webm"), ("does not make a .png", "--encoder=libx264", "o.png"),
                ("--lossless", "--lossless", "o.jpg"), ("--lossless", "--lossless", "--encoder=mpeg4", "o.mp4"),
                ("transparency", "--alpha", "--encoder=libx264", "o.mov"),
                ("FROM-TO", "--mute=2-1", "o.mp4"), ("FROM-TO", "--mute=1", "o.mp4"),
                ("ends before", "--mute=5-6", "o.mp4")):
            with self.subTest(arguments):
                self.refuse(cause, "clip.mp4", *arguments, SAME)

    def test_a_fault_of_the_effects_comes_before_any_file(self):
        self.refuse("radios", "absent.mp4", "absent/out.mp4", "blur radios=4")
        self.refuse("radios", "clip.mp4", "unmade/", "blur radios=4")
        Path("bad.frag").write_text("colour = nothing;\n")
        Path("bad.csv").write_text("start,end,x,y,width,height\n0,1,2,3,four,5\n")
        for cause, effects in (("absent.png", "blur mask=absent.png"), ("absent.cube", "grade lut=absent.cube"),
                               ("bad.csv:2", "redact box-file=bad.csv"), ("bad.frag", "shader location=bad.frag")):
            self.refuse(cause, "absent.mp4", "unmade/", effects)
        self.assertFalse(Path("unmade").exists())


class Animations(RenderCase):
    def test_gif_there_and_back(self):
        ffmpeg(f"{COUNTER} counter.mp4")
        self.render("counter.mp4", "counter.gif", SAME)
        self.render("counter.gif", "back.mp4", SAME)
        for name in "counter.gif", "back.mp4":
            self.assertEqual(counts(name), list(range(75)))
            self.assertEqual([round(time * 25, 2) for time in shown(name)], list(range(75)))
        self.render("clip.mp4", "clip.gif", SAME)
        self.assertLess(mean_error(frames("clip.gif", "rgb24"), frames("clip.mp4", "rgb24")), 3)

    def test_gif_holds_its_last_frame(self):
        ffmpeg(f"{CLIP} -final_delay 300 hold.gif")
        self.render("hold.gif", "held.gif", SAME)
        self.assertEqual(float(probe("held.gif")["format"]["duration"]), 3.9)

    def test_gif_keeps_its_speed_in_a_browser(self):
        ffmpeg("-f lavfi -i testsrc2=size=32x32:rate=60:duration=1 quick.mp4")
        self.render("quick.mp4", "quick.gif", SAME)
        times = shown("quick.gif")
        self.assertGreater(min(b - a for a, b in zip(times, times[1:])), 0.019)
        self.assertAlmostEqual(times[-1], 0.97, delta=0.02)

    def test_a_picture_stays_one(self):
        ffmpeg("-f lavfi -i \"color=red:size=33x17,format=rgba,geq=r=255:g=0:b=0:a='255*lt(X,16)'\" "
               "-frames:v 1 half.png")
        for output in "half.gif", "half.webp":
            self.render("half.png", output, SAME)
            self.render(output, "again.png", SAME, "-y")
            self.assertEqual(pixels("again.png", "format=rgba,alphaextract", "gray"), (b"\xff" * 16 + bytes(17)) * 17)
            self.assertEqual(len(shown(output)), 1)
        self.assertEqual(len(self.render("half.gif", "held.mp4", "redact")[0]["packets"]), 150)
        self.render("still.png", "exact.webp", SAME, "--lossless")
        self.assertEqual(pixels("exact.webp"), pixels("still.png"))

    def test_webp_moves_and_loops(self):
        self.assertEqual(run("clip.mp4", "moving.webp", SAME).stderr, "")
        data = Path("moving.webp").read_bytes()
        durations = [int.from_bytes(part[16:19], "little") for part in data.split(b"ANMF")[1:]]
        self.assertEqual((durations, data[data.index(b"ANIM") + 12:][:2]), ([100] * 10, b"\0\0"))


class Secrets(RenderCase):
    def test_mute_is_exact_to_the_sample(self):
        steady = "-f lavfi -i aevalsrc=0.5|0.25:duration=3:sample_rate=44100"
        ffmpeg(f"-f lavfi -i color=size=32x32:duration=3 {steady} -c:a pcm_s16le pcm.mov "
               "-c:a flac -sample_fmt s16 flac.mkv")
        for source, start in ("pcm.mov", 0), ("flac.mkv", 0), ("flac.mkv", 1.1):
            with self.subTest(source=source, start=start):
                self.render(source, "muted-" + source, SAME, "-y", f"--start={start}", "--mute=1.001-1.25",
                            "--mute", "0:02-0:02,5")
                expected = [level * (not 44145 <= i < 55125 and not 88200 <= i < 110250)
                            for i in range(round(start * 44100), 3 * 44100) for level in (16384, 8192)]
                self.assertTrue(array("h", ffmpeg(f"-i muted-{source} -f s16le -")).tolist() == expected)

    def test_mute_reaches_every_track_that_would_be_copied(self):
        ffmpeg(f"{CLIP} {SOUND} -map 0 -map 1 -map 1 -c:a:0 aac -c:a:1 ac3 two.mp4")
        self.render("two.mp4", "quiet.mp4", SAME, "--mute=0.3-0.6")
        for track in 0, 1:
            samples = array("f", ffmpeg(f"-i quiet.mp4 -map a:{track} -f f32le -"))
            self.assertLess(max(samples[14900:28300]), 0.002)
            self.assertGreater(min(max(samples[13000:14000]), max(samples[29500:30500])), 0.1)

    def test_mute_goes_by_the_real_length(self):
        Path("twice.ts").write_bytes(ffmpeg("-i clip.mp4 -c copy -f mpegts -") * 2)
        self.render("twice.ts", "twice.mp4", SAME, "--mute=1.5-1.8")
        self.refuse("ends before --mute", "--mute=3-4", "twice.ts", "late.mp4", SAME)

    def test_tags_go_when_something_is_hidden(self):
        tags = "title=Jane", "artist=Doe", "date=1987", "creation_time=1987-06-05T04:03:02Z"
        ffmpeg("-i clip.mp4 -c copy -metadata:s:a title=Jane -metadata:s:a language=fra "
               + " ".join(f"-metadata {tag}" for tag in tags) + " named.mkv")
        for (effects, options, is_kept), output in sweep(
                (("grade", (), True), ("blur ! vignette", (), True), ("redact", (), False), ("pixelate", (), False),
                 ("spinblur box=0,0,9,9", (), False), ("grade", ("--mute=0-1",), False),
                 ("[ region-width=0.5 blur ]", (), False),
                 ("redact", ("--keep-tags",), True)), ("tags.mp4", "tags.mkv")):
            with self.subTest(effects=effects, options=options, output=output):
                _, audio = self.render("named.mkv", output, effects, "-y", *options)
                text = str([probe(output)["format"]["tags"], audio["tags"]])
                self.assertEqual([word in text for word in ("Jane", "Doe", "1987", "fra")], [is_kept] * 3 + [True])


main()
