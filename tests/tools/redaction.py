"""Secrets in files that FFmpeg makes, hidden by glfx-render."""

import struct
from fractions import Fraction
from pathlib import Path

from support import RenderCase, ffmpeg, main, pixels, probe, run, sweep, with_chunk

H264 = "-c:v libx264 -preset veryfast -crf 8 -pix_fmt yuv420p"
WHITE = "-f lavfi -i color=white:size=64x64:duration=5"
SOUND = "-f lavfi -i sine=duration=5"


def bar(rate, frames=30):
    """A white bar that leaves its own place in each frame."""
    return (f"-f lavfi -i \"nullsrc=size=128x32:rate={rate},format=gray,"
            f"geq='255*eq(floor(X/16),mod(N,8))'\" -frames:v {frames}")


def brightest(path):
    """Of each frame."""
    data = ffmpeg(f"-i {path} -fps_mode passthrough -pix_fmt gray -f rawvideo -")
    stream = probe(path)["streams"][0]
    size = stream["width"] * stream["height"]
    return [max(data[i:i + size]) for i in range(0, len(data), size)]


def first_frame_time(path):
    """As FFmpeg's players count, from whichever track starts first."""
    info = probe(path)
    video = next(stream for stream in info["streams"] if stream["codec_type"] == "video")
    return float(video["start_time"]) - float(info["format"]["start_time"])


class Masks(RenderCase):
    def assert_hidden(self, clip, mask):
        self.render(clip, "out.mp4", "redact mask=@m", "-y", f"--layer=m={mask}")
        self.assertEqual([level > 32 for level in brightest("out.mp4")], [False] * 30)

    def test_frames_pair_whatever_their_time_base(self):
        for rate in "30", "30000/1001":
            ffmpeg(f"{bar(rate)} {H264} clip.mp4")
            ffmpeg("-i clip.mp4 -c copy copy.mkv -c copy copy.ts -c copy copy.flv "
                   "-c copy -movflags frag_keyframe+empty_moov fragments.mp4 "
                   "-c copy -output_ts_offset 3 late.mp4")
            self.render("clip.mp4", "ours.webm", "blur radius=0", "-y")
            for (other,) in sweep(("copy.mkv", "copy.ts", "copy.flv", "fragments.mp4", "late.mp4", "ours.webm")):
                with self.subTest(rate=rate, other=other):
                    self.assert_hidden("clip.mp4", other)
                    self.assert_hidden(other, "clip.mp4")
        ffmpeg(f"{bar('2997/100')} {H264} rounded.mp4")
        self.assert_hidden("clip.mp4", "rounded.mp4")
        self.assert_hidden("rounded.mp4", "clip.mp4")

    def test_a_clip_cut_inside_a_frame_pairs_with_a_mask_made_by_ffmpeg(self):
        ffmpeg(f"{bar(30, 37)} {H264} whole.mp4")
        for start in 0.21, 0.22, 0.232:
            with self.subTest(start):
                ffmpeg(f"-ss {start} -i whole.mp4 -c copy cut.mp4")
                ffmpeg(f"-i cut.mp4 -fps_mode passthrough {H264} mask.mp4")
                self.assert_hidden("cut.mp4", "mask.mp4")
                self.assert_hidden("mask.mp4", "cut.mp4")

    def test_a_mask_lines_up_with_video_that_starts_after_its_sound(self):
        ffmpeg(f"{bar(30)} {H264} silent.mp4")
        ffmpeg(f"-itsoffset 0.5 -i silent.mp4 {SOUND} -c:v copy -t 1.6 sound.mkv")
        self.assert_hidden("sound.mkv", "silent.mp4")

    def test_a_mask_that_has_ended_is_in_doubt_but_a_still_holds(self):
        ffmpeg(f"{WHITE} -frames:v 30 -r 30 {H264} white.mp4")
        ffmpeg(f"{bar(30, 10)} {H264} short.mp4 -frames:v 1 still.png")
        result = run("--layer=m=short.mp4", "white.mp4", "ended.mp4", "redact mask=@m")
        self.assertIn("@m has no frame for 0.33 s", result.stderr)
        self.assertEqual([level > 32 for level in brightest("ended.mp4")], [True] * 10 + [False] * 20)
        self.render("white.mp4", "held.mp4", "redact mask=@m", "--layer=m=still.png")
        self.assertGreater(min(brightest("held.mp4")), 240)
        self.assertLess(max(pixels("held.mp4", "trim=start_frame=29,crop=6:64:0:0")), 8)


