"""Times the hiding of faces in 1080p, for some builds of glfx and for deface, taking turns."""

import argparse
import os
import shlex
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

PORTRAIT = Path(__file__).parents[2] / "docs/pictures/sources/astronaut.jpg"
FRAMES = 150
ROUNDS = 3


def make_clip(source: Path | None, clip: Path) -> None:
    """With no source, four people of different sizes drift across the frame."""
    crowd = ("color=gray:size=1920x1080:rate=30[f0];[0]split=4[p0][p1][p2][p3];" + ";".join(
        f"[p{i}]scale={side}:-2[s{i}];[f{i}][s{i}]overlay={x}+40*t:{y}[f{i + 1}]"
        for i, (side, x, y) in enumerate([(900, 0, 180), (480, 900, 0), (240, 1000, 600), (130, 1450, 800)])))
    content = (["-i", f"file:{source}", "-an", "-vf", "scale=1920:1080,setsar=1,setpts=N/30/TB"] if source else
               ["-loop", "1", "-i", str(PORTRAIT), "-filter_complex", crowd, "-map", "[f4]"])
    subprocess.run(["ffmpeg", "-v", "error", *content, "-r", "30", "-frames:v", str(FRAMES), "-pix_fmt", "yuv420p",
                    str(clip)], check=True)


def measure(command: list[str], env: dict[str, str], folder: str) -> float:
    """In milliseconds a frame."""
    start = time.perf_counter()
    subprocess.run(command, env=os.environ | env, cwd=folder, check=True, capture_output=True)
    return 1000 * (time.perf_counter() - start) / FRAMES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", nargs=3, action="append", required=True, metavar=("NAME", "FOLDER", "PRELOAD"))
    parser.add_argument("--deface", required=True)
    parser.add_argument("clip", nargs="?", type=Path)
    arguments = parser.parse_args()

    runs: dict[tuple[str, str], tuple[list[str], dict[str, str]]] = {}
    for name, build, preload in arguments.build:
        env = {"GST_PLUGIN_PATH": f"{build}/gst", "GST_REGISTRY": f"{build}/registry.bin", "LD_PRELOAD": preload}
        subprocess.run(["gst-inspect-1.0", "glfxfaces"], env=os.environ | env, check=True, capture_output=True)
        runs[name, "glfxfaces"] = shlex.split(
            "gst-launch-1.0 filesrc location=in.mp4 ! decodebin ! glfxfaces ! fakesink"), env
        program = next(Path(build).glob("tools/render/glfx-render"), f"{build}/gst/tools/glfx-render")
        runs[name, "whole run"] = [str(program), "-y", "in.mp4", "out.mp4", "redact roi=face"], env
    runs["deface", "whole run"] = [arguments.deface, "in.mp4", "--replacewith", "solid", "-o", "out.mp4"], {}

    with tempfile.TemporaryDirectory() as folder:
        make_clip(arguments.clip, Path(folder, "in.mp4"))
        rounds = [{key: measure(*run, folder) for key, run in runs.items()} for _ in range(ROUNDS)]
    for name, part in runs:
        print(f"{name:16}{part:12}{statistics.median(times[name, part] for times in rounds):7.1f} ms a frame")


if __name__ == "__main__":
    main()
