"""Times glfx beside its peers and fails if it misses a limit."""

import argparse
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np

from chart import draw_chart
from track import Contender, Plane, ffmpeg, glfx, take_turns

SIZE = (1920, 1080)
RADII = [1, 2, 3, 4, 5, 5.9, 6, 8, 10, 11.9, 12, 15.9, 16, 20, 24, 32, 48, 64, 128, 256]
PLAIN = glfx("blur radius=32")

# Each with the sigma that it is held against, or None for a streak of 64. frei0r's amount and dblur's
# radius are those that come closest to the exact blur.
PEERS: dict[Contender, float | None] = {
    PLAIN: 16,
    ffmpeg("gblur=sigma=16:steps=6"): 16,
    ffmpeg("gblur=sigma=16:steps=3"): 16,
    Contender("gst", "videoconvert ! frei0r-filter-iir-blur amount=0.65 ! videoconvert"): 16,
    Contender("gst", "videoconvert ! gaussianblur sigma=16 ! videoconvert"): 16,
    glfx("blur radius=3.6"): 1.8,
    ffmpeg("gblur=sigma=1.8:steps=3"): 1.8,
    Contender("gst", "glupload ! glcolorconvert ! gleffects_blur ! glcolorconvert ! gldownload"): 1.8,
    glfx("motionblur length=64"): None,
    ffmpeg("dblur=angle=0:radius=18"): None,
}

DBLUR = ffmpeg("dblur=angle=30:radius=18")
GBLUR = ffmpeg("gblur=sigma=16:steps=3")
# An effect, what it is held against, and the limit on their ratio.
PAIRS: list[tuple[str, Contender, float | None]] = [
    *((f"motionblur length=64 angle={angle}", DBLUR, 0.5) for angle in (0, 30, 45, 90)),
    ("radialblur", DBLUR, 0.75),
    ("radialblur centre-x=0 centre-y=0", DBLUR, 0.75),
    ("spinblur", DBLUR, None),
    ("pixelate", ffmpeg("pixelize"), 1),
    ("blur radius=32 mask=mask.png", GBLUR, 0.75),
    ("background subject=mask.png", GBLUR, 0.75),
    ("blur radius=32 region-shape=ellipse region-x=0.25 region-width=0.5 region-invert=true", GBLUR, None),
    ("blur radius=32 linear-light=true", GBLUR, None),
    ("blur radius=4 mask=mask.png", GBLUR, None),
    ("bloom", GBLUR, None),
    ("redact box=100,100,400,200", ffmpeg("drawbox=100:100:400:200:black:fill"), 1.5),
    ("vignette", ffmpeg("vignette"), None),
    ("grade contrast=1.2 saturation=1.2", ffmpeg("eq=contrast=1.2:saturation=1.2"), None),
    ("grade lut=look.cube", ffmpeg("lut3d=look.cube"), None),
    ("key", ffmpeg("chromakey=green,despill"), None),
    ("sharpen", ffmpeg("unsharp=7:7"), 1.25),
    ("grain", ffmpeg("noise=c0s=10:c0f=t"), None),
    ("frameblend", ffmpeg("tmix=frames=8"), None),
    ("fit width=1280", ffmpeg("scale=1280:720:flags=lanczos"), 1.25),
    ("overlay image=mask.png", ffmpeg("null[a];movie=mask.png,scale=480:-1[b];[a][b]overlay=1382:54"), None),
]

GPU_FRAMES = 600
GST_LAUNCH = ("env GST_GL_WINDOW=egl-device gst-launch-1.0 -q filesrc location=in.yuv ! "
              "rawvideoparse width=1920 height=1080 colorimetry=bt709 ! imagefreeze num-buffers=COUNT ! {} ! "
              "video/x-raw,format=I420 ! queue ! filesink location=/dev/null")
VULKAN = ("ffmpeg -v error -init_hw_device vulkan=gpu -filter_hw_device gpu -f rawvideo -s 1920x1080 -i in.yuv "
          "-vf loop=-1:1,hwupload,{},hwdownload,format=yuv420p -frames:v COUNT -f null -")
GPU_PEERS = {
    "blur radius=4": [GST_LAUNCH.format("glupload ! glcolorconvert ! gleffects_blur ! glcolorconvert ! gldownload"),
                      VULKAN.format("gblur_vulkan=sigma=2:size=13")],
    "blur radius=32": [VULKAN.format("gblur_vulkan=sigma=16:size=97")],
}

