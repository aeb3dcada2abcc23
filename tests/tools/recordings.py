"""glfx-render on what phones, cameras and screen recorders write. FFmpeg's reading is the measure."""

import itertools
import random
import re
import struct
import subprocess
import zlib
from pathlib import Path

from support import (CLIP, COUNTER, H264, SOUND, RenderCase, counts, ffmpeg, lag_of_sound, main, mean_error, pixels,
                     probe, run, shown, sound, sweep, tiff, with_chunk)

SAME = "grade"
WHITE = "-f lavfi -i color=white"


def replace_matrix(mp4, a, b, c, d):
    at = mp4.index(b"tkhd") + 44
    return mp4[:at] + struct.pack(">5i", a << 16, b << 16, 0, c << 16, d << 16) + mp4[at + 20:]


def add_to_sample_entry(mp4, box):
    """Puts a box before the "avcC" of a file whose "moov" comes last."""
    data = bytearray(mp4)
    at = data.index(b"moov")
    for parent in b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd", b"avc1":
        at = data.index(parent, at)
        struct.pack_into(">I", data, at - 4, struct.unpack_from(">I", data, at - 4)[0] + len(box))
    at = data.index(b"avcC", at) - 4
    return data[:at] + box + data[at:]


def box(kind, body):
    return struct.pack(">I4s", len(body) + 8, kind) + body


def swapped_profile():
    """sRGB with red and blue exchanged."""
    from PIL import ImageCms

    usual = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return re.sub(b"[rb]XYZ", lambda tag: b"bXYZ" if tag[0] == b"rXYZ" else b"rXYZ", usual)


class Case(RenderCase):
    def assert_times(self, source, output, start=0):
        origin = float(probe(source)["format"].get("start_time", 0)) + start
        expected = [time - origin for time in shown(source) if time - origin > -0.0005]
        actual = shown(output)
        self.assertEqual(len(actual), len(expected))
        self.assertLess(max(abs(a - e) for a, e in zip(actual, expected)), 0.001)

    def assert_looks_alike(self, source, output):
        self.assertLess(mean_error(pixels(output), pixels(source)), 5)


