"""Prints elements.md, from the elements that the plugin registers. `./dev reference` runs it."""

import gi

gi.require_version("Gst", "1.0")
from gi.repository import GObject, Gst

INTRODUCTION = """\
<!-- Generated from the elements by "./dev reference". Edit their descriptors, not this page. -->
# Element reference

- Positions are fractions of the frame, from (0, 0) at the top left to (1, 1) at the bottom right.
  `box`, `polygon` and `box-file` are in pixels.
- Lengths are pixels, and angles are degrees: 0 points right and 90 down.
- Colours are `0xAARRGGBB`. An image is a PNG or JPEG file, or `@NAME` for a layer of `glfxbin`.
- Inside `glfxbin`'s `effects`, the `glfx` of a name may be left out.

Other pages explain [`glfxbin`](bin.md), [chains and groups](syntax.md), [regions and masks](coverage.md),
[`animate`](syntax.md#animation), [the blurs](blurs.md), [the looks](looks.md) and [shaders](shaders.md)."""

# Ranges that end here have no end worth naming.
UNBOUNDED = 1e9


def own_properties(element: Gst.Element) -> dict[str, GObject.ParamSpec]:
    """In the order of their declaration, without those of GStreamer's base classes."""
    return {spec.name: spec for spec in element.list_properties() if "Glfx" in spec.owner_type.name}


def is_colour(spec: GObject.ParamSpec) -> bool:
    return bool(spec.value_type == GObject.TYPE_UINT and spec.maximum == 0xFFFFFFFF)


def default_of(spec: GObject.ParamSpec, value: object) -> str:
    if isinstance(value, Gst.Structure):
        return ""
    if value is None or value == "" or (isinstance(value, float) and value >= UNBOUNDED):
        return "unset"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, GObject.GEnum):
        return f"`{value.value_nick}`"
    if isinstance(value, str):
        return f"`{value}`"
    return f"`0x{value:08x}`" if is_colour(spec) else f"{value:.10g}"


def values_of(spec: GObject.ParamSpec, value: object) -> str:
    if spec.value_type == GObject.TYPE_STRING:
        return "text"
    if isinstance(value, Gst.Structure):
        return "structure"
    if spec.value_type == GObject.TYPE_BOOLEAN:
        return "switch"
    if isinstance(value, GObject.GEnum):
        choices = type(value).__enum_values__.values()
        return ", ".join(f"`{choice.value_nick}`" for choice in choices)
    if is_colour(spec):
        return "colour"
    whole = ", whole" if isinstance(value, int) else ""
    end = f"to {spec.maximum:g}" if spec.maximum < UNBOUNDED else "or more"
    return f"{spec.minimum:g} {end}{whole}"


def escape(text: str) -> str:
    return text.translate({ord(mark): "\\" + mark for mark in "|<*"})


def row(element: Gst.Element, spec: GObject.ParamSpec) -> str:
    value = element.get_property(spec.name)
    return f"| `{spec.name}` | {default_of(spec, value)} | {values_of(spec, value)} | {escape(spec.blurb)} |"


def table(element: Gst.Element, specs: list[GObject.ParamSpec]) -> str:
    rows = [row(element, spec) for spec in specs]
    return "\n".join(["| Property | Default | Values | Meaning |", "|---|---|---|---|", *rows])


def main() -> None:
    Gst.init(None)
    factories = [factory for plugin in ("glfx", "glfxvision") for factory in sorted(
        Gst.Registry.get().get_feature_list_by_plugin(plugin), key=Gst.Object.get_name)]
    elements = {factory.get_name(): factory.create() for factory in factories}
    summaries = {name: escape(element.get_metadata("description")) for name, element in elements.items()}
    properties = {name: own_properties(element) for name, element in elements.items()}
    effects = [properties[name] for name in elements if "mix" in properties[name]]
    common = {name: spec for name, spec in effects[0].items() if all(name in e for e in effects)}

    index = [f"| [`{name}`](#{name}) | {summary} |" for name, summary in summaries.items()]
    parts = [INTRODUCTION, "\n".join(["| Element | What it does |", "|---|---|", *index])]
    parts += ["## Properties of every effect", table(elements["glfxblur"], list(common.values()))]
    for name, element in elements.items():
        shared = common if "mix" in properties[name] else {}
        specs = [spec for spec in properties[name].values() if spec.name not in shared]
        parts += [f"## {name}", summaries[name] + "."] + ([table(element, specs)] if specs else [])
    print("\n\n".join(parts))


if __name__ == "__main__":
    main()
