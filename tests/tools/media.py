"""glfx-render on kinds of file that are easy to get wrong."""

import math
import struct
import subprocess
from pathlib import Path

from support import (CLIP, COUNTER, H264, SOUND, RenderCase, counts, ffmpeg, hashes,
                     lag_of_sound, main, mean_error, pixels, probe, sound, sweep, times)

SAME = "grade"


def with_edits(mp4, *parts):
    """Gives each track an edit list of (start, length) in seconds. "moov" must come last."""
    def rebuild(data, rate=None):
        boxes = []
        while data:
            size, kind = struct.unpack(">I4s", data[:8])
            body, data = data[8:size], data[size:]
            if kind == b"trak":
                (rate,) = struct.unpack_from(">I", body, body.index(b"mdhd") + 16)
            if kind in (b"moov", b"trak", b"edts"):
                body = rebuild(body, rate)
            if kind == b"elst":
                (offset,) = struct.unpack_from(">i", body, 12)
                body = struct.pack(">II", 0, len(parts)) + b"".join(
                    struct.pack(">III", round(length * 1000), offset + round(start * rate), 1 << 16)
                    for start, length in parts)
            boxes.append(struct.pack(">I4s", len(body) + 8, kind) + body)
        return b"".join(boxes)

    return rebuild(mp4)


def to_hdr(colour, transfer):
    """Eight bits of BT.709 to sixteen of BT.2100, with white at 203 nits as in BT.2408."""
    def dot(weights, values):
        return sum(weight * value for weight, value in zip(weights, values))

    rows = (0.6274, 0.3293, 0.0433), (0.0691, 0.9195, 0.0114), (0.0164, 0.088, 0.8956)
    nits = [203 * dot(row, [(code / 255) ** 2.4 for code in colour]) for row in rows]
    if transfer == "smpte2084":
        powers = [(n / 10000) ** (2610 / 16384) for n in nits]
        values = [((3424 + 77216 * p) / (4096 + 76544 * p)) ** (2523 / 32) for p in powers]
    else:
        gain = max(dot((0.2627, 0.678, 0.0593), nits) / 1000, 1e-9) ** (-1 / 6)
        values = [math.sqrt(3 * e) if e <= 1 / 12 else 0.17883277 * math.log(12 * e - 0.28466892) + 0.55991073
                  for e in (n / 1000 * gain for n in nits)]
    return [round(value * 65535) for value in values]


