"""Changes that make resvg draw a document as Chromium does."""

from collections.abc import Iterator, Mapping

from impasto.imaging.svg.parse import Node
from impasto.imaging.svg.values import length

_SOURCES = ("SourceAlpha", "SourceGraphic")
_NEED_EQUAL_SIZES = ("feDisplacementMap", "feDiffuseLighting", "feSpecularLighting")
_SHARED = ("x", "y", "width", "height", "color-interpolation-filters")


def repair(root: Node, ids: Mapping[str, Node]) -> None:
    for node in list(root.walk()):
        if "id" in node.attrib and ids[node.attrib["id"]] is not node:
            del node.attrib["id"]
        if node.tag == "filter":
            node[:] = list(_repaired_steps(node.children))
        if "mix-blend-mode" in node.attrib:
            # The white of the page is behind the picture, and takes no part in blending.
            root.set("isolation", "isolate")


def _repaired_steps(steps: list[Node]) -> Iterator[Node]:
    _name_inputs(steps)
    if any(step.tag in _NEED_EQUAL_SIZES or step.get("operator") == "arithmetic" for step in steps):
        yield from _full_sized_sources(steps)
    for step in steps:
        shared = {name: value for name, value in step.items() if name in _SHARED}
        if step.tag == "feDisplacementMap":
            yield _opaque_map(step, shared)
        yield step
        if step.tag == "feTurbulence":
            # Chromium's noise lies one pixel further up and to the left.
            result = step.attrib["result"]
            shift = {"order": "2", "kernelMatrix": "1 0 0 0", "targetX": "0", "targetY": "0"}
            yield Node("feConvolveMatrix", {**shared, **shift, "in": result, "result": result})


def _name_inputs(steps: list[Node]) -> None:
    """Give every result a new name and state every input, so that steps can be put between."""
    names, last = {source: source for source in _SOURCES}, "SourceGraphic"
    for number, step in enumerate(steps):
        for reader in step.children if step.tag == "feMerge" else [step]:
            for name in ("in", "in2"):
                reader.set(name, names.get(reader.get(name, ""), last))
        last = f"step{number}"
        if written := step.get("result"):
            names[written] = last
        step.set("result", last)


def _full_sized_sources(steps: list[Node]) -> Iterator[Node]:
    """resvg crops the source of a very large filter, and then fails on the difference in size."""
    for source in _SOURCES:
        readers = (reader for step in steps for reader in step.walk())
        uses = [
            (each, name) for each in readers for name in ("in", "in2") if each.get(name) == source
        ]
        for reader, name in uses:
            reader.set(name, f"whole{source}")
        if uses:
            copy = Node("feMerge", {"result": f"whole{source}", _SHARED[-1]: "sRGB"})
            copy.append(Node("feMergeNode", {"in": source}))
            yield copy


def _opaque_map(step: Node, shared: dict[str, str]) -> Node:
    """resvg applies the scale twice, and reads the map's colours multiplied by their alpha."""
    scale = length(step.get("scale"))
    rows = []
    for axis in "xy":
        chosen = step.get(f"{axis}ChannelSelector", "A")
        rows += [(-1 if scale < 0 else 1) * (channel == chosen) for channel in "RGBA"]
        rows.append(int(scale < 0))
    values = " ".join(map(str, [*rows, *[0] * 9, 1]))
    matrix = Node("feColorMatrix", {**shared, "in": step.attrib["in2"], "values": values})
    matrix.set("result", "map")
    step.attrib |= {"in2": "map", "scale": str(abs(scale) ** 0.5)}
    step.attrib |= {"xChannelSelector": "R", "yChannelSelector": "G"}
    return matrix
