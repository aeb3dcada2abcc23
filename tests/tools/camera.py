"""Virtual cameras: on a PipeWire of the test's own, and on the mock devices of tests/camera."""

import contextlib
import os
import shlex
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

from support import H264, RenderCase, ffmpeg, has_element, main

CAMERA, LOOPBACK = "/dev/zero", "/dev/full"
# Orange on the left, white on the right. The effect fills the top half with blue.
SCENE = "-f lavfi -i color=0xe08020:size={}:rate=30,format=rgb24,drawbox=x=iw/2:c=white:t=fill"
EFFECT = "redact box=0,0,100%,50% fill-colour=#2040c0"
BLUE, ORANGE, WHITE = (32, 64, 192), (224, 128, 32), (255, 255, 255)
ENCODINGS = {"MJPG": "-pix_fmt yuvj422p -c:v mjpeg -q:v 2", "YUYV": "-pix_fmt yuyv422", "NV12": "-pix_fmt nv12"}


def read_colour(frame, width, x, y):
    """As a browser reads a camera: YUY2 by BT.601, in limited range."""
    luma, blue, _, red = frame[2 * (y * width + x // 2 * 2):][:4]
    luma, blue, red = (luma - 16) / 219, (blue - 128) / 224, (red - 128) / 224
    return [255 * n for n in (luma + 1.402 * red, luma - 0.344 * blue - 0.714 * red, luma + 1.772 * blue)]


class Case(RenderCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.environment = os.environ | {"XDG_RUNTIME_DIR": str(self.folder), "MOCK_FOLDER": str(self.folder)}
        for name in "PIPEWIRE_REMOTE", "PIPEWIRE_RUNTIME_DIR":
            self.environment.pop(name, None)

    def plug_in(self, modes):
        self.environment |= {"LD_PRELOAD": os.environ["GLFX_MOCK_CAMERAS"], "MOCK_MODES": modes}
        for name, width, height, _ in zip(*[iter(modes.split())] * 4):
            ffmpeg(f"{SCENE.format(f'{width}x{height}')} -frames:v 1 {ENCODINGS[name]} -f rawvideo "
                   f"{self.folder}/{name}-{width}x{height}-0")

    def wait_for(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)

    def start(self, *command, **options):
        process = self.enterContext(subprocess.Popen(command, env=self.environment, **options))
        self.addCleanup(process.kill)
        return process

    @contextlib.contextmanager
    def serving(self, *arguments):
        process = self.start("glfx-render", *arguments, stderr=subprocess.PIPE, text=True)
        self.assertIn("is ready", process.stderr.readline())
        yield process
        process.send_signal(signal.SIGINT)
        self.assertEqual((process.wait(30), process.stderr.read()), (-signal.SIGINT, ""))

    def assert_treated(self, data, width, height, least):
        size = 2 * width * height
        self.assertGreaterEqual(len(data) // size, least)
        for start in range(0, len(data) - size + 1, size):
            for x, y, colour in (1, 1, BLUE), (3, 1, BLUE), (1, 3, ORANGE), (3, 3, WHITE):
                seen = read_colour(data[start:start + size], width, x * width // 4, y * height // 4)
                self.assertLess(max(abs(a - b) for a, b in zip(seen, colour)), 4, (start // size, seen, colour))


class Loopback(Case):
    def take_frames(self, count, width, height, *arguments):
        out = self.folder / "out"
        out.write_bytes(b"")
        with self.serving(*arguments, LOOPBACK, EFFECT):
            self.wait_for(lambda: out.stat().st_size >= count * 2 * width * height)
        self.assertIn(f"offer YUYV {height}", (self.folder / "log").read_text())
        self.assert_treated(out.read_bytes(), width, height, count)

    def test_the_best_mode_is_taken_and_its_colours_come_out_right(self):
        webcam = "YUYV 640 480 30 YUYV 1280 720 10 MJPG 1920 1080 30 MJPG 1280 720 30 MJPG 640 480 30"
        for modes, options, best in ((webcam, [], "MJPG 1280 720"), (webcam, ["--size=640x480"], "YUYV 640 480"),
                                     ("NV12 1280 720 30 MJPG 1280 720 30", [], "NV12 1280 720"),
                                     ("MJPG 3840 2160 30 MJPG 1920 1080 30", [], "MJPG 1920 1080")):
            with self.subTest(best):
                name, width, height = best.split()
                self.plug_in(modes)
                (self.folder / "log").write_text("")
                self.take_frames(3, int(width), int(height), *options, CAMERA)
                self.assertIn(f"mode {name} {height}", (self.folder / "log").read_text())

    def test_a_file_loops_and_a_picture_stays(self):
        self.plug_in("")
        ffmpeg(f"{SCENE.format('320x180')} -frames:v 4 -vf scale=out_color_matrix=bt709,format=yuv420p "
               f"-colorspace bt709 {H264} short.mp4 -frames:v 1 -vf scale=161:90 odd.png")
        self.take_frames(12, 320, 180, "short.mp4")
        self.take_frames(3, 162, 90, "odd.png")

    def test_a_layer_loops_beside_a_camera(self):
        self.plug_in("YUYV 64 48 30")
        ffmpeg("-f lavfi -i color=black:size=64x48:rate=10:duration=0.4 "
               f"-vf \"negate=enable='gte(n,2)'\" {H264} blink.mp4")
        out, size = self.folder / "out", 2 * 64 * 48
        out.write_bytes(b"")

        def count_blinks():
            lights = [luma > 128 for luma in out.read_bytes()[::size]]
            return sum(before and not after for before, after in zip(lights, lights[1:]))

        with self.serving("--layer=b=blink.mp4", CAMERA, LOOPBACK, "maskmix second=@b"):
            self.wait_for(lambda: count_blinks() >= 3)

    def test_refusals(self):
        self.plug_in("YUYV 640 480 30 MJPG 1280 720 30")
        for cause, *arguments in (("modprobe v4l2loopback video_nr=987 exclusive_caps=1", CAMERA, "/dev/video987"),
                                  ("no virtual camera", CAMERA, CAMERA), ("only to --preview", CAMERA, "out.mp4"),
                                  ("PipeWire is not running", CAMERA, "pipewire:glfx"),
                                  ("640x480, 1280x720, but not 800x600", "--size=800x600", CAMERA, LOOPBACK),
                                  ("WIDTHxHEIGHT", "--size=720p", CAMERA, LOOPBACK),
                                  ("not encoded", "--crf=3", CAMERA, LOOPBACK),
                                  ("need a file for IN", "--duration=1", CAMERA, LOOPBACK),
                                  ("needs a file", "--review=p.html", CAMERA, LOOPBACK)):
            self.refuse(cause, *arguments, "blur", env=self.environment)
        for effects in "redact roi=faces", "blur roi=*", "blur roi=face detect=false", "fit zoom=2 centre-on=faces":
            self.refuse("nothing looks for", CAMERA, LOOPBACK, effects, env=self.environment)
        self.refuse("off the frame", CAMERA, LOOPBACK, "redact box=5000,0,9,9", env=self.environment)
        self.assertFalse((self.folder / "out").exists())


class PipeWire(Case):
    def setUp(self):
        super().setUp()
        if not all(map(shutil.which, ("pipewire", "wireplumber", "dbus-daemon"))) or not has_element("pipewiresrc"):
            self.skipTest("needs pipewire, wireplumber, dbus-daemon and pipewiresrc")
        bus = f"unix:path={self.folder}/bus"
        self.environment |= {"DBUS_SESSION_BUS_ADDRESS": bus, "DBUS_SYSTEM_BUS_ADDRESS": bus,
                             "XDG_CONFIG_HOME": str(self.folder), "XDG_STATE_HOME": str(self.folder)}
        self.start("dbus-daemon", "--session", f"--address={bus}", stderr=subprocess.DEVNULL)
        self.wait_for((self.folder / "bus").exists)
        self.daemon = self.start("pipewire", stderr=subprocess.DEVNULL)
        self.wait_for((self.folder / "pipewire-0").exists)
        self.start("wireplumber", stderr=subprocess.DEVNULL)
        self.wait_for(lambda: b"WirePlumber [export]" in self.dump())

    def dump(self):
        return subprocess.run("pw-dump", env=self.environment, capture_output=True, timeout=30).stdout

    def read(self, count):
        return subprocess.run(["gst-launch-1.0", "-q", *shlex.split(
            f"pipewiresrc target-object=my-camera num-buffers={count} ! video/x-raw ! fdsink sync=false")],
            env=self.environment, capture_output=True, timeout=60, check=True).stdout

    def test_two_readers_in_turn_and_the_camera_is_closed_between(self):
        def is_open():
            with contextlib.suppress(FileNotFoundError):
                return any(os.readlink(link) == CAMERA for link in Path(f"/proc/{process.pid}/fd").iterdir())
            return True

        self.plug_in("MJPG 640 360 30")
        with self.serving(CAMERA, "pipewire:my-camera", EFFECT) as process:
            self.assertIn(b'"media.role": "Camera"', self.dump())
            for _ in range(2):
                self.wait_for(lambda: not is_open())
                self.assert_treated(self.read(10), 640, 360, 10)

    def test_a_file_and_the_end_of_pipewire(self):
        ffmpeg(f"{SCENE.format('320x180')} -frames:v 4 -pix_fmt yuv420p {H264} short.mp4")
        process = self.start("glfx-render", "short.mp4", "pipewire:my-camera", EFFECT, stderr=subprocess.PIPE)
        process.stderr.readline()
        self.assert_treated(self.read(12), 320, 180, 12)
        self.daemon.terminate()
        self.assertEqual((process.wait(30), b"PipeWire has dropped" in process.stderr.read()), (1, True))


main(["v4l2src", "jpegdec"])
