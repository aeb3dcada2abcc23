"""Runs each command in README.md and docs/, and sees that it has changed the picture.

The cookbook's have a test of their own, which looks closer.
"""

import re
import shlex
import shutil
import subprocess
import unittest
from pathlib import Path

from support import PORTRAIT, SOURCE_DIR, can_see, ffmpeg, has_element, main

SOURCES = SOURCE_DIR / "docs/pictures/sources"
FILE = "filesrc location=in.mp4 ! decodebin"
WINDOW = "videoconvert ! x264enc speed-preset=ultrafast pass=quant quantizer=10 ! mp4mux ! filesink location=out.mp4"

# What stands in for devices, for sources that never end, and for what is too large or too brief for the test's clip.
STAND_INS = {
    r"v4l2src|videotestsrc(?= !)": FILE,
    r"videotestsrc pattern": "videotestsrc num-buffers=30 pattern",
    r"(autovideo|glimage)sink": WINDOW,
    r"file:///path/clip.mp4": f"file://$PWD/in.mp4 audio-sink=fakesink video-sink='{WINDOW}'",
    # Xvfb would reset as its client leaves, and signal xvfb-run while that cleans up.
    r"glfx-render --preview /dev/video0 (.*)":
        r"xvfb-run -a -s '-screen 0 1280x1024x24 -noreset' timeout 3 glfx-render -p in.mp4 \1; (($? == 124))",
    r"/dev/video0 (pipewire:glfx|/dev/video10)": "in.mp4 out.mp4",
    r"gstreamer-glfx-1.0\)":
        f"gstreamer-1.0) -I{SOURCE_DIR} -L$GST_PLUGIN_PATH -lgstglfx-1.0 -Wl,-rpath,$GST_PLUGIN_PATH",
    r"GST_PLUGIN_PATH=\.": "GST_REGISTRY=.registry GST_PLUGIN_PATH=.:$GST_PLUGIN_PATH",
    r"in.mp4 out.mp4 tonemap": "hdr.mp4 out.mp4 tonemap",
    r"duration=0.5": "duration=5",
    r"width=1920 height=1080": "width=320 height=180",
    r"width=1080 height=1920": "width=180 height=320",
}

# These build, install or measure. .ci/run builds and installs, and ./dev is asked whether it knows the rest.
DEVELOPING = r"(sudo )?(\./dev|meson|apt-get) "
# Pages also show parts of a command, which these complete.
PARTS = {
    r"glfxbin ": f"gst-launch-1.0 {FILE} ! {{}} ! {WINDOW}",
    r"glfx\w+ ": f"gst-launch-1.0 {FILE} ! glupload ! {{}} ! gldownload ! {WINDOW}",
}
# Blocks that are no commands.
PROSE = r"gst/$|start,end,|coverage = "

FILES = {
    "Kaleidoscope.fs": '/*{"INPUTS": [{"NAME": "inputImage", "TYPE": "image"}, {"NAME": "sides", "TYPE": "float"}]}*/'
                       "void main () { gl_FragColor = IMG_NORM_PIXEL (inputImage, isf_FragNormCoord * sides / 16.); }",
    "cube.glsl": "vec4 transition (vec2 p) { return mix (getFromColor (p), getToColor (p), progress); }",
}


def setUpModule():
    for folder in SOURCES, SOURCE_DIR / "shaders/examples":
        shutil.copytree(folder, ".", dirs_exist_ok=True)
    face = PORTRAIT if PORTRAIT.exists() else SOURCES / "astronaut.jpg"
    ffmpeg(f"-loop 1 -r 1 -t 16 -i {face} -vf scale=640:480,\"drawbox=500:0:140:140:green:fill:enable='mod(n,2)'\" "
           "-pix_fmt yuv420p -preset ultrafast in.mp4")
    ffmpeg("-f lavfi -i testsrc2=size=160x120:rate=1:duration=16 mask.mp4 -frames:v 1 logo.png")
    ffmpeg("-i in.mp4 -c copy in.mov -c copy phone.mp4 -c copy slides.mp4 -c copy talk.mp4")
    ffmpeg("-i in.mp4 -c copy -color_primaries bt2020 -color_trc arib-std-b67 -colorspace bt2020nc hdr.mp4")
    ffmpeg("-i in.mp4 -vf scale=240:180,pad=640:480:300:300:gray -preset ultrafast street.mp4")
    ffmpeg("-f lavfi -i color=white:640x480:rate=1:duration=16 -vf \"drawtext=font=DejaVu Sans:fontsize=14:x=402:y=310:"
           "text=Jane Doe jane@example.com\" -preset ultrafast screen.mp4")
    shutil.copy("mask.mp4", "camera.mp4")
    shutil.copy("coffee.jpg", "beach.jpg")
    for name, text in FILES.items():
        Path(name).write_text(text)
    Path("boxes.csv").write_text(next(text for page, text in blocks() if text.startswith("start,end")))
    Path("fade.glsl").write_text(fenced("shaders.md", "glsl"))
    shutil.copy(SOURCE_DIR / "tests/examples/sway/sway.c", ".")