FILES = {"blur radius=32": "gblur=sigma=16:steps=3", "pixelate": "pixelize", "vignette": "vignette"}


def convolve_rows(plane: Plane, kernel: Plane, edge: str) -> Plane:
    reach = len(kernel) // 2
    padded = np.pad(plane, ((0, 0), (reach, reach)), edge)
    return np.array([np.convolve(row, kernel / kernel.sum(), "valid") for row in padded])


def exact_blur(luma: Plane, sigma: float | None) -> Plane:
    if sigma is None:
        return convolve_rows(luma, np.convolve(np.ones(64), [1, 1]), "edge")
    reach = int(4 * sigma)
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    return convolve_rows(convolve_rows(luma, kernel, "symmetric").T, kernel, "symmetric").T


def read_luma(path: Path, width: int, height: int) -> Plane:
    return np.fromfile(path, np.uint8, width * height).reshape(height, width).astype(np.float64)


def make_files(folder: Path) -> None:
    side = np.linspace(0, 1, 33)
    points = "".join(f"{r * r:f} {g:f} {b ** 0.5:f}\n" for b in side for g in side for r in side)
    (folder / "look.cube").write_text("LUT_3D_SIZE 33\n" + points)
    run("ffmpeg -v error -f lavfi -i nullsrc=size=1920x1080,format=gray,geq=255*gt(hypot(X-960\\\\,Y-900)\\\\,600) "
        "-frames:v 1 mask.png", folder)


def run(command: str, folder: Path) -> float:
    """Returns the seconds that it took."""
    start = time.monotonic()
    subprocess.run(shlex.split(command), cwd=folder, check=True, stdin=subprocess.DEVNULL)
    return time.monotonic() - start


def time_all(options: argparse.Namespace, contenders: list[Contender], folder: Path) -> dict[Contender, float]:
    runners = take_turns(options.program, contenders, options.size, folder, options.rounds)
    for runner in runners.values():
        runner.finish()
    return {contender: runner.ms for contender, runner in runners.items()}


def judge(line: str, ratio: float, limit: float | None) -> bool:
    within = limit is None or ratio <= limit
    print(f"{ratio:6.2f} x  {line}" + (f"; at most {limit}" if limit else "") + ("" if within else "  MISSED"))
    return within