class Sound(RenderCase):
    def test_stays_with_the_picture(self):
        kinds = {
            "aac.mp4": "-bf 2", "pcm.mov": "-c:a pcm_s16le", "slow.mkv": "-c:a flac -ar 8000",
            "mpeg4.avi": "-c:v mpeg4 -q:v 2 -bf 2 -c:a pcm_s16le", "mp3.mkv": "-c:a libmp3lame",
            "opus.webm": "-c:v libvpx -b:v 1M", "aac.ts": "-c:v libx264 -g 12 -c:a aac",
            "ac3.m2ts": "-c:v libx264 -c:a ac3", "mpeg2.mpg": "-q:v 2 -bf 2", "vorbis.ogv": "-q:v 10 -b:v 1M",
            "vp8.ogv": "-c:v libvpx -b:v 1M",
            "aac.flv": "-c:v libx264 -g 12 -c:a aac", "open.ts": "-q:v 2 -bf 2", "wmv2.wmv": "-c:v wmv2 -q:v 2",
        }
        for source, settings in kinds.items():
            ffmpeg(f"{COUNTER} {settings} {source}")
            for output in f"{source}.mp4", f"{source}.mkv":
                with self.subTest(output):
                    self.render(source, output, SAME)
                    self.assertEqual(counts(output), list(range(75)))
                    self.assertAlmostEqual(lag_of_sound(output), 0, delta=0.025)
            with self.subTest(source, start=True):
                begin = times(probe(f"{source}.mkv")["streams"][0])[36]
                self.render(source, "span.mkv", SAME, "-y", f"--start={begin - 0.01}")
                self.assertEqual(counts("span.mkv"), list(range(36, 75)))
                self.assertAlmostEqual(lag_of_sound("span.mkv"), 0, delta=0.025)

    def test_stays_with_the_picture_where_avi_lacks_frames(self):
        for frames_between in 0, 2:
            ffmpeg(f"{COUNTER} -vf \"select='not(between(n,10,19))'\" -fps_mode passthrough "
                   f"-c:v mpeg4 -q:v 2 -bf {frames_between} -c:a pcm_s16le gaps.avi")
            self.render("gaps.avi", "gaps.mkv", SAME, "-y")
            self.assertEqual(counts("gaps.mkv"), [*range(10), *range(20, 75)])
            self.assertAlmostEqual(lag_of_sound("gaps.mkv"), 0, delta=0.025)

    def test_wide_pcm(self):
        for codec in "pcm_f32le", "pcm_f32be", "pcm_f64le", "pcm_s32le":
            ffmpeg(f"{CLIP} {SOUND} {H264} -c:a {codec} wide.mov")
            for (output,) in sweep(("wide.mp4", "wide.mkv", "wide-out.mov")):
                with self.subTest(codec=codec, output=output):
                    self.render("wide.mov", output, SAME, "-y")
                    self.assertLess(mean_error(sound(output)[800:7000], sound("wide.mov")[800:7000]), 0.01)

    def test_blu_ray_ac3_is_copied(self):
        ffmpeg(f"{CLIP} {SOUND} {H264} -c:a ac3 disc.m2ts")
        _, audio = self.render("disc.m2ts", "disc.mkv", SAME)
        self.assertEqual(audio["codec_name"], "ac3")
        self.assertEqual(hashes(audio), hashes(probe("disc.m2ts")["streams"][1]))

    def test_one_track_is_the_default(self):
        for source in "tracks.mkv", "tracks.mp4":
            ffmpeg(f"{CLIP} {SOUND} -map 0 -map 1 -map 1 -map 1 {H264} -c:a aac -disposition:a:0 0 "
                   f"-disposition:a:1 default -disposition:a:2 0 {source}")
            for output in f"{source}.mkv", f"{source}.mp4", f"{source}.webm":
                with self.subTest(output):
                    tracks = self.render(source, output, SAME)[1:]
                    self.assertEqual([t["disposition"]["default"] for t in tracks], [0, 1, 0])


