"""glfx-render, from its command line."""

import os
import pty
import resource
import signal
import struct
import subprocess
import time
import zlib
from pathlib import Path

from support import (CLIP, H264, SOUND, RenderCase, ffmpeg, hashes, main, mean_error, pixels,
                     probe, run, times)

# Tinting with yellow removes the blue: a formula that FFmpeg can apply too.
NO_BLUE = "blur radius=0 tint=0xffffff00"
FFMPEG_NO_BLUE = "format=rgb24,lutrgb=b=0"


def setUpModule():
    ffmpeg(f"{CLIP} {SOUND} {H264} -movflags faststart clip.mp4 -frames:v 1 still.png "
           "-frames:v 1 -q:v 1 -pix_fmt yuvj444p still.jpg")


def turn_first_track(mp4):
    """Gives it a quarter turn, for which FFmpeg's versions share no option."""
    at = mp4.index(b"tkhd") + 44
    return mp4[:at] + struct.pack(">5i", 0, -1 << 16, 0, 1 << 16, 0) + mp4[at + 20:]


class Case(RenderCase):
    def render(self, source, output, effects=NO_BLUE, *options):
        return super().render(source, output, effects, *options)

    def assert_no_blue(self, output, source, filters="null", tolerance=6):
        expected = pixels(source, f"{filters},{FFMPEG_NO_BLUE}")
        self.assertLessEqual(mean_error(pixels(output), expected), tolerance)