class Times(Case):
    def test_screen_recordings(self):
        for choice, settings in sweep(("lt(n,10)+eq(n,90)", "eq(n,0)+gt(n,90)", "not(mod(n,40))+between(n,50,55)"),
                                      ("", "-bf 0")):
            ffmpeg(f"-f lavfi -i testsrc2=d=4:r=30:s=96x64 -vf \"select='{choice}'\" -fps_mode vfr {settings} "
                   "screen.mkv")
            ffmpeg("-i screen.mkv -c copy screen.mp4")
            for source, output in ("screen.mp4", "out.mp4"), ("screen.mkv", "out.mkv"), ("screen.mkv", "out.mp4"):
                with self.subTest(choice=choice, settings=settings, source=source, output=output):
                    self.render(source, output, SAME, "-y")
                    self.assert_times(source, output)
                    self.assertAlmostEqual(float(probe(output)["format"]["duration"]), shown(output)[-1] + 1 / 30,
                                           delta=0.04)

    def test_nothing_comes_from_after_the_end(self):
        ffmpeg("-f lavfi -i testsrc2=d=3:r=30:s=96x64 -vf \"select='lt(n,10)+eq(n,80)'\" -fps_mode vfr pause.mp4")
        self.render("pause.mp4", "brief.mp4", SAME, "--end=1")
        self.assertAlmostEqual(float(probe("brief.mp4")["format"]["duration"]), 1, delta=0.01)
        ffmpeg(f"-itsoffset 1 {CLIP} {SOUND} -fps_mode passthrough later.mp4")
        self.refuse("begins after --end", "--end=0.5", "later.mp4", "early.mp4", SAME)
        ffmpeg(f"{CLIP} {SOUND}:samples_per_frame=48000 -c:a pcm_s16le coarse.mkv")
        self.render("coarse.mkv", "fine.mov", SAME, "--start=0.2", "--end=0.9")
        self.assertEqual(ffmpeg("-i fine.mov -f s16le -"), ffmpeg("-i coarse.mkv -f s16le -")[19200:86400])

    def test_raw_motion_jpeg(self):
        ffmpeg(f"{CLIP} -q:v 2 camera.mjpeg")
        self.assertEqual(len(self.render("camera.mjpeg", "camera.mp4", SAME)[0]["packets"]), 10)

    def test_the_last_frames(self):
        av1 = "-c:v libaom-av1 -cpu-used 8"
        for source, settings in {"late.mp4": "-bf 3 -use_editlist 0", "av1.mp4": av1, "raw.h264": "-bf 3",
                                 "deep.mp4": f"{av1} -pix_fmt yuv420p10le"}.items():
            with self.subTest(source):
                ffmpeg(f"-f lavfi -i testsrc2=d=1:r=29.92:s=96x64 {settings} {source}")
                self.render(source, "out.mp4", SAME, "-y")
                self.assertEqual(len(shown("out.mp4")), 30)
                self.assertLess(max(abs(time - n / 29.92) for n, time in enumerate(shown("out.mp4"))), 0.001)

    def test_transport_stream_without_a_clock(self):
        ffmpeg(f"{COUNTER} {H264} -c:a aac clock.ts")
        data = bytearray(Path("clock.ts").read_bytes())
        for at in range(0, len(data), 188):
            if data[at + 3] & 0x20 and data[at + 4] >= 7 and data[at + 5] & 0x10:
                data[at + 5] &= ~0x10
                data[at + 6:at + 12] = b"\xff" * 6
        Path("none.ts").write_bytes(data)
        self.render("none.ts", "none.mp4", SAME)
        self.assert_times("clock.ts", "none.mp4")

    def test_joined_transport_streams(self):
        ffmpeg(f"{COUNTER} {H264} -c:a aac part.ts")
        Path("twice.ts").write_bytes(Path("part.ts").read_bytes() * 2)
        self.render("twice.ts", "twice.mp4", SAME)
        self.assertEqual(counts("twice.mp4"), list(range(75)) * 2)
        self.assertAlmostEqual(shown("twice.mp4")[-1], 6, delta=0.1)
        onsets = [i / 8000 for i, sample in enumerate(sound("twice.mp4")) if abs(sample) > 0.2 and i > 3.5 * 8000]
        self.assertAlmostEqual(onsets[0], shown("twice.mp4")[75 + 40], delta=0.025)

    def test_mixes(self):
        h264, vp9 = "libx264 -preset veryfast -g 15", "libvpx-vp9 -deadline realtime -g 15"
        hevc, mpeg4 = "libx265 -preset ultrafast -x265-params log-level=0:keyint=15", "mpeg4 -q:v 3 -bf 2"
        containers = {
            "mp4": ((h264, hevc, vp9, mpeg4), ("aac", "ac3", "libmp3lame", "alac")),
            "mov": ((h264, "prores", "mjpeg"), ("aac", "pcm_s24be", "adpcm_ima_qt")),
            "mkv": ((h264, hevc, vp9, "ffv1"), ("libopus", "flac", "libvorbis", "aac", "pcm_s16le")),
            "webm": ((vp9, "libvpx"), ("libopus", "libvorbis")),
            "ts": ((h264, hevc), ("aac", "mp2", "ac3", "libopus")),
            "flv": ((h264,), ("aac", "libmp3lame")),
        }
        for (seed,) in sweep(range(30)):
            choose = random.Random(seed).choice
            container = choose(sorted(containers))
            video, audio = map(choose, containers[container])
            rate, offset = choose(("24000/1001", "25", "30000/1001", "12.5", "60")), choose((0, 0, 0.3, 10))
            start, output = choose((0, 0, 0.51, 2.27)), "mix-out." + choose(("mp4", "mov", "mkv", "webm"))
            source = f"mix.{container}"
            ffmpeg(f"-f lavfi -i testsrc2=d=4:r={rate}:s=64x64 -f lavfi -i \"aevalsrc='0.5*sin(5000*t)*gte(t,3)':d=4:"
                   f"s={choose((44100, 48000))}\" -c:v {video} -c:a {audio} -output_ts_offset {offset} {source}")
            with self.subTest(seed=seed, video=video, audio=audio, source=source, output=output, start=start):
                self.render(source, output, SAME, "-y", f"--start={start}")
                self.assert_times(source, output, start)
                origin = float(probe(source)["format"]["start_time"]) + start
                old, new = (next(i for i, x in enumerate(sound(f)) if abs(x) > 0.2) / 8000 for f in (source, output))
                self.assertAlmostEqual(new, old - origin, delta=0.025)