class Times(RenderCase):
    def test_time_is_the_player_s(self):
        for name, recipe in {
            "plain.ts": WHITE,
            "sound.ts": f"{WHITE} {SOUND} {H264}",
            "late-sound.ts": f"{WHITE} -itsoffset 1 {SOUND}",
            "sound.m2ts": f"{WHITE} {SOUND} {H264} -c:a aac",
            "sound.mpg": f"{WHITE} {SOUND} -s 320x240 -g 1",
            "sound.flv": f"{WHITE} {SOUND} {H264} -c:a aac",
            "empty-edit.mp4": f"{WHITE} -output_ts_offset 10",
            "late-video.mp4": f"-itsoffset 1 {WHITE} {SOUND} -fps_mode passthrough",
            "fragments.mp4": f"{WHITE} -movflags frag_keyframe+empty_moov",
            "offset.mkv": f"{WHITE} {SOUND} -c:a flac -output_ts_offset 10",
        }.items():
            ffmpeg(f"{recipe} {name}")
            for (options,) in sweep(([], ["--no-audio"])):
                with self.subTest(name, options=options):
                    self.render(name, "out.mkv", "redact animate=enabled:step(0=0,1.995=1,3.995=0)",
                                "-y", *options)
                    start = first_frame_time(name)
                    expected = [1.995 <= start + i / 25 < 3.995 for i in range(125)]
                    self.assertEqual([level < 32 for level in brightest("out.mkv")], expected)

    def test_start_and_end_are_exact_to_the_frame(self):
        uneven = "-vf \"select='lt(mod(n*7,11),6)'\""
        for rate, choice in ("24000/1001", ""), ("30000/1001", ""), ("30", ""), ("30", uneven):
            numbers = [n for n in range(150) if not choice or n * 7 % 11 < 6]
            times = [n / Fraction(rate) for n in numbers]
            ffmpeg(f"-f lavfi -i color=white:size=32x32:rate={rate},trim=end_frame=150 {choice} "
                   f"-fps_mode passthrough {H264} clip.mp4")
            ffmpeg("-i clip.mp4 -c copy clip.mkv -c copy clip.ts")
            for clip, (start, end) in sweep(("clip.mp4", "clip.mkv", "clip.ts"),
                                            (("2", "4"), ("1", "1.51"), ("0.05", "3.003"))):
                with self.subTest(rate=rate, choice=choice, clip=clip, start=start):
                    self.render(clip, "out.mkv", f"redact start=0:0{start} end={end}", "-y")
                    expected = [shown < Fraction(end) and gone > Fraction(start)
                                for shown, gone in zip(times, [*times[1:], 99])]
                    self.assertEqual([level < 32 for level in brightest("out.mkv")], expected)


class Refusals(RenderCase):
    def test_requests_that_hide_nothing(self):
        ffmpeg(f"{WHITE} -frames:v 3 {H264} few.mp4 -frames:v 1 -vf lutyuv=y=16 black.png")
        for effects, cause in {
            "": "names no effect",
            " [ | ] ": "names no effect",
            "redact roi=plate": "Nothing seems to look for roi=plate",
            "[ roi=car blur ]": "Nothing seems to look for roi=car",
            "redact region-x=80 region-y=60 region-width=200 region-height=40": "off the frame",
            "redact mask=black.png": "covered no pixel",
            "redact start=9": "covered no pixel",
            "redact region-width=0": "covered no pixel",
            "redact region-width=0.001": "covered no pixel",
            "redact region-invert=true": "covered no pixel",
            "redact animate=enabled:step(0=0,9=1)": "covered no pixel",
            "redact region-x=0.5 ! [ region-width=0.2 redact region-x=0.5 ]": "covered no pixel",
        }.items():
            for output in "none.mp4", "none.png":
                with self.subTest(effects, output=output):
                    self.refuse(cause, "few.mp4", output, effects)