def fenced(page, language):
    return re.search(rf"^```{language}\n(.*?)^```", (SOURCE_DIR / "docs" / page).read_text(), re.M | re.S)[1]


def blocks():
    """The page and the text of each indented block, and of each fenced one that is shell or has no language."""
    for page in SOURCE_DIR / "README.md", *sorted(SOURCE_DIR.glob("docs/*.md")):
        for match in re.finditer(r"^```(\w*)\n(.*?)^```|(?<=\n\n)((?:    [^\n]*\n)+)", page.read_text(), re.M | re.S):
            if match[3] or (match[1] in ("", "sh") and page.name != "cookbook.md"):
                yield page.name, re.sub(r"^    ", "", match[3], flags=re.M) if match[3] else match[2]


def commands():
    for page, text in blocks():
        if not re.match(PROSE, text, re.M):
            for line in text.replace("\\\n", "").splitlines():
                yield page, line


def complete(line):
    if re.match(r"glfx-render |gst-\w+-1.0 |cc |GST_", line):
        return line
    for start, whole in PARTS.items():
        if re.match(start, line):
            return whole.format(line)
    return f"glfx-render --layer b=mask.mp4 in.mp4 out.mp4 {shlex.quote(line)}"


def thumbnails(path):
    greys = ffmpeg(f"-i {path} -vf fps=1,scale=160:120 -pix_fmt rgb24 -f rawvideo -")
    return [greys[i : i + 160 * 120 * 3] for i in range(0, len(greys), 160 * 120 * 3)]


class Commands(unittest.TestCase):
    def check_picture(self, path, originals):
        frames = thumbnails(path)
        is_changed = any(sum(abs(a - b) > 6 for a, b in zip(made, given)) > 100
                         for made, given in zip(frames, originals))
        self.assertTrue(is_changed, "the picture is untouched")
        self.assertTrue(any(max(frame) > 64 for frame in frames), "the picture is black")

    def test_commands(self):
        lines = [(page, line) for page, line in commands() if not re.match(DEVELOPING, line)]
        self.assertGreater(len(lines), 50)
        usual = thumbnails("in.mp4")
        for page, line in lines:
            with self.subTest(f"{page}: {line}"):
                if re.search("=face|person|background(?! subject)", line) and not can_see():
                    self.skipTest("no glfxvision, models or portrait")
                if "screen.mp4" in line and not has_element("glfxtext"):
                    self.skipTest("no glfxtext")
                line = complete(line)
                for pattern, stand_in in STAND_INS.items():
                    line = re.sub(pattern, stand_in, line)

                before = set(Path().rglob("*"))
                result = subprocess.run(["bash", "-c", line], capture_output=True, text=True, timeout=120)
                made = [path for path in set(Path().rglob("*")) - before if path.is_file()]
                try:
                    self.assertEqual(result.returncode, 0, result.stderr)
                    self.assertNotIn("WARNING", result.stdout + result.stderr)
                    self.assertTrue(made or result.stdout or "xvfb" in line, "nothing came of it")
                    for path in made:
                        # The copy that a review page plays is untreated.
                        if path.suffix == ".mp4" and not path.stem.endswith("-copy"):
                            other = re.search(r"(street|screen)\.mp4", line)
                            originals = thumbnails(other[0]) if other else usual
                            self.check_picture(path, originals[12 if "--start 0:12" in line else 0:])
                finally:
                    for path in made:
                        if path.suffix != ".so":
                            path.unlink()

    def test_dev_knows_its_commands(self):
        for page, line in commands():
            if line.startswith("./dev "):
                words = re.sub(r"\[(\w+)[^]]*\]", r"\1", line.removeprefix("./dev "))
                script = (f"source {SOURCE_DIR}/dev; for name in $(compgen -A function); do "
                          f"[[ $name =~ ^(main|usage)$ ]] || eval \"$name() {{ echo $name; }}\"; done; main {words}")
                with self.subTest(f"{page}: {line}"):
                    self.assertRegex(subprocess.check_output(["bash", "-c", script], text=True), r"\A\w+\n\Z")


main(["x264enc", "avdec_h264"])
