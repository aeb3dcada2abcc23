"""shaders.py FOLDER OUT: runs each shader of a folder on a moving picture, and makes contact sheets."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PIL import Image, ImageChops, ImageDraw, ImageStat

SIZE = 192, 108
FRAMES = 9
COLUMNS, ROWS = 10, 11
CAPTION = 12
PICTURES = Path(__file__).parents[2] / "docs/pictures/sources"


def quoted(path: Path) -> str:
    return "'" + str(path).replace("\\", "\\\\").replace("'", "\\'") + "'"


def render(effects: str, clip: Path) -> list[Image.Image] | str:
    """The frames, or the error."""
    command = ["gst-launch-1.0", "-q", "fdsrc", "!", "rawvideoparse", "format=rgbx", f"width={SIZE[0]}",
               f"height={SIZE[1]}", "framerate=8/1", "!", "glfxbin", "qos=false",
               'effects="' + effects.replace("\\", "\\\\").replace('"', '\\"') + '"', "!", "fdsink"]
    try:
        with clip.open("rb") as frames:
            result = subprocess.run(command, stdin=frames, capture_output=True, timeout=60)
    except subprocess.TimeoutExpired:
        return "it takes over a minute"
    step = 4 * SIZE[0] * SIZE[1]
    if result.returncode:
        return result.stderr.decode(errors="replace").split("effects: ")[-1].splitlines()[0]
    data = result.stdout[-step * FRAMES:]
    return [Image.frombytes("RGBX", SIZE, data[i:i + step]).convert("RGB") for i in range(0, len(data), step)]


def differ(a: Image.Image, b: Image.Image) -> bool:
    return bool(max(ImageStat.Stat(ImageChops.difference(a, b)).mean) > 2)


def judge(path: Path, inputs: list[Image.Image], out: Path) -> tuple[str, Image.Image | None]:
    text = path.read_text(errors="replace")
    effects = f"shader fragment-location={quoted(path)}"
    second = "endImage" if '"endImage"' in text else "to" if "getToColor" in text else None
    if second:
        effects += f" uniforms={quoted(Path(f'{second}={out}/to.png'))} animate=progress:0=0,1=1"
    frames = render(effects, out / "clip.raw")
    if isinstance(frames, str):
        return ("needs audio" if "is audio" in frames else f"fails: {frames}"), None
    shown = frames[FRAMES // 2 if second else -1]
    if second and (differ(frames[0], inputs[0]) or differ(frames[-1], Image.open(out / "to.png"))):
        return "runs, with other ends", shown
    if all(max(high for _, high in frame.getextrema()) == 0 for frame in frames):
        return "runs, but is black", shown
    return ("runs, but is still" if frames[1:] == frames[:-1] else "runs"), shown


def main(folder: Path, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    photo = Image.open(PICTURES / "coffee.jpg").convert("RGB").resize((SIZE[0] + 4 * FRAMES, SIZE[1]))
    inputs = [photo.crop((4 * i, 0, 4 * i + SIZE[0], SIZE[1])) for i in range(FRAMES)]
    (out / "clip.raw").write_bytes(b"".join(frame.convert("RGBX").tobytes() for frame in inputs))
    Image.open(PICTURES / "dusk.jpg").convert("RGB").resize(SIZE).save(out / "to.png")

    paths = sorted(path for path in folder.rglob("*") if path.suffix in (".fs", ".frag", ".glsl", ".json"))
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda path: judge(path, inputs, out), paths))
    for first in range(0, len(paths), COLUMNS * ROWS):
        sheet = Image.new("RGB", (COLUMNS * SIZE[0], ROWS * (SIZE[1] + CAPTION)), "#333")
        for i, path in enumerate(paths[first:first + COLUMNS * ROWS]):
            x, y = i % COLUMNS * SIZE[0], i // COLUMNS * (SIZE[1] + CAPTION)
            ImageDraw.Draw(sheet).text((x + 2, y), path.stem[:30].encode("ascii", "replace").decode())
            if picture := results[first + i][1]:
                sheet.paste(picture, (x, y + CAPTION))
        sheet.save(out / f"sheet-{first // (COLUMNS * ROWS) + 1}.png")

    for path, (verdict, _) in zip(paths, results):
        if verdict != "runs":
            print(f"{path.name}: {verdict}")
    kinds = [verdict.split(":")[0] for verdict, _ in results]
    print("; ".join(f"{kinds.count(kind)} {kind}" for kind in sorted(set(kinds))), f"(sheets in {out})")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())