class Geometry(Case):
    def assert_box_hits(self, output, frame, width, height):
        grey = pixels(output, f"trim=start_frame={frame}", "gray")
        expected = [0 if 64 <= x < 96 and 16 <= y < 48 else 255 for y in range(height) for x in range(width)]
        self.assertLess(mean_error(grey, expected), 1)

    def test_a_box_is_in_the_pixels_that_a_player_shows(self):
        ffmpeg(f"{WHITE}:size=64x64:duration=0.2 -vf setsar=2 {H264} wide.mp4")
        self.render("wide.mp4", "square.mp4", "redact box=64,16,32,32")
        self.assert_box_hits("square.mp4", 0, 128, 64)
        Path("sizes.h264").write_bytes(b"".join(
            ffmpeg(f"{WHITE}:size={size}:duration=0.2 {H264} -f h264 -") for size in ("128x64", "256x128", "64x32")))
        self.render("sizes.h264", "one-size.mp4", "redact box=64,16,32,32")
        for frame in 0, 5, 14:
            self.assert_box_hits("one-size.mp4", frame, 128, 64)

    def test_every_turn(self):
        ffmpeg(f"{CLIP} {H264} flat.mp4")
        for matrix, turn in {(0, -1, -1, 0): "transpose=clock_flip", (0, 1, 1, 0): "transpose=cclock_flip",
                             (0, 1, -1, 0): "transpose=clock", (0, -1, 1, 0): "transpose=cclock",
                             (-1, 0, 0, 1): "hflip", (1, 0, 0, -1): "vflip", (-1, 0, 0, -1): "hflip,vflip"}.items():
            with self.subTest(turn):
                Path("turned.mp4").write_bytes(replace_matrix(Path("flat.mp4").read_bytes(), *matrix))
                self.render("turned.mp4", "upright.mp4", SAME, "-y")
                self.assertLess(mean_error(pixels("upright.mp4"), pixels("flat.mp4", turn)), 5)

    def test_turns_and_crops_that_this_ffmpeg_reports(self):
        ffmpeg(f"{CLIP} {H264} flat.mp4")
        ffmpeg("-i flat.mp4 -c copy -bsf:v h264_metadata=display_orientation=insert:rotate=90 sei.mp4")
        Path("turned.mp4").write_bytes(replace_matrix(Path("flat.mp4").read_bytes(), 0, 1, -1, 0))
        aperture = box(b"clap", struct.pack(">8i", 64, 1, 32, 1, 8, 1, -4, 1))
        Path("cropped.mp4").write_bytes(add_to_sample_entry(Path("flat.mp4").read_bytes(), aperture))
        ffmpeg("-i turned.mp4 -i cropped.mp4 -map 0 -c copy turned.mkv -map 1 -c copy cropped.mkv")
        for source in "sei.mp4", "turned.mkv", "cropped.mp4", "cropped.mkv":
            with self.subTest(source):
                self.render(source, "shown.mp4", SAME, "-y")
                self.assert_looks_alike(source, "shown.mp4")

    def test_field_order(self):
        for field in "tff", "bff":
            ffmpeg(f"{CLIP} -r 25 -vf setfield={field} -flags +ilme+ildct -top {int(field == 'tff')} "
                   "-c:v mpeg2video -q:v 2 fields.mpg")
            self.render("fields.mpg", "fields.mp4", SAME, "-y")
            log = subprocess.run("ffmpeg -i fields.mp4 -vf showinfo -f null -".split(), capture_output=True).stderr
            self.assertEqual(set(re.findall(rb" i:(\w) ", log)), {field[0].upper().encode()})

    def test_rows_that_are_stored_upward(self):
        ffmpeg(f"{CLIP} -pix_fmt bgra -c:v rawvideo -flipped_raw_rgb 1 upward.avi")
        self.render("upward.avi", "downward.png", SAME)
        self.assertEqual(pixels("downward.png"), pixels("upward.avi"))


