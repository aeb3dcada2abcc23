"""Times glfx's blurs beside their peers on I420, with their accuracy and peak memory.

The contenders take turns, so that a change in the machine's load falls on all alike.
"""

import argparse
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from chart import Bar, draw_chart

Plane = NDArray[np.float64]

SIZES = {"720p": (1280, 720), "1080p": (1920, 1080), "4K": (3840, 2160)}
SIGMA = 16
STREAK = 64


@dataclass(frozen=True)
class Contender:
    name: str
    kind: str  # "gst" or "ffmpeg" in system memory, or "gl" in GL memory
    filter: str
    # The Gaussian that it is held against, or None for a horizontal streak.
    sigma: float | None = SIGMA


GLFX = Contender("glfxbin, blur radius=32", "gst", 'glfxbin effects="blur radius=32"')
GAUSSIANBLUR = Contender(
    "gaussianblur sigma=16", "gst", "videoconvert ! gaussianblur sigma=16 ! videoconvert"
)
STOCK_GL = "glcolorconvert ! gleffects_blur ! glcolorconvert"
GLEFFECTS = Contender("gleffects_blur (sigma 1.8)", "gst", f"glupload ! {STOCK_GL} ! gldownload", 1.8)
GBLUR = Contender("FFmpeg gblur steps=6", "ffmpeg", "gblur=sigma=16:steps=6")
# frei0r's amount and dblur's radius are those that come closest to the exact blur.
CONTENDERS = [
    GLFX,
    GBLUR,
    Contender("FFmpeg gblur steps=3", "ffmpeg", "gblur=sigma=16:steps=3"),
    Contender("FFmpeg gblur", "ffmpeg", "gblur=sigma=16"),
    Contender("frei0r IIR blur", "gst", "videoconvert ! frei0r-filter-iir-blur amount=0.65 ! videoconvert"),
    GLEFFECTS,
    GAUSSIANBLUR,
    Contender("glfxblur radius=32, GL memory", "gl", "glfxblur radius=32"),
    Contender("gleffects_blur, GL memory", "gl", STOCK_GL, 1.8),
    Contender("glfxbin, motionblur length=64", "gst", 'glfxbin effects="motionblur length=64"', None),
    Contender("FFmpeg dblur", "ffmpeg", "dblur=angle=0:radius=18", None),
]
# How many times as fast as each of these glfx must be, at 1080p.
TARGETS = {GAUSSIANBLUR: 40, GLEFFECTS: 7, GBLUR: 1}


@dataclass(frozen=True)
class Result:
    ms: float
    decibels: float
    mebibytes: float


def make_plane(width: int, height: int, seed: int) -> Plane:
    """Hard-edged patches with detail at every scale, like a photograph."""
    random = np.random.default_rng(seed)
    frequency = np.hypot(np.fft.fftfreq(height)[:, None], np.fft.rfftfreq(width))

    def noise(falloff: float) -> Plane:
        spectrum = np.fft.rfft2(random.normal(size=(height, width)))
        field = np.fft.irfft2(spectrum / np.maximum(frequency, 4 / height) ** falloff)
        return field / field.std()

    return np.clip(np.sign(noise(2)) * 0.5 + noise(1) * 0.25, -1, 1)


def make_frame(width: int, height: int) -> bytes:
    planes = [126 + 80 * make_plane(width, height, 0)]
    planes += [128 + 12 * make_plane(width // 2, height // 2, seed) for seed in (1, 2)]
    return b"".join(plane.round().astype(np.uint8).tobytes() for plane in planes)


def convolve_rows(plane: Plane, kernel: Plane, edge: str) -> Plane:
    reach = len(kernel) // 2
    padded = np.pad(plane, ((0, 0), (reach, reach)), edge)
    return np.array([np.convolve(row, kernel / kernel.sum(), "valid") for row in padded])


def exact_blur(luma: Plane, sigma: float | None) -> Plane:
    if sigma is None:
        return convolve_rows(luma, np.convolve(np.ones(STREAK), [1, 1]), "edge")
    reach = int(4 * sigma)
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    return convolve_rows(convolve_rows(luma, kernel, "symmetric").T, kernel, "symmetric").T


def read_luma(path: Path, width: int, height: int) -> Plane:
    return np.fromfile(path, np.uint8, width * height).reshape(height, width).astype(np.float64)


class Runner:
    """A running glfx-contender."""

    def __init__(self, program: Path, contender: Contender, size: tuple[int, int], folder: Path):
        command = [program, contender.kind, contender.filter, *map(str, size)]
        self.name = contender.name
        self.process = subprocess.Popen(
            command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self.renderer = self.read_line()
        self.ms = 0.0

    def read_line(self) -> str:
        assert self.process.stdout
        return self.process.stdout.readline().strip() or sys.exit(f"{self.name} failed")

    def run_round(self) -> None:
        print(file=self.process.stdin, flush=True)
        self.ms = float(self.read_line())

    def finish(self) -> float:
        """Has it write its result, and returns its peak resident MiB."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        self.process.communicate()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024


def race(program: Path, size: tuple[int, int], rounds: int) -> tuple[str, dict[Contender, Result]]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "in.yuv").write_bytes(make_frame(*size))
        luma = read_luma(folder / "in.yuv", *size)
        exact = {sigma: exact_blur(luma, sigma) for sigma in {c.sigma for c in CONTENDERS}}

        runners = {c: Runner(program, c, size, folder) for c in CONTENDERS}
        for _ in range(rounds):
            for runner in runners.values():
                runner.run_round()

        results = {}
        for contender, runner in runners.items():
            mebibytes = runner.finish()
            error = read_luma(folder / "out.yuv", *size) - exact[contender.sigma]
            results[contender] = Result(runner.ms, 10 * np.log10(255**2 / np.mean(error**2)), mebibytes)
        return runners[GLFX].renderer, results


def report_targets(results: dict[Contender, Result]) -> bool:
    speedups = {peer: results[peer].ms / results[GLFX].ms for peer in TARGETS}
    for peer, speedup in speedups.items():
        verdict = "" if speedup >= TARGETS[peer] else "  MISSED"
        print(f"glfx is {speedup:.2f} times as fast as {peer.name}; at least {TARGETS[peer]}{verdict}")
    return all(speedup >= TARGETS[peer] for peer, speedup in speedups.items())


def main() -> bool:
    parser = argparse.ArgumentParser(prog="./dev race", description=__doc__)
    parser.add_argument("program", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--size", choices=SIZES, action="append", help="all three by default")
    parser.add_argument("--rounds", type=int, default=7, help="turns that each contender takes")
    parser.add_argument("--chart", type=Path, help="where to write an SVG of the 1080p times")
    options = parser.parse_args()

    within = True
    for size in options.size or SIZES:
        renderer, results = race(options.program.resolve(), SIZES[size], options.rounds)
        print(f"\n{size} I420 on {renderer}")
        for contender, result in results.items():
            print(f"{contender.name:32}{result.ms:9.1f} ms{result.decibels:7.1f} dB{result.mebibytes:6.0f} MiB")
        if size == "1080p":
            within = report_targets(results)
            if options.chart:
                bars = [
                    Bar(c.name, result.ms, f"{result.ms:.1f} ms, {result.decibels:.0f} dB", c is GLFX)
                    for c, result in results.items()
                    if c.kind != "gl" and c.sigma
                ]
                title = f"Gaussian blur of 1080p I420 in system memory, on {renderer.split(' (')[0]}"
                options.chart.write_text(draw_chart(title, bars))
    return within


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