class Picture(RenderCase):
    def test_full_range_without_other_tags(self):
        ramp = "-f lavfi -i nullsrc=size=256x64:duration=0.2,format=gray,geq=X"
        for source, codec in (("h264.mp4", "libx264"), ("h264.mkv", "libx264"), ("hevc.mp4", "libx265"),
                              ("vp9.webm", "libvpx-vp9"), ("vp9.mp4", "libvpx-vp9")):
            ffmpeg(f"{ramp} -vf scale=out_range=pc,format=yuv420p -color_range pc -c:v {codec} -crf 4 "
                   f"-x265-params log-level=0 {source}")
            for (output,) in sweep((f"{source}.mp4", f"{source}.webm", f"{source}.png")):
                with self.subTest(output):
                    self.render(source, output, SAME)
                    self.assertLess(mean_error(pixels(output, pixel_format="gray"), list(range(256)) * 64), 1)

    def test_edit_list_that_cuts_out_the_middle(self):
        ffmpeg(f"{COUNTER} -bf 2 -g 20 whole.mp4")
        Path("edited.mp4").write_bytes(with_edits(Path("whole.mp4").read_bytes(), (0, 0.6), (1.4, 1.6)))
        for output in "joined.mp4", "joined.mkv":
            with self.subTest(output):
                video, _ = self.render("edited.mp4", output, SAME)
                self.assertEqual(counts(output), [*range(15), *range(35, 75)])
                self.assertAlmostEqual(lag_of_sound(output), 0, delta=0.025)
                order = [packet["dts"] for packet in video["packets"] if "dts" in packet]
                self.assertEqual(order, sorted(set(order)))

    def test_hdr10_keeps_its_display(self):
        ffmpeg(f"{CLIP} -c:v libx265 -pix_fmt yuv420p10le -x265-params 'log-level=0:colorprim=bt2020:"
               "transfer=smpte2084:colormatrix=bt2020nc:max-cll=1000,400:master-display="
               "G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,50)' hdr10.mp4")
        for output in "hdr10.mkv", "hdr10.webm":
            (video,) = self.render("hdr10.mp4", output, SAME)
            (display,) = [data for data in video["side_data_list"] if "max_luminance" in data]
            self.assertEqual((display["max_luminance"], display["min_luminance"]), ("1000/1", "1/200"))
        ffmpeg("-i hdr10.mkv -c copy bare.hevc")
        log = subprocess.run("ffmpeg -i bare.hevc -vf showinfo -f null -".split(), capture_output=True, text=True)
        self.assertRegex(log.stderr, r"r\(0.6800, ?0.3200\) g\(0.2650, ?0.6900\).*max_luminance=1000")
        self.assertIn("MaxCLL=1000, MaxFALL=400", log.stderr)

    def test_a_picture_of_hdr_looks_like_the_scene(self):
        colours = [(0, 0, 0), (40, 40, 40), (190, 190, 190), (190, 60, 50), (70, 160, 90), (60, 80, 180)]
        for transfer in "smpte2084", "arib-std-b67":
            row = b"".join(struct.pack("<3H", *to_hdr(colour, transfer)) * 8 for colour in colours)
            Path("hdr.rgb").write_bytes(row * 16)
            ffmpeg("-f rawvideo -pix_fmt rgb48le -s 48x16 -i hdr.rgb -vf scale=out_color_matrix=bt2020,"
                   f"format=yuv444p10le,setparams=colorspace=bt2020nc:color_primaries=bt2020:color_trc={transfer} "
                   "-c:v libx264 -qp 0 hdr.mkv")
            self.render("hdr.mkv", "hdr.png", SAME, "-y")
            expected = b"".join(bytes(colour) * 8 for colour in colours) * 16
            self.assertLess(mean_error(pixels("hdr.png"), expected), 1.5, transfer)

    def test_titles(self):
        for title in "Two words", 'L\'été, "1" \\ 2', '"quoted"':
            ffmpeg(f"{CLIP} {H264} plain.mp4")
            subprocess.run(["ffmpeg", "-v", "error", "-y", "-i", "plain.mp4", "-metadata", f"title={title}",
                            "titled.mp4"], check=True)
            for output in "title.mkv", "title.webm", "title.mp4":
                self.render("titled.mp4", output, SAME, "-y")
                tags = {key.lower(): text for key, text in probe(output)["format"]["tags"].items()}
                self.assertEqual(tags["title"], title)


class Refusals(RenderCase):
    def test_animations(self):
        ffmpeg(f"{CLIP} -f apng moving.png -c:v libwebp_anim moving.webp")
        for name in "moving.png", "moving.webp":
            self.refuse("animated", name, "out.mp4", SAME)

    def test_pages(self):
        ffmpeg(f"{CLIP} -frames:v 1 -pix_fmt rgb24 page.tif")
        tiff = Path("page.tif").read_bytes()
        (first,) = struct.unpack_from("<I", tiff, 4)
        link = first + 2 + 12 * struct.unpack_from("<H", tiff, first)[0]
        Path("pages.tif").write_bytes(
            tiff[:link] + struct.pack("<I", len(tiff)) + tiff[link + 4:] + tiff[first:link + 4])
        self.refuse("several pages", "pages.tif", "out.png", SAME)
        self.render("page.tif", "page.png", SAME)

    def test_new_pictures_are_read(self):
        ffmpeg(f"{CLIP} -frames:v 1 new.avif -frames:v 1 -pix_fmt rgb24 new.jxl")
        for name in "new.avif", "new.jxl":
            self.render(name, f"{name}.png", SAME)
            self.assertLess(mean_error(pixels(f"{name}.png"), pixels(name)), 8)


main()