class Tracks(Case):
    def test_a_cover_or_a_disabled_track_comes_first(self):
        ffmpeg(f"{WHITE}:size=320x240 -frames:v 1 cover.png")
        ffmpeg(f"-i cover.png {CLIP} -map 0 -map 1 -c:v:0 png -disposition:v:0 attached_pic covered.mp4")
        self.assertEqual(self.render("covered.mp4", "bare.mp4", SAME)[0]["width"], 96)
        ffmpeg(f"{WHITE}:size=320x240:duration=1 {CLIP} -map 0 -map 1 -disposition:v:0 0 -disposition:v:1 default "
               "two.mp4")
        self.assertIn("leaving out a second video track", run("two.mp4", "one.mp4", SAME).stderr)
        self.assertEqual([stream["width"] for stream in probe("one.mp4")["streams"]], [96])
        ffmpeg(f"{SOUND} -i cover.png -map 0 -map 1 -c:v png song.mp3")
        self.refuse("no video", "song.mp3", "song.mp4", SAME)

    def test_sound(self):
        kinds = {
            "opus.webm": "-c:v libvpx", "opus.ts": f"{H264} -c:a libopus", "opus.ogv": "-c:v libvpx -c:a libopus",
            "dts.ts": f"{H264} -c:a dca -strict -2", "fast.mkv": "-c:a pcm_s24le -ar 96000",
            "six.mkv": "-c:a pcm_s16le -ac 6", "adpcm.avi": "-q:v 2 -c:a adpcm_ms", "ima.mov": "-c:a adpcm_ima_qt",
        }
        for source, settings in kinds.items():
            ffmpeg(f"{COUNTER} {settings} {source}")
            for (output,) in sweep(("sound.mp4", "sound.mov", "sound.mkv")):
                with self.subTest(source=source, output=output):
                    _, new = self.render(source, output, SAME, "-y")
                    self.assertEqual(new["channels"], probe(source)["streams"][1]["channels"])
                    self.assertAlmostEqual(lag_of_sound(output), 0, delta=0.025)
                    self.assertAlmostEqual(sum(abs(x) > 0.1 for x in sound(output)) / 8000,
                                           sum(abs(x) > 0.1 for x in sound(source)) / 8000, delta=0.025)

    def test_sound_that_changes_its_channels(self):
        Path("changing.ac3").write_bytes(b"".join(ffmpeg(f"{SOUND} -ac {n} -f ac3 -") for n in (2, 6, 1)))
        ffmpeg(f"{WHITE}:duration=3 -i changing.ac3 {H264} -c:a copy changing.mkv")
        self.render("changing.mkv", "steady.webm", SAME)
        self.assertAlmostEqual(len(sound("steady.webm")) / 8000, 3.07, delta=0.05)

    def test_ipcm(self):
        ffmpeg(f"{COUNTER} {H264} -c:a pcm_s16be twos.mov")
        # FFmpeg 5.1 cannot write it. The box of the samples' format takes the place of the channels'.
        data = Path("twos.mov").read_bytes().replace(b"twos", b"ipcm")
        at = data.rindex(b"chan")
        Path("ipcm.mp4").write_bytes(data[:at] + b"pcmC\0\0\0\0\0\x10" + data[at + 10:])
        self.render("ipcm.mp4", "ipcm-out.mp4", SAME)
        self.assertLess(mean_error(sound("ipcm-out.mp4")[:23000], sound("twos.mov")[:23000]), 0.01)

    def test_a_track_that_nothing_decodes(self):
        ffmpeg(f"{CLIP} {SOUND} -map 0 -map 1 -map 1 {H264} -c:a:0 aac -c:a:1 ac3 both.mov")
        Path("spatial.mov").write_bytes(
            Path("both.mov").read_bytes().replace(b"ac-3", b"zzzz").replace(b"dac3", b"free"))
        result = run("spatial.mov", "spatial.mp4", SAME)
        self.assertRegex(result.stderr, r"\Aglfx-render: leaving out sound track 2 of 'spatial.mov': .*zzzz.*\n\Z")
        self.assertEqual([s["codec_name"] for s in probe("spatial.mp4")["streams"]], ["h264", "aac"])

    def test_start_after_the_sound(self):
        for codec in "aac", "flac":
            ffmpeg(f"{COUNTER} {SOUND} -map 0 -map 2 -c:a {codec} brief.mkv")
            self.assertEqual(len(self.render("brief.mkv", "mute.mp4", SAME, "-y", "--start=1.99")), 1)
            self.assertEqual(counts("mute.mp4")[-25:], list(range(50, 75)))

    def test_tags_in_a_codec_s_header(self):
        place = "-metadata:s:a location=+12.3456+065.4321/"
        ffmpeg(f"{CLIP} {SOUND} -c:v libvpx -c:a libvorbis {place} vorbis.ogv -c:v libvpx -c:a flac {place} flac.ogv "
               "-c:v libvpx -c:a libvorbis plain.webm")
        # Other muxers than FFmpeg's leave the tags in there.
        Path("tagged.webm").write_bytes(
            re.sub(rb"encoder=Lav\w", b"GPS=+12.3456", Path("plain.webm").read_bytes()))
        for source in "vorbis.ogv", "flac.ogv", "tagged.webm":
            self.assertIn(b"12.3456", Path(source).read_bytes())
            self.assertEqual(len(self.render(source, "clean.mkv", SAME, "-y")), 2)
            self.assertNotIn(b"12.3456", Path("clean.mkv").read_bytes())
        self.assertEqual(self.render("plain.webm", "copied.webm", SAME)[1]["codec_name"], "vorbis")


