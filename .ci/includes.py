"""Fails if the sources in gst/ include one another in a circle, or against the order of folders."""

import re
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

# A folder may use only those after it.
ORDER = ["", "shader", "shader/run", "shader/formats", "shader/assemble", "bin", "element", "chain", "coverage",
         "inputs", "render/planner", "render/filters", "render/cpu", "render/plan", "render/video",
         "render/llvmpipe", "render", "glsl", "compat", "glfx"]
# These stand aside: each may use only what is listed, and only the top may use them.
SHARED = ["inputs/findings", "inputs/shapetext", "element/pacer", "render/geometry"]
APART = {"effects": ["glfx"], "vision": SHARED,
         "vision/screen": ["vision", "inputs/imagefile", *SHARED]}


def folder_of(module: str) -> str:
    return module.rpartition("/")[0]


def read_uses(root: Path) -> dict[str, set[str]]:
    """A module is a source file and its header, named by their path without the suffix."""
    uses: dict[str, set[str]] = {}
    for path in root.rglob("*"):
        if path.suffix not in (".c", ".cc", ".h"):
            continue
        module = str(path.relative_to(root).with_suffix(""))
        used = uses.setdefault(module, set())
        for name in re.findall(r'^#include "(.+)"', path.read_text(), re.MULTILINE):
            for header in filter(Path.exists, (path.parent / name, root / name)):
                used.add(str(header.resolve().relative_to(root).with_suffix("")))
        used.discard(module)
    return uses


def may_use(user: str, used: str) -> bool:
    upper, lower = folder_of(user), folder_of(used)
    if upper in (lower, ""):
        return True
    if upper in APART:
        return lower in APART[upper] or used in APART[upper]
    return upper in ORDER and lower in ORDER[ORDER.index(upper):]


def find_faults(uses: dict[str, set[str]]) -> list[str]:
    faults = [f"{user} must not include {used}"
              for user in sorted(uses) for used in sorted(uses[user]) if not may_use(user, used)]
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as error:
        faults.append("these include one another: " + " <- ".join(error.args[1]))
    return faults


if __name__ == "__main__":
    sys.exit("\n".join(find_faults(read_uses(Path(sys.argv[1]).resolve()))) or None)