class Videos(Case):
    def test_phone_clip(self):
        uneven = "settb=1/1000,setpts='N*100+mod(N,3)*27'"
        bt709 = ("scale=out_color_matrix=bt709,format=yuv420p,"
                 "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709")
        ffmpeg(f"{CLIP} {SOUND} -vf \"{uneven},{bt709}\" -fps_mode passthrough "
               f"-enc_time_base 1/1000 {H264} -use_editlist 0 flat.mp4")
        ffmpeg("-i flat.mp4 -c copy -metadata location=+12.3456+065.4321/ "
               "-metadata comment=+12.3456 -metadata title=Kept phone.mp4")
        source, output = "-l'été \"1\" ! x.MP4", "-ça ! va 'bien'.MP4"
        Path(source).write_bytes(turn_first_track(Path("phone.mp4").read_bytes()))
        self.assertIn(b"loci", Path(source).read_bytes())

        video, audio = self.render(source, output)
        old_video, old_audio = probe(source)["streams"]
        fields = "codec_name", "pix_fmt", "width", "height", "color_space", "color_transfer"
        self.assertEqual([video[f] for f in fields], ["h264", "yuv420p", 64, 96, "bt709", "bt709"])
        self.assertNotIn("side_data_list", video)
        for new, old in zip(times(video), times(old_video), strict=True):
            self.assertAlmostEqual(new, old, delta=0.001)
        self.assertEqual(hashes(audio), hashes(old_audio))
        self.assertEqual(probe(output)["format"]["tags"]["title"], "Kept")
        self.assertNotRegex(Path(output).read_bytes(), rb"loci|\xa9xyz|12\.3456")
        self.assert_no_blue(output, source)

    def test_every_audio_track_is_kept_in_order(self):
        ffmpeg(f"{CLIP} {SOUND} -map 0 -map 1 -map 1 -map 1 {H264} -c:a:0 aac -c:a:1 flac -c:a:2 ac3 "
               "-metadata:s:a:0 language=fra -metadata:s:a:1 language=deu "
               "-metadata:s:a:2 language=ita tracks.mkv")
        old = probe("tracks.mkv")["streams"][1:]
        new = self.render("tracks.mkv", "tracks.mp4")[1:]
        self.assertEqual([(s["codec_name"], s["tags"]["language"]) for s in new],
                         [("aac", "fra"), ("aac", "deu"), ("ac3", "ita")])
        self.assertEqual([hashes(s) for s in new[::2]], [hashes(s) for s in old[::2]])
        self.assertAlmostEqual(float(new[1]["duration"]), 1, delta=0.05)

    def test_trimmed_clip_keeps_the_end_of_its_audio(self):
        ffmpeg("-ss 0.5 -i clip.mp4 -c copy trimmed.mp4")
        video, audio = self.render("trimmed.mp4", "trimmed.mov")
        shown = [p for p in probe("trimmed.mp4")["streams"][1]["packets"] if p["pts"] >= 0]
        self.assertEqual(len(video["packets"]), 5)
        self.assertEqual(hashes(audio), hashes({"packets": shown}))

    def test_slow_frames_do_not_deadlock_with_audio(self):
        ffmpeg("-f lavfi -i testsrc2=size=32x32:rate=1:duration=60 "
               f"-f lavfi -i sine=duration=60:sample_rate=8000 {H264} -c:a flac slow.mkv")
        counts = [len(s["packets"]) for s in self.render("slow.mkv", "slow-out.mkv")]
        self.assertEqual(counts, [len(s["packets"]) for s in probe("slow.mkv")["streams"]])

    def test_silent_odd_sized_444(self):
        ffmpeg(f"{CLIP} -vf scale=97:65 -pix_fmt yuv444p {H264} odd.mkv")
        (video,) = self.render("odd.mkv", "odd.mp4")
        self.assertEqual((video["pix_fmt"], len(video["packets"])), ("yuv420p", 10))
        self.assert_no_blue("odd.mp4", "odd.mkv", "crop=96:64:0:0")

    def test_reframing(self):
        ffmpeg("-i clip.mp4 -vf setfield=tff -flags +ilme+ildct -c:v libx264 -c:a copy fields.mp4")
        for source in "fields.mp4", "clip.mp4":
            video, audio = self.render(source, "tall.mp4", "fit width=48 height=97 fill=colour ! " + NO_BLUE, "-y")
            self.assertEqual((video["width"], video["height"], len(video["packets"])), (48, 96, 10))
            self.assertEqual(hashes(audio), hashes(probe("clip.mp4")["streams"][1])[1:])
        self.assert_no_blue("tall.mp4", "clip.mp4", "scale=48:32:flags=lanczos,pad=48:96:0:32")

    def test_hdr_stays_deep(self):
        ffmpeg(f"{CLIP} {H264} -pix_fmt yuv420p10le -vf format=yuv420p10le,setparams="
               "colorspace=bt2020nc:color_primaries=bt2020:color_trc=smpte2084 hdr.mkv")
        (video,) = self.render("hdr.mkv", "hdr.mp4")
        fields = "codec_name", "pix_fmt", "color_space", "color_primaries", "color_transfer"
        self.assertEqual([video[f] for f in fields],
                         ["hevc", "yuv420p10le", "bt2020nc", "bt2020", "smpte2084"])
        self.assert_no_blue("hdr.mp4", "hdr.mkv")

    def test_full_range_and_surround_pcm(self):
        ffmpeg(f"{CLIP} {SOUND} {H264} -pix_fmt yuvj420p -colorspace smpte170m -color_trc bt709 "
               "-color_primaries bt709 -c:a pcm_s24le -ac 6 full.mov")
        video, audio = self.render("full.mov", "full.mp4")
        self.assertEqual((video["color_range"], audio["channels"]), ("pc", 6))

    def test_webm(self):
        video, audio = self.render("clip.mp4", "clip.webm")
        self.assertEqual((video["codec_name"], audio["codec_name"]), ("vp9", "opus"))
        self.assertEqual(times(video), times(probe("clip.mp4")["streams"][0]))

    def test_frames_that_share_a_time(self):
        ffmpeg(f"{CLIP} {H264} -bsf:v setts=ts=floor(N/2)*0.2/TB twins.mkv")
        self.assertEqual(len(set(times(probe("twins.mkv")["streams"][0]))), 5)
        (video,) = self.render("twins.mkv", "twins.mp4")
        self.assertEqual(len(set(times(video))), 10)

    def test_duration_and_no_audio(self):
        (video,) = self.render("clip.mp4", "short.mp4", NO_BLUE, "--duration=0.35", "--no-audio")
        self.assertEqual(len(video["packets"]), 4)

    def test_layers(self):
        ffmpeg("-f lavfi -i color=black:size=32x32:rate=5:duration=9,drawbox=0:0:16:32:white:fill "
               f"{H264} left.mp4")
        ffmpeg("-f lavfi -i color=blue:size=8x8,format=rgb24 -frames:v 1 a=b.png")
        video, _ = self.render("clip.mp4", "layers.mp4", "maskmix mask=@left second=@blue",
                               "--layer", "left=left.mp4", "--layer", "blue=a=b.png")
        self.assertEqual(len(video["packets"]), 10)
        expected = pixels("clip.mp4", "drawbox=0:0:48:64:blue:fill")
        self.assertLess(mean_error(pixels("layers.mp4"), expected), 6)

    def test_progress_and_ctrl_c(self):
        ffmpeg("-stream_loop 1000 -i clip.mp4 -c copy long.mp4")
        terminal, stderr = pty.openpty()
        command = ["glfx-render", "long.mp4", "stopped.mp4", NO_BLUE]
        with subprocess.Popen(command, stderr=stderr) as process:
            os.close(stderr)
            shown = b""
            while b"left" not in shown:
                shown += os.read(terminal, 200)
            self.assertFalse(Path("stopped.mp4").exists())
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(30), -signal.SIGINT)
        video, audio = probe("stopped.mp4")["streams"]
        frames = len(video["packets"])
        self.assertLess(frames, 10000)
        self.assertAlmostEqual(times(audio)[-1], times(video)[-1], delta=0.25)
        self.assertRegex(shown, rb"frame \d+, [\d.,]+ fps, .*%, \d+:\d\d left")
        self.assertIn(b"holds the first %d frames" % frames, os.read(terminal, 4096))
        os.close(terminal)
        self.assert_no_blue("stopped.mp4", "clip.mp4")