class Damage(Case):
    def test_a_recording_that_a_crash_cut_short(self):
        ffmpeg(f"{COUNTER} {H264} -g 25 -movflags frag_keyframe+empty_moov whole.mp4")
        Path("whole.mkv").write_bytes(ffmpeg("-i whole.mp4 -c copy -live 1 -f matroska -"))
        for name in "whole.mp4", "whole.mkv":
            packet = probe(name)["streams"][0]["packets"][60]
            Path("crashed").write_bytes(Path(name).read_bytes()[:int(packet["pos"]) + 5])
            result = run("-y", "crashed", "saved.mp4", SAME)
            self.assertRegex(result.stderr, r"'crashed' is damaged: frames are lost .* between 2\.\d+ s and the end")
            self.assertEqual((result.returncode, counts("saved.mp4")), (0, list(range(60))))

    def test_a_truncated_file_gives_its_part_on_request(self):
        ffmpeg(f"{COUNTER} {H264} -movflags faststart all.mp4")
        Path("part.mp4").write_bytes(
            Path("all.mp4").read_bytes()[:int(probe("all.mp4")["streams"][0]["packets"][30]["pos"])])
        self.refuse("--end", "part.mp4", "rest.mp4", SAME)
        self.assertIn("and the end", run("--end=9", "part.mp4", "rest.mp4", SAME).stderr)
        self.assertEqual(counts("rest.mp4"), list(range(30)))

    def test_damage_in_the_middle(self):
        for name in "hurt.mp4", "hurt.mkv", "hurt.ts":
            with self.subTest(name):
                ffmpeg(f"-f lavfi -i testsrc2=d=6:r=25:s=160x120 {H264} -g 25 {name}")
                data = bytearray(Path(name).read_bytes())
                first, last = (int(probe(name)["streams"][0]["packets"][n]["pos"]) for n in (60, 65))
                data[first:last] = bytes(last - first)
                Path(name).write_bytes(data)
                result = run("-y", name, "mended.mp4", SAME)
                start, end = map(float, re.fullmatch(r"[^\n]* between (\S+) s and (\S+) s\n", result.stderr).groups())
                self.assertTrue(1.5 < start <= 2.4 and 2.6 <= end <= 4, result.stderr)
                self.assertEqual(len(shown("mended.mp4")), len(shown(name)))


