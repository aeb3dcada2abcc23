"""Writes shaders.h and shaders.c: blur.glsl becomes the string glfx_blur_glsl."""

import sys
from pathlib import Path


def main(header: Path, source: Path, shaders: list[Path]) -> None:
    declarations = ["#pragma once\n"]
    definitions = [f'#include "{header.name}"\n']
    for shader in shaders:
        array = f"const char glfx_{shader.name.replace('.', '_')}[]"
        numbers = ", ".join(map(str, shader.read_text(encoding="ascii").encode() + b"\0"))
        declarations.append(f"extern {array};\n")
        definitions.append(f"{array} = {{ {numbers} }};\n")
    header.write_text("".join(declarations), encoding="ascii")
    source.write_text("".join(definitions), encoding="ascii")


if __name__ == "__main__":
    paths = [Path(argument) for argument in sys.argv[1:]]
    main(paths[0], paths[1], paths[2:])
