"""Runs contenders on one I420 frame. They take turns, so that a change in load falls on all alike."""

import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Plane = NDArray[np.float64]


@dataclass(frozen=True)
class Contender:
    kind: str  # "gst" or "ffmpeg"
    filter: str
    format: str = "I420"  # for "gst" alone


def glfx(effects: str, pixels: str = "I420") -> Contender:
    return Contender("gst", f'glfxbin effects="{effects}"', pixels)


def ffmpeg(filters: str) -> Contender:
    return Contender("ffmpeg", filters)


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


class Runner:
    """A running glfx-contender."""

    def __init__(self, program: Path, contender: Contender, size: tuple[int, int], folder: Path):
        command = [program, contender.kind, contender.filter, *map(str, size), contender.format]
        self.name = contender.filter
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


def take_turns(program: Path, contenders: Iterable[Contender], size: tuple[int, int], folder: Path,
               rounds: int) -> dict[Contender, Runner]:
    """The caller finishes each runner."""
    (folder / "in.yuv").write_bytes(make_frame(*size))
    runners = {contender: Runner(program, contender, size, folder) for contender in dict.fromkeys(contenders)}
    for _ in range(rounds):
        for runner in runners.values():
            runner.run_round()
    return runners