class Colours(Case):
    def test_full_range_with_alpha(self):
        ffmpeg("-f lavfi -i nullsrc=size=256x64:duration=0.2,format=gray,geq=X -vf scale=out_range=pc,format=yuv420p "
               "-color_range pc -crf 4 full.mp4")
        (video,) = self.render("full.mp4", "full.mov", SAME, "--alpha")
        self.assertIn("color_space", video)
        self.assertLess(mean_error(pixels("full.mov", pixel_format="gray"), list(range(256)) * 64), 1)

    def test_formats_that_the_effects_lack(self):
        for layout, codec in (("yuva444p10le", "prores_ks -profile:v 4444"), ("yuv444p16le", "ffv1"),
                              ("yuv411p", "ffv1"), ("gbrp", "utvideo"), ("gray10le", "ffv1")):
            ffmpeg(f"-f lavfi -i color=0xbf2010:size=64x64:duration=0.1 -pix_fmt {layout} -c:v {codec} rare.mkv")
            for output in "rare.png", "rare.mp4":
                self.render("rare.mkv", output, SAME, "-y")
                self.assertLess(mean_error(pixels(output), pixels("rare.mkv")), 2, layout)

    def test_wide_colours_in_a_picture(self):
        ffmpeg("-f lavfi -i color=0xbe3c32:size=64x64,format=gbrp -frames:v 1 plain.png")
        to_wide = "zscale=pin=709:tin=709:p=2020:m=2020_ncl:r=tv:npl=203:t=%s,format=yuv444p10le"
        ffmpeg(f"-i plain.png -vf {to_wide % '2020_10'} -c:v libx264 -qp 0 wide.mp4 "
               f"-vf {to_wide % 'smpte2084'} -crf 0 pq.avif")
        for source in "wide.mp4", "pq.avif":
            self.render(source, "narrow.png", SAME, "-y")
            self.assertLess(mean_error(pixels("narrow.png"), pixels("plain.png")), 2, source)

    def test_untagged_video_looks_the_same_at_any_size(self):
        ffmpeg("-f lavfi -i color=0x20c040:size=64x600:duration=0.1 untagged.mp4")
        (same,) = self.render("untagged.mp4", "same.mp4", SAME)
        (small,) = self.render("untagged.mp4", "small.mp4", "fit width=32 height=300")
        self.assertEqual((same.get("color_space"), small.get("color_space")), (None, "bt709"))

    def test_transparent_webm(self):
        ffmpeg("-f lavfi -i color=red@0.5:size=64x64:duration=0.2,format=yuva420p clear.webm")
        self.render("clear.webm", "clear.png", SAME)
        self.assertLess(mean_error(pixels("clear.png", pixel_format="rgba"), [255, 0, 0, 127] * 64 * 64), 2)

    def test_360_degrees(self):
        ffmpeg(f"{CLIP} {H264} flat.mp4")
        projection = box(b"proj", box(b"prhd", bytes(16)) + box(b"equi", bytes(20)))
        Path("sphere.mp4").write_bytes(add_to_sample_entry(
            Path("flat.mp4").read_bytes(), box(b"sv3d", box(b"svhd", bytes(5)) + projection)))
        for output in "sphere-out.mp4", "sphere-out.mkv":
            (video,) = self.render("sphere.mp4", output, SAME)
            self.assertEqual([data["projection"] for data in video["side_data_list"]], ["equirectangular"])
        self.assertIn("360-degree", run("sphere.mp4", "part.mp4", "fit width=32 height=32 fill=crop").stderr)
        self.assertNotIn("side_data_list", probe("part.mp4")["streams"][0])