class Pictures(Case):
    def test_alpha(self):
        ffmpeg("-i still.png -f lavfi -i nullsrc=size=97x65,format=gray,geq=255*not(floor(X/48)) "
               "-lavfi [0]scale=97:65[picture];[picture][1]alphamerge -frames:v 1 alpha.png")
        self.render("alpha.png", "alpha-out.png")
        self.assertEqual(pixels("alpha-out.png", "alphaextract", "gray"), (b"\xff" * 48 + bytes(49)) * 65)
        self.assertEqual(pixels("alpha-out.png", "crop=48:65:0:0"),
                         pixels("alpha.png", f"crop=48:65:0:0,{FFMPEG_NO_BLUE}"))

        # What is transparent turns black, not into the colours that were hidden there.
        for output in "alpha.jpg", "alpha.mp4":
            result = run("--duration=0.1", "alpha.png", output, "blur enabled=false")
            self.assertRegex(result.stderr, r"\Aglfx-render: transparency was flattened.*\n\Z")
            self.assertLess(max(pixels(output, "crop=32:64:64:0")), 4)

    def test_exif_orientation_and_icc_profile(self):
        exif = b"Exif\0\0" + struct.pack(">4sIHHHIHHI", b"MM\0*", 8, 1, 0x112, 3, 1, 6, 0, 0)
        profile = bytes(16) + b"RGB " + bytes(range(200))
        segments = [(b"\xff\xe1", exif), (b"\xff\xe2", b"ICC_PROFILE\0\1\1" + profile)]
        header = b"".join(mark + struct.pack(">H", len(body) + 2) + body for mark, body in segments)
        jpeg = Path("still.jpg").read_bytes()
        Path("sideways.jpg").write_bytes(jpeg[:2] + header + jpeg[2:])

        self.render("sideways.jpg", "upright.PNG")
        self.assert_no_blue("upright.PNG", "still.jpg", "transpose=clock", tolerance=1)
        body = b"iCCPICC\0\0" + zlib.compress(profile)
        chunk = struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))
        self.assertIn(chunk, Path("upright.PNG").read_bytes())

        self.render("sideways.jpg", "upright.jpg")
        self.assertIn(profile, Path("upright.jpg").read_bytes())
        self.assertNotIn(b"Exif", Path("upright.jpg").read_bytes())

    def test_first_frame_of_a_video(self):
        self.render("clip.mp4", "first.png")
        self.assert_no_blue("first.png", "clip.mp4", tolerance=1)
        ffmpeg("-i clip.mp4 -c copy -bsf:v h264_metadata=sample_aspect_ratio=2 -aspect 3 wide.mp4")
        (picture,) = self.render("wide.mp4", "wide.png")
        self.assertEqual((picture["width"], picture["height"]), (192, 64))


