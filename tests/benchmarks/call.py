"""Measures glfx-render as a camera for calls: from a mock 720p camera to a mock v4l2loopback device.

Usage: call.py MOCK_LIBRARY [EFFECTS]. It fails if a format misses a limit. The time inside is right only if EFFECTS
keep the grey of the top left corner.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PORTRAIT = Path(__file__).parents[2] / "docs/pictures/sources/astronaut.jpg"
FORMATS = {"MJPG": "-pix_fmt yuvj422p -c:v mjpeg -q:v 3", "NV12": "-pix_fmt nv12 -c:v rawvideo",
           "YUYV": "-pix_fmt yuyv422 -c:v rawvideo"}
N_FRAMES, WARM_UP, SECONDS = 12, 4, 15
LEAST_RATE, MOST_CORES, MOST_MS = 29.5, 1, 50


def write_frames(folder, name):
    """A person who sways, with a camera's noise. The grey of the top left corner tells the frames apart."""
    for number in range(N_FRAMES):
        grey = f"0x{20 * number:02x}{20 * number:02x}{20 * number:02x}"
        subprocess.run(["ffmpeg", "-v", "error", "-i", PORTRAIT, "-vf",
                        f"scale=-2:720,pad=1280:720:{280 + 3 * abs(number - 6)}:0:gray,noise=alls=6:all_seed={number},"
                        f"drawbox=0:0:160:160:{grey}:fill", *FORMATS[name].split(), "-f", "rawvideo",
                        folder / f"{name}-1280x720-{number}"], check=True)


def get_cpu_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def measure(folder, name, library, effects):
    """Frames a second, cores, and the ms that each frame has spent inside."""
    environment = os.environ | {"LD_PRELOAD": library, "MOCK_FOLDER": str(folder), "MOCK_QUICK": "1",
                                "MOCK_MODES": f"{name} 1280 720 30"}
    with subprocess.Popen(["glfx-render", "/dev/zero", "/dev/full", effects], env=environment,
                          stderr=subprocess.PIPE, text=True) as process:
        time.sleep(WARM_UP)
        if process.poll() is not None:
            sys.exit(process.stderr.read())
        start, cpu = time.monotonic(), get_cpu_seconds(process)
        time.sleep(SECONDS)
        cores = (get_cpu_seconds(process) - cpu) / SECONDS
        process.kill()

    log = [(float(when), event, int(number))
           for when, event, _, number in map(str.split, (folder / "log").read_text().splitlines())]
    greys = sorted(number for when, event, number in log if event == "out")
    came, delays = {}, []
    for when, event, number in log:
        if event == "in":
            came[number] = when
        elif event == "out" and start <= when < start + SECONDS:
            source = round((N_FRAMES - 1) * (number - greys[0]) / max(greys[-1] - greys[0], 1))
            delays.append(1000 * (when - came[source]))
    return len(delays) / SECONDS, cores, delays


def main(library, effects="background"):
    print(f"{effects}\n\n| Camera | Frames a second | Cores | Median ms inside | 99th percentile |")
    print("|---|--:|--:|--:|--:|")
    passes = True
    for name in FORMATS:
        with tempfile.TemporaryDirectory() as folder:
            write_frames(Path(folder), name)
            rate, cores, delays = measure(Path(folder), name, library, effects)
        slowest = statistics.quantiles(delays, n=100)[-1]
        print(f"| {name} | {rate:.1f} | {cores:.2f} | {statistics.median(delays):.0f} | {slowest:.0f} |")
        passes &= rate >= LEAST_RATE and cores < MOST_CORES and slowest < MOST_MS
    sys.exit(not passes)


main(*sys.argv[1:])