def exif(orientation):
    return struct.pack(">4sIHHHIHHI", b"MM\0*", 8, 1, 0x112, 3, 1, orientation, 0, 0)


def tag_png(png, orientation):
    return with_chunk(png, b"eXIf", exif(orientation))


def tag_webp(webp, orientation):
    """Of 48x32 pixels."""
    header = b"VP8X" + struct.pack("<II", 10, 8) + b"\x2f\0\0\x1f\0\0"
    body = b"WEBP" + header + webp[12:] + b"EXIF" + struct.pack("<I", 26) + exif(orientation)
    return b"RIFF" + struct.pack("<I", len(body)) + body


class OutOfSight(RenderCase):
    def test_chapters_are_left_out(self):
        Path("chapters.txt").write_text(
            ";FFMETADATA1\n[CHAPTER]\nTIMEBASE=1/1\nSTART=0\nEND=1\ntitle=Classified\n")
        ffmpeg(f"{WHITE} -i chapters.txt -map_chapters 1 -t 1 {H264} chapters.mkv")
        self.assertIn(b"Classified", Path("chapters.mkv").read_bytes())
        for output in "clean.mkv", "clean.webm", "clean.mp4":
            self.render("chapters.mkv", output, "redact")
            self.assertNotIn(b"Classified", Path(output).read_bytes())

    def test_captions_are_left_out(self):
        caption = b"\xb5\0\x31GA94\x03\x41\xff\xfcHI\xff"
        picture = b"\0\0\1\x65"
        message = b"\0\0\1\x06\x04" + bytes([len(caption)]) + caption + b"\x80"
        stream = ffmpeg(f"{WHITE} -frames:v 5 -g 1 {H264} -f h264 -")
        Path("captions.h264").write_bytes(stream.replace(picture, message + picture))
        ffmpeg("-i captions.h264 -c copy captions.mp4")
        self.render("captions.mp4", "graded.mp4", "grade")
        self.assertIn(b"GA94", Path("graded.mp4").read_bytes())
        self.assertIn("leaving out the captions", run("captions.mp4", "hidden.mp4", "redact").stderr)
        self.assertNotIn(b"GA94", Path("hidden.mp4").read_bytes())

    def test_exif_orientation_of_png_and_webp(self):
        ffmpeg("-f lavfi -i testsrc=size=48x32 -frames:v 1 stored.png "
               "-frames:v 1 -lossless 1 stored.webp")
        turns = ["null", "hflip", "hflip,vflip", "vflip", "transpose=cclock_flip", "transpose=clock",
                 "transpose=clock_flip", "transpose=cclock"]
        for orientation, turn in enumerate(turns, 1):
            for kind, tag in ("png", tag_png), ("webp", tag_webp):
                with self.subTest(kind, orientation=orientation):
                    Path(f"in.{kind}").write_bytes(tag(Path(f"stored.{kind}").read_bytes(), orientation))
                    self.render(f"in.{kind}", "upright.png", "redact region-width=0.25", "-y")
                    self.assertEqual(pixels("upright.png", "crop=iw*3/4:ih:iw/4:0"),
                                     pixels("stored.png", f"{turn},crop=iw*3/4:ih:iw/4:0"))

    def test_exif_orientation_of_a_mask(self):
        ffmpeg("-f lavfi -i color=white:size=32x32,format=rgb24 -frames:v 1 sheet.png "
               "-frames:v 1 -vf drawbox=0:16:32:16:black:fill top.png")
        Path("right.png").write_bytes(tag_png(Path("top.png").read_bytes(), 6))
        self.render("sheet.png", "zone.png", "redact mask=right.png")
        self.assertEqual(pixels("zone.png", pixel_format="gray"), (b"\xff" * 16 + bytes(16)) * 32)


main()