class Refusals(Case):
    def test_inputs(self):
        Path("empty.mp4").touch()
        Path("text.mp4").write_text("This is no video.\n" * 10)
        ffmpeg("-i clip.mp4 -vn -c copy sound.m4a -c copy clip.mkv -an clip.avi -c copy late.mp4")
        self.refuse("'absent.mp4': No such file", "absent.mp4", "out.mp4", "blur")
        self.refuse("empty", "empty.mp4", "out.mp4", "blur")
        self.refuse("not a regular file", ".", "out.mp4", "blur")
        self.refuse("cannot read 'text.mp4'", "text.mp4", "out.mp4", "blur")
        self.refuse("no video", "sound.m4a", "out.mp4", "blur")
        self.refuse("'absent.png'", "--layer=a=absent.png", "clip.mp4", "out.mp4", "blur mask=@a")
        for name in "clip.mp4", "late.mp4", "clip.mkv", "clip.avi", "still.jpg", "still.png":
            whole = Path(name).read_bytes()
            Path("cut").write_bytes(whole[: len(whole) * 3 // 4])
            self.refuse("cannot read 'cut'" if "png" in name else "truncated", "cut", "out.mp4", "blur")

    def test_outputs(self):
        os.symlink("clip.mp4", "soft.mp4")
        os.link("clip.mp4", "hard.mp4")
        for name in "clip.mp4", "soft.mp4", "hard.mp4":
            self.refuse("it is the input", "--overwrite", "clip.mp4", name, "blur")
        self.refuse("it is the input", "-y", "--layer=a=still.png", "clip.mp4", "still.png", "blur")
        self.refuse("--overwrite", "clip.mp4", "still.png", "blur")
        self.refuse(".mkv", "clip.mp4", "out.xyz", "blur")
        self.refuse("No such file", "clip.mp4", "absent/out.mp4", "blur")

    def test_files_that_effects_read(self):
        os.link("still.png", "my mask.png")
        for effects in "blur mask='my mask.png'", "[ blur ! shader uniforms='k=1, paper=still.png' ]":
            self.refuse("it is the input", "-y", "clip.mp4", "still.png", effects)
        Path("b.csv").write_text("start,end,x,y,width,height\n0,1,5,5,20,20\n")
        self.refuse("it is the input", "-y", "--save-boxes=b.csv", "clip.mp4", "o.mp4",
                    "redact roi=face box-file=b.csv")
        os.symlink(".", "here")
        self.refuse("another file", "-y", "--save-boxes=here/o.mp4", "clip.mp4", "o.mp4", "redact roi=face")

    def test_sigterm_leaves_the_old_file(self):
        ffmpeg("-stream_loop 1000 -i clip.mp4 -c copy endless.mp4")
        Path("kept.mp4").write_text("old")
        with subprocess.Popen(["glfx-render", "-y", "endless.mp4", "kept.mp4", NO_BLUE],
                              stderr=subprocess.DEVNULL) as process:
            while process.poll() is None and not any(path.stat().st_size for path in Path().glob(".glfx-render-*")):
                time.sleep(0.01)
            process.terminate()
            self.assertEqual(process.wait(30), -signal.SIGTERM)
        self.assertEqual((Path("kept.mp4").read_text(), list(Path().glob(".glfx-render-*"))), ("old", []))

    def test_overwriting(self):
        Path("old.png").write_text("old")
        os.chmod("old.png", 0o600)
        self.refuse("blurr", "--overwrite", "still.png", "old.png", "blurr")
        self.render("still.png", "old.png", NO_BLUE, "--overwrite")
        self.assertEqual(os.stat("old.png").st_mode & 0o777, 0o600)

    def test_effects(self):
        self.refuse("radius", "clip.mp4", "out.mp4", "blur radius=-1")
        self.refuse("matte", "clip.mp4", "out.mp4", "blur mask=@matte")
        self.refuse("filesink", "clip.mp4", "out.mp4", "blur ! filesink location=made")

    def test_usage(self):
        self.refuse("IN OUT EFFECTS", "clip.mp4", "out.mp4", "blur", "radius=4")
        self.refuse("NAME=FILE", "--layer=mask.png", "clip.mp4", "out.mp4", "blur")
        self.refuse("seconds", "--duration=nan", "clip.mp4", "out.mp4", "blur")

    def test_full_disk(self):
        def limit_file_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        environment = os.environ | {"MESA_SHADER_CACHE_DISABLE": "true", "ORC_CODE": "backup"}
        for name in "full.mp4", "full.jpg":
            self.refuse(f"cannot write '{name}'", "clip.mp4", name, NO_BLUE,
                        preexec_fn=limit_file_size, env=environment)

    def test_missing_encoder(self):
        self.refuse("no encoder 'libx263'", "--encoder=libx263", "still.png", "out.mp4", "blur")

    def test_needs_no_codec_of_gstreamer(self):
        Path("plugins").mkdir()
        environment = os.environ | {
            "GST_PLUGIN_LOADING_WHITELIST": "glfx:gstreamer:gst-plugins-base",
            "GST_REGISTRY": "plugins/list",
        }
        self.assertEqual(run("clip.mp4", "base.mp4", NO_BLUE, env=environment).stderr, "")
        self.assert_no_blue("base.mp4", "clip.mp4")


main()