class Pictures(Case):
    def test_gamma(self):
        ffmpeg("-f lavfi -i color=0x404040:size=16x16,format=rgb24 -frames:v 1 grey.png")
        for gamma, output, grey in (1, "kept.png", 64), (1, "bright.tif", 136), (1.8, "odd.png", 82):
            mark = struct.pack(">I", round(100000 / gamma))
            Path("marked.png").write_bytes(with_chunk(Path("grey.png").read_bytes(), b"gAMA", mark))
            said = run("marked.png", output, SAME).stderr
            self.assertEqual(set(pixels(output)), {grey})
            self.assertEqual((b"gAMA" + mark in Path(output).read_bytes(), "gamma" in said), (grey == 64, grey != 64))

    def test_tiff(self):
        for is_big, alpha, stored in (False, 2, (200, 100, 50, 128)), (True, 2, (200, 100, 50, 128)), \
                (False, 1, (100, 50, 25, 128)):
            with self.subTest(is_big=is_big, alpha=alpha):
                Path("in.tif").write_bytes(tiff(bytes(stored) * 8, 4, 2, {338: alpha}, is_big))
                self.render("in.tif", "tiff.png", SAME, "-y")
                self.assertLess(mean_error(pixels("tiff.png", pixel_format="rgba"), [200, 100, 50, 128] * 8), 1)
        Path("logo.tif").write_bytes(tiff(bytes((200, 100, 50, 128)) * 8, 4, 2, {338: 2}, False))
        ffmpeg("-f lavfi -i color=black:size=4x2,format=rgb24 -frames:v 1 black.png")
        self.render("black.png", "logo.png", "overlay image=logo.tif x=0 y=0 width=1")
        self.assertLess(mean_error(pixels("logo.png"), [100, 50, 25] * 8), 1)
        Path("turned.tif").write_bytes(tiff(b"\xff" * 4 + b"\0\0\0\xff" * 7, 4, 2, {274: 6, 338: 2}, False))
        self.render("turned.tif", "upright.png", SAME)
        self.assertEqual(pixels("upright.png", pixel_format="gray"), b"\0\xff" + bytes(6))

    def test_a_profile_goes_through_every_still_format(self):
        profile = bytes(16) + b"RGB " + bytes(range(200))
        ffmpeg(f"{CLIP} -frames:v 1 bare.png")
        Path("0.png").write_bytes(with_chunk(Path("bare.png").read_bytes(), b"iCCP", b"x\0\0" + zlib.compress(profile)))
        self.render("0.png", "1.tif", SAME)
        self.render("1.tif", "2.jpg", SAME)
        self.assertIn(profile, Path("2.jpg").read_bytes())
        self.assertIn("colour profile", run("2.jpg", "3.webp", SAME).stderr)

    def test_an_image_is_converted_to_the_profile_of_the_photo(self):
        from PIL import Image

        swapped = swapped_profile()
        sideways = Image.Exif()
        sideways[274] = 6
        for name, colour in ("photo", "black"), ("image", (200, 80, 40)):
            picture = Image.new("RGB", (16, 16), colour)
            picture.save(f"{name}.png")
            picture.save(f"{name}-swapped.png", icc_profile=swapped, exif=sideways)
        for photo, image in itertools.product(("", "-swapped"), repeat=2):
            for effects in "overlay x=0 y=0 width=1 image", "fit width=32 height=16 ! overlay x=0 y=0 width=1 image":
                with self.subTest(photo=photo, image=image, effects=effects):
                    self.render(f"photo{photo}.png", "laid.png", f"{effects}=image{image}.png", "-y")
                    expected = [200, 80, 40] if photo == image else [40, 80, 200]
                    self.assertLess(mean_error(pixels("laid.png")[:3], expected), 1)

    def test_a_photo_is_converted_for_a_format_that_holds_no_profile(self):
        from PIL import Image

        sideways = Image.Exif()
        sideways[274] = 6
        for name in "tagged.png", "tagged.jpg", "tagged.tif":
            Image.new("RGB", (64, 32), (200, 80, 40)).save(name, icc_profile=swapped_profile(), exif=sideways)
        ffmpeg("-i tagged.png -pix_fmt rgb48be deep.png")
        names = "tagged.png", "tagged.jpg", "tagged.tif", "deep.png"
        for name, kind in itertools.product(names, ("webp", "gif", "mp4")):
            with self.subTest(name=name, kind=kind):
                self.render(name, f"plain.{kind}", SAME, "-y", "--duration", "0.03")
                self.assertEqual(probe(f"plain.{kind}")["streams"][0]["height"], 32 if name == "deep.png" else 64)
                self.assertLess(mean_error(pixels(f"plain.{kind}")[:3], pixels(name)[2::-1]), 2)

    def test_a_still_layer_is_converted_to_the_profile_of_the_photo(self):
        from PIL import Image

        for name, profile in ("", None), ("-swapped", swapped_profile()):
            Image.new("RGB", (16, 16)).save(f"photo{name}.png", icc_profile=profile)
            Image.new("RGBA", (16, 16), (200, 80, 40, 128)).save(f"layer{name}.png", icc_profile=profile)
        for photo, layer in itertools.product(("", "-swapped"), repeat=2):
            with self.subTest(photo=photo, layer=layer):
                self.render(f"photo{photo}.png", "laid.png", "overlay x=0 y=0 width=1 image=@top",
                            "--layer", f"top=layer{layer}.png", "-y")
                expected = [100, 40, 20] if photo == layer else [20, 40, 100]
                self.assertLess(mean_error(pixels("laid.png")[:3], expected), 1)

    def test_a_layer_that_is_a_mask_ignores_its_profile(self):
        from PIL import Image

        Image.new("RGB", (16, 16)).save("photo.png")
        Image.new("RGB", (16, 16), "red").save("mask.png", icc_profile=swapped_profile())
        Image.new("RGB", (16, 16), "white").save("white.png")
        self.render("photo.png", "masked.png", "maskmix second=white.png mask=@m", "--layer", "m=mask.png", "-y")
        self.assertLess(mean_error(pixels("masked.png")[:3], [0.2126 * 255] * 3), 1)

    def test_a_colour_follows_the_profile_of_the_output(self):
        from PIL import Image

        Image.new("RGB", (32, 32)).save("photo.png", icc_profile=swapped_profile())
        ffmpeg("-loop 1 -i photo.png -frames:v 3 -c copy lapse.mov")
        fill = "redact box=0,0,32,32 fill-colour=0xffc85028"
        self.render("photo.png", "filled.png", fill, "-y")
        self.assertLess(mean_error(pixels("filled.png")[:3], [40, 80, 200]), 1)
        self.assertIn("colour profile", run("lapse.mov", "filled.mp4", fill).stderr)
        self.assertLess(mean_error(pixels("filled.mp4", "reverse")[:3], [200, 80, 40]), 2)

    def test_sixteen_bits_and_palettes(self):
        for layout in "rgb48be", "gray16be", "ya8", "pal8", "monob":
            with self.subTest(layout):
                ffmpeg(f"{CLIP} -frames:v 1 -pix_fmt {layout} odd.png")
                self.render("odd.png", "usual.png", SAME, "-y")
                self.assertLess(mean_error(pixels("usual.png"), pixels("odd.png")), 1)

    def test_names_are_not_patterns_or_addresses(self):
        ffmpeg(f"{CLIP} -frames:v 1 named.jpg")
        for name in "100%d.jpg", "concat:a|b.jpg", "[x]*.jpg":
            Path(name).write_bytes(Path("named.jpg").read_bytes())
            self.render(name, "copy.png", SAME, "-y")
            self.assert_looks_alike("named.jpg", "copy.png")


main(modules=["PIL"])
