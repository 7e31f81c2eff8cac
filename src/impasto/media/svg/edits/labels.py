"""Which element shows at each pixel, from renders in which each has a flat colour of its own."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from impasto.imaging import Size
from impasto.imaging.svg import values
from impasto.imaging.svg.document import Document
from impasto.imaging.svg.geometry import SHAPES, bounds_of
from impasto.imaging.svg.limits import DRAWING_LIMITS
from impasto.imaging.svg.parse import Node, parse
from impasto.imaging.svg.rendering import draw
from impasto.media.svg.gradients import Gradient

Labels = NDArray[np.int32]
"""At each pixel, the offset in the text of the element that shows there, or -1."""

MARKS = SHAPES | {"text", "use"}
_EFFECTS = frozenset(
    {"color", "filter", "mask", "mix-blend-mode", "opacity", "fill-opacity", "stroke-opacity"}
    | {"marker-start", "marker-mid", "marker-end", "shape-rendering", "text-rendering"}
)
_SOLID = 0.6
_SPREAD = 0x9E3779
"""Odd, so that each offset has its own colour, and a blend of two colours is rarely a third."""
_WHITE = 2**24 - 1


def label_layers(source: str, size: Size) -> list[Labels]:
    """The solid elements; those with the faint ones; and the insides of what `use` copies."""
    document = Document(parse(source, DRAWING_LIMITS).root, size, DRAWING_LIMITS, pictures=False)
    root, document.background = document.root, None
    marks = [node for node in root.walk() if node.tag in MARKS]
    faint = {node for node in marks if _opacity(node, document) < _SOLID}
    # A veil of grain or shade over the whole page hides nothing.
    veils = {node for node in faint if _is_large(node, document)}

    def layer(hidden: set[Node], whole_uses: bool) -> Labels:
        document.root = flat = _flat(root, hidden, keeps_ids=not whole_uses)
        if whole_uses:
            # A `use` then copies elements that have no colour of their own.
            flat.append(originals := _flat(root, None, keeps_ids=True))
            originals.tag = "defs"
        flat.attrib = {"fill": "currentColor", "color": "#ffffff", **flat.attrib}
        flat.attrib |= {"shape-rendering": "crispEdges", "text-rendering": "optimizeSpeed"}
        codes = draw(document).astype(np.int64) @ (2**16, 2**8, 1)
        offsets = (_WHITE - codes) * pow(_SPREAD, -1, _WHITE + 1) & _WHITE
        is_known = np.isin(offsets, [node.start for node in marks])
        return np.where(is_known, offsets, -1).astype(np.int32)

    layers = [layer(faint, True)]
    if faint != veils:
        layers.append(layer(veils, True))
    if any(node.tag == "use" for node in marks):
        layers.append(layer(faint, False))
    return layers


def stated(node: Node, name: str, default: str) -> str:
    """The value of an inherited property."""
    own = (each.get(name, "inherit") for each in node.lineage())
    return next((value for value in own if value != "inherit"), default)


def _flat(node: Node, hidden: set[Node] | None, *, keeps_ids: bool) -> Node:
    """A copy without effects. Unless `hidden` is None, each mark has its label as its colour."""
    dropped = _EFFECTS if keeps_ids else _EFFECTS | {"id"}
    copy = Node(node.tag, {name: value for name, value in node.items() if name not in dropped})
    copy.text = node.text
    for name in ("fill", "stroke"):
        if copy.get(name, "none") not in ("none", "inherit"):
            copy.set(name, "currentColor")
    if hidden is not None and node.tag in MARKS:
        copy.set("color", f"#{_WHITE - (node.start * _SPREAD & _WHITE):06x}")
        if node in hidden:
            copy.set("display", "none")
    for child in node.children:
        copy.append(_flat(child, None if child.tag == "clipPath" else hidden, keeps_ids=keeps_ids))
    return copy


def _opacity(node: Node, document: Document) -> float:
    """Roughly how much of what lies under a mark it hides."""
    opacity = max(_paint_opacities(node, document), default=1)
    for each in node.lineage():
        opacity *= values.length(each.get("opacity"), 1, 1)
        effect = document.ids.get(values.linked_id(each.get("filter")) or "")
        is_noise = each is node and effect is not None and _is_noise(effect)
        if is_noise or each.get("mix-blend-mode", "normal") != "normal" or "mask" in each.attrib:
            opacity /= 2
    return opacity


def _paint_opacities(node: Node, document: Document) -> Iterator[float]:
    for name, default in ("fill", "#000000"), ("stroke", "none"):
        if (paint := stated(node, name, default)) != "none":
            alpha = (values.colour(paint) or (0, 0, 0, 1))[3]
            if (server := document.ids.get(values.linked_id(paint) or "")) is not None:
                stops = Gradient(server, document.ids, document.viewport).colours
                alpha = float(np.mean([stop[3] for stop in stops])) if stops else 0.5
            yield alpha * values.length(stated(node, f"{name}-opacity", "1"))


def _is_noise(effect: Node) -> bool:
    steps = {step.tag for step in effect.children}
    return "feTurbulence" in steps and "feDisplacementMap" not in steps


def _is_large(node: Node, document: Document) -> bool:
    left, top, right, bottom = bounds_of(node, document.viewport)
    return (right - left) * (bottom - top) > document.viewport[0] * document.viewport[1] / 2
