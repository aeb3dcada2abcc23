"""What the tests of the tools share. FFmpeg makes their input and judges their output."""

import importlib.util
import itertools
import json
import os
import random
import shlex
import shutil
import struct
import subprocess
import sys
import tempfile
import unittest
import zlib
from array import array
from pathlib import Path

SOURCE_DIR = Path(os.environ["GLFX_SOURCE_DIR"])
MODELS = Path(os.environ.setdefault("GLFX_MODEL_PATH", str(SOURCE_DIR / "models")))
ANALYSERS = {"bodies", "faces", "follow", "person", "text"}
PORTRAIT = Path(os.environ.get("GLFX_TEST_PORTRAIT", "none"))
YUNET, SELFIE, BODIES = "face_detection_yunet_2023mar.onnx", "selfie_segmentation.onnx", "FastestDet.onnx"
HAS_MODELS = all((MODELS / name).exists() for name in (YUNET, SELFIE, BODIES))
MESON_SKIP = 77

CLIP = "-f lavfi -i testsrc2=size=96x64:rate=10:duration=1"
SOUND = "-f lavfi -i sine=duration=1:sample_rate=48000"
H264 = "-c:v libx264 -preset ultrafast -crf 10"
# Three seconds in which frame N is a grey of 3 N, and a tone begins with frame 40.
COUNTER = ("-f lavfi -i nullsrc=size=96x64:rate=25:duration=3,format=gray,geq=3*N,format=yuv420p "
           "-f lavfi -i \"aevalsrc='0.5*sin(5000*t)*gte(t,1.6)':duration=3:sample_rate=48000\"")
TONE_FRAME = 40


def sweep(*choices):
    """Every combination in the long form of the tests, and else a seeded third of them."""
    cases = list(itertools.product(*choices))
    return cases if "GLFX_TEST_THOROUGH" in os.environ else random.Random(1).sample(cases, -(-len(cases) // 3))


def ffmpeg(arguments):
    command = ["ffmpeg", "-nostdin", "-v", "error", "-y", *shlex.split(arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def probe(path):
    """FFmpeg's view of a file: its "format" and "streams", each stream with its "packets"."""
    command = ["ffprobe", "-v", "error", "-of", "json", "-show_format", "-show_streams",
               "-show_packets", "-show_data_hash", "md5", f"file:{path}"]
    info = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    for stream in info["streams"]:
        stream["packets"] = [p for p in info["packets"] if p["stream_index"] == stream["index"]]
    return info


def pixels(path, filters="null", pixel_format="rgb24"):
    """The bytes of a file's first frame, upright, after FFmpeg's filters."""
    source = shlex.quote(f"file:{path}")
    return ffmpeg(f"-i {source} -frames:v 1 -vf {filters} -pix_fmt {pixel_format} -f rawvideo -")


def times(stream):
    return sorted(float(packet["pts_time"]) for packet in stream["packets"])


def hashes(stream):
    return [packet["data_hash"] for packet in stream["packets"]]


def counts(path):
    """The numbers of the frames of COUNTER that a file shows."""
    greys = ffmpeg(f"-i {path} -fps_mode passthrough -vf scale=2:2 -pix_fmt gray -f rawvideo -")
    return [round(grey / 3) for grey in greys[::4]]


def shown(path):
    """The time of each frame that FFmpeg decodes, as the file counts."""
    lines = ffmpeg(f"-v fatal -copyts -i {path} -map 0:V:0 -fps_mode passthrough -enc_time_base 1/90000 -vf scale=2:2 "
                   "-f framecrc -").splitlines()
    return [int(line.split(b",")[2]) / 90000 for line in lines if not line.startswith(b"#")]


def with_chunk(png, kind, body):
    return png[:33] + struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body)) + png[33:]


def tiff(rgba, width, height, tags, is_big):
    header = struct.pack("<2sHHHQ", b"II", 43, 8, 0, 16 + len(rgba)) if is_big else \
        struct.pack("<2sHI8x", b"II", 42, 16 + len(rgba))
    tags = {256: width, 257: height, 258: 8, 262: 2, 273: 16, 277: 4, 279: len(rgba)} | tags
    entries = b"".join(struct.pack("<HHQQ" if is_big else "<HHII", tag, 3, 1, tags[tag]) for tag in sorted(tags))
    return header + rgba + struct.pack("<Q" if is_big else "<H", len(tags)) + entries + bytes(8)


def sound(path):
    """The samples at 8 kHz, from the file's time 0 on."""
    return array("f", ffmpeg(f"-copyts -i {path} -af aresample=8000:async=1:first_pts=0:min_comp=0.001:"
                             "min_hard_comp=0.005 -ac 1 -f f32le -"))


def lag_of_sound(path):
    """How many seconds after its frame COUNTER's tone begins."""
    onset = next(i for i, sample in enumerate(sound(path)) if abs(sample) > 0.2) / 8000
    return onset - times(probe(path)["streams"][0])[counts(path).index(TONE_FRAME)]


def mean_error(actual, expected):
    return sum(abs(a - e) for a, e in zip(actual, expected, strict=True)) / len(expected)


def run(*arguments, **options):
    return subprocess.run(["glfx-render", *arguments], capture_output=True, text=True, timeout=60,
                          **options)


class RenderCase(unittest.TestCase):
    def render(self, source, output, effects, *options):
        result = run(*options, "--", source, output, effects)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return probe(output)["streams"]

    def refuse(self, cause, *arguments, **options):
        """One line that names the cause, and no file made or changed."""
        def files():
            return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}

        before = files()
        result = run(*arguments, **options)
        self.assertIn(result.returncode, (1, 2), result.stderr)
        self.assertRegex(result.stderr, r"\Aglfx-render: [^\n]+\n\Z")
        self.assertIn(cause, result.stderr)
        self.assertEqual(files(), before)


def has_element(name):
    return subprocess.run(["gst-inspect-1.0", name], capture_output=True).returncode == 0


def can_see():
    return HAS_MODELS and PORTRAIT.exists() and has_element("glfxfaces")


def main(elements=(), modules=()):
    """Runs the tests in an empty folder, as a user with no display and no GL settings would."""
    for name in "DISPLAY", "WAYLAND_DISPLAY", "GST_GL_PLATFORM", "GST_GL_WINDOW":
        os.environ.pop(name, None)
    missing = [tool for tool in ("ffmpeg", "gst-inspect-1.0") if not shutil.which(tool)] or [
        name for name in elements if not has_element(name)
    ]
    missing += [name for name in modules if not importlib.util.find_spec(name)]
    if missing:
        print("Skipped for lack of", *missing)
        sys.exit(MESON_SKIP)

    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        result = unittest.main(exit=False).result
    for _, reason in result.skipped:
        print("Skipped:", reason)
    print(f"Checks: {result.testsRun}, Failures: {len(result.failures)},",
          f"Errors: {len(result.errors)}")
    sys.exit(not result.wasSuccessful())