def time_opencv(size: tuple[int, int], radius: float) -> float:
    """Milliseconds for the three planes."""
    planes = [(np.zeros((size[1] // n, size[0] // n), np.uint8), radius / 2 / n) for n in (1, 2, 2)]
    times = []
    for _ in range(15):
        start = time.monotonic()
        for plane, sigma in planes:
            cv2.GaussianBlur(plane, (0, 0), sigma)
        times.append(time.monotonic() - start)
    return 1000 * statistics.median(times)


def race_radii(options: argparse.Namespace, folder: Path) -> bool:
    blurs = {radius: glfx(f"blur radius={radius}") for radius in RADII}
    three, six = GBLUR, ffmpeg("gblur=sigma=16:steps=6")
    ms = time_all(options, [three, six, *blurs.values()], folder)
    if options.chart:
        lines = {"glfx": [ms[blur] for blur in blurs.values()],
                 "FFmpeg, steps=6": [ms[six]] * len(RADII), "FFmpeg, steps=3": [ms[three]] * len(RADII)}
        options.chart.write_text(draw_chart("Gaussian blur of 1080p I420: ms a frame, by radius", RADII, lines))
    within = [judge(f"gblur steps=3: radius {radius}, {ms[blur]:.1f} ms", ms[blur] / ms[three],
                    0.25 if radius >= 16 else 0.5) for radius, blur in blurs.items()]
    within += [judge(f"OpenCV: radius {radius}", ms[blurs[radius]] / time_opencv(options.size, radius), limit)
               for radius, limit in ((4, 1), (8, 0.5), (12, 0.5), (16, 0.5), (32, 0.5))]
    return all(within)


def race_formats(options: argparse.Namespace, folder: Path) -> bool:
    within = []
    for effects in "blur radius=4", "blur radius=32", *(effects for effects, _, _ in PAIRS[3:]):
        formats = [glfx(effects, pixels) for pixels in ("I420", "NV12", "YUY2", "RGBA", "P010_10LE")]
        ms = time_all(options, formats, folder)
        within += [judge(f"{effects} in {other.format}, {ms[other]:.1f} ms, to I420", ms[other] / ms[formats[0]],
                         3.5 if re.fullmatch(r"blur radius=\d+", effects) else None) for other in formats[1:]]
    return all(within)


def race_effects(options: argparse.Namespace, folder: Path) -> bool:
    ms = time_all(options, [each for effects, peer, _ in PAIRS for each in (glfx(effects), peer)], folder)
    return all([judge(f"{effects}, {ms[glfx(effects)]:.1f} ms, to {peer.filter}, {ms[peer]:.1f} ms",
                      ms[glfx(effects)] / ms[peer], limit) for effects, peer, limit in PAIRS])


def race_peers(options: argparse.Namespace, folder: Path) -> bool:
    runners = take_turns(options.program, PEERS, SIZE, folder, options.rounds)
    exact = {sigma: exact_blur(read_luma(folder / "in.yuv", *SIZE), sigma) for sigma in set(PEERS.values())}
    for peer, runner in runners.items():
        mebibytes = runner.finish()
        error = read_luma(folder / "out.yuv", *SIZE) - exact[PEERS[peer]]
        decibels = 10 * np.log10(255**2 / np.mean(error**2))
        print(f"{runner.ms:7.1f} ms{decibels:7.1f} dB{mebibytes:6.0f} MiB  {peer.filter}")
    return True


def race_gpu(options: argparse.Namespace, folder: Path) -> bool:
    """Whole commands, less their start-up, as only those overlap their transfers."""
    runner = take_turns(options.program, [PLAIN], SIZE, folder, 0)[PLAIN]
    runner.run_round()
    runner.finish()
    if re.search("llvmpipe|softpipe|SwiftShader", runner.renderer):
        print(f"Skipped: {runner.renderer} is no GPU")
        return True

    def time_frame(command: str) -> float:
        few, many = (run(command.replace("COUNT", str(count)), folder) for count in (10, 10 + GPU_FRAMES))
        return 1000 * (many - few) / GPU_FRAMES

    print(runner.renderer)
    within = []
    for effects, peers in GPU_PEERS.items():
        ours = time_frame(GST_LAUNCH.format(f'glfxbin effects="{effects}"'))
        for peer in peers:
            try:
                theirs = time_frame(peer)
            except subprocess.CalledProcessError:
                print(f"Skipped, as it does not run here: {peer}")
            else:
                within.append(judge(f"{effects}, {ours:.2f} ms, to {theirs:.2f} ms of {peer}", ours / theirs, 1))
    return all(within)


def race_files(options: argparse.Namespace, folder: Path) -> bool:
    """Both decode five seconds of H.264, and encode it with the same settings."""
    run("ffmpeg -v error -f lavfi -i testsrc2=size=1920x1080:rate=30:duration=5 -preset fast in.mp4", folder)
    for effects, filters in FILES.items():
        commands = (f"glfx-render -y in.mp4 out.mp4 '{effects}'",
                    f"ffmpeg -v error -y -i in.mp4 -vf {filters} -preset fast -crf 18 out.mp4")
        turns = [[run(command, folder) for command in commands] for _ in range(3)]
        ours, theirs = map(statistics.median, zip(*turns))
        judge(f"{effects}, {ours:.1f} s, to {filters}, {theirs:.1f} s", ours / theirs, None)
    return True


RACES = {"radii": race_radii, "effects": race_effects, "formats": race_formats,
         "peers": race_peers, "gpu": race_gpu, "files": race_files}


def main() -> bool:
    parser = argparse.ArgumentParser(prog="./dev race", description=__doc__)
    parser.add_argument("program", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--only", choices=RACES, action="append", help="all by default")
    parser.add_argument("--rounds", type=int, default=7, help="turns that each contender takes")
    parser.add_argument("--size", type=int, nargs=2, default=SIZE, metavar=("WIDTH", "HEIGHT"),
                        help="for radii, effects and formats")
    parser.add_argument("--chart", type=Path, help="where to write an SVG of time against radius")
    options = parser.parse_args()

    within = True
    with tempfile.TemporaryDirectory() as folder:
        make_files(Path(folder))
        for name in options.only or RACES:
            print(f"\n{name.capitalize()}:")
            within &= RACES[name](options, Path(folder))
    return within


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
