"""Filters on elements that are turned, skewed or mirrored.

resvg applies a filter along the page's axes, so noise, shadows and streaks would not turn with
their element. It does draw a pattern's tile upright and then turn it. So such an element becomes
the one tile of a pattern, which fills a rectangle in its place.
"""

import math
from collections.abc import Iterator

from fontTools.misc.transform import Transform

from impasto.imaging.svg import values
from impasto.imaging.svg.document import Document
from impasto.imaging.svg.geometry import SHAPES, bounds, bounds_of
from impasto.imaging.svg.parse import Node
from impasto.imaging.svg.values import Bounds, Viewport, length
from impasto.imaging.svg.vocabulary import DEFINITIONS

_NO_DIRECTION = frozenset(("feColorMatrix", "feComponentTransfer", "feMerge", "feBlend"))
_OF_THE_RECTANGLE = ("transform", "mix-blend-mode")
_REGION = {"x": "-10%", "y": "-10%", "width": "120%", "height": "120%"}
_BLEED = 3
"""Pixels round the tile, so that its opposite edges do not show in each other."""
_PAGE_MARGIN = 0.1


def with_turned_filters(document: Document) -> Node:
    """A copy of the root, or the root itself if no filter needs turning."""
    directed = {n for n in document.ids.values() if n.tag == "filter" and _has_direction(n)}
    if not directed:
        return document.root
    turner, root = _FilterTurner(document, directed), Node("svg", document.root.attrib)
    matrix = document.fit.transform(_transform(document.root))
    for child in document.root.children:
        root.extend(turner.turned(child, matrix, document.viewport))
    return root if turner.patterns else document.root


class _FilterTurner:
    def __init__(self, document: Document, directed: set[Node]) -> None:
        self.patterns = 0
        self._ids, self._size, self._directed = document.ids, document.size, directed
        self._referred_to = {node.get("href", "")[1:] for node in document.root.walk()}
        self._holders: dict[Node, bool] = {}
        """Whether an element, or one that it holds or copies, has a filter with a direction."""

    def turned(self, node: Node, outer: Transform, viewport: Viewport) -> Iterator[Node]:
        if node.tag in DEFINITIONS or not self._holds(node):
            yield node
            return
        written = node
        if (used := self._used_by(node)) is not None:
            node = _expanded(node, used)
        matrix, effect = outer.transform(_transform(node)), self._filter_of(node)
        copy = Node(node.tag, {name: value for name, value in node.items() if name != "id"})
        is_upright = abs(matrix.xy) + abs(matrix.yx) < 1e-6 and min(matrix.xx, matrix.yy) > 0
        tile = None if effect is None or is_upright else self._tile(node, effect, matrix, viewport)
        if node.tag == "svg":
            matrix, viewport = _inside(node, matrix, viewport)
        copy.text = node.text
        for child in node.children:
            copy.extend([child] if node.tag == "text" else self.turned(child, matrix, viewport))
        yield self._as_pattern(copy, tile) if tile else copy
        if written.get("id") in self._referred_to:
            yield _holding(Node("defs"), written)

    def _as_pattern(self, node: Node, place: dict[str, str]) -> Node:
        self.patterns += 1
        name = f"impasto-turned-{self.patterns}"
        outer = {key: node.attrib.pop(key) for key in _OF_THE_RECTANGLE if key in node.attrib}
        tile = {"id": name, "patternUnits": "userSpaceOnUse", "viewBox": " ".join(place.values())}
        paint = {"fill": f"url(#{name})", "fill-opacity": "1", "stroke": "none"}
        return _holding(
            Node("g", outer),
            _holding(Node("pattern", place | tile), node),
            Node("rect", place | paint | {"visibility": "visible"}),
        )

    def _tile(
        self, node: Node, effect: Node, matrix: Transform, viewport: Viewport
    ) -> dict[str, str] | None:
        """The part of the filter's region that is near the page, in whole pixels."""
        scales = math.hypot(matrix.xx, matrix.yx), math.hypot(matrix.xy, matrix.yy)
        if not 1e-9 < abs(matrix.xx * matrix.yy - matrix.xy * matrix.yx) < math.inf:
            return None
        ends = [(-_PAGE_MARGIN * side, (1 + _PAGE_MARGIN) * side) for side in self._size]
        page = bounds(matrix.inverse().transformPoints([(x, y) for x in ends[0] for y in ends[1]]))
        region = _region(node, effect, viewport) or page
        starts, sides = [], []
        for axis, scale in enumerate(scales):
            low = math.floor(max(page[axis], region[axis]) * scale) - _BLEED
            high = math.ceil(min(page[axis + 2], region[axis + 2]) * scale) + _BLEED
            starts.append(low / scale)
            sides.append(max(high - low, 1) / scale)
        return dict(zip(_REGION, map(repr, starts + sides), strict=True))

    def _holds(self, node: Node) -> bool:
        if node not in self._holders:
            used = self._used_by(node)
            inside = node.children if used is None else [used]
            self._holders[node] = self._filter_of(node) is not None or any(map(self._holds, inside))
        return self._holders[node]

    def _filter_of(self, node: Node) -> Node | None:
        effect = self._ids.get(values.linked_id(node.get("filter")) or "")
        return effect if effect in self._directed else None

    def _used_by(self, node: Node) -> Node | None:
        return self._ids.get(node.get("href", "")[1:]) if node.tag == "use" else None


def _has_direction(effect: Node) -> bool:
    def is_round_blur(step: Node) -> bool:
        spreads = set(values.numbers(step.get("stdDeviation")))
        return step.tag == "feGaussianBlur" and len(spreads) < 2

    return not all(step.tag in _NO_DIRECTION or is_round_blur(step) for step in effect.children)


def _region(node: Node, effect: Node, viewport: Viewport) -> Bounds | None:
    """A little more than the filter's region, or None if the element's extent is not known."""
    left, top, (wide, high), whole, spare = 0.0, 0.0, (1.0, 1.0), viewport, 0.0
    if effect.get("filterUnits") != "userSpaceOnUse":
        if any(each.tag not in SHAPES and each.tag != "g" for each in node.walk()):
            return None
        left, top, right, bottom = bounds_of(node, viewport)
        # Curves are measured as polylines, which cut their corners.
        wide, high, whole, spare = right - left, bottom - top, (1, 1), 0.1
    x, y, width, height = (
        length(effect.get(name, default), side)
        for (name, default), side in zip(_REGION.items(), whole * 2, strict=True)
    )
    return (
        left + wide * (x - spare * width),
        top + high * (y - spare * height),
        left + wide * (x + (1 + spare) * width),
        top + high * (y + (1 + spare) * height),
    )


def _expanded(use: Node, used: Node) -> Node:
    """A `use` as a group, since each copy may be turned in its own way."""
    group = Node("g", {name: value for name, value in use.items() if name != "href"})
    place = f"translate({length(use.get('x'))} {length(use.get('y'))})"
    group.set("transform", f"{use.get('transform', '')} {place}")
    copy = _without_ids(used)
    if used.tag in ("symbol", "svg"):
        copy.tag = "svg"
        copy.attrib |= {
            name: use.attrib[name] for name in ("width", "height") if name in use.attrib
        }
    return _holding(group, copy)


def _without_ids(node: Node) -> Node:
    copy = Node(node.tag, {name: value for name, value in node.items() if name != "id"})
    copy.text = node.text
    return _holding(copy, *(_without_ids(c) for c in node.children if c.tag not in DEFINITIONS))


def _inside(svg: Node, matrix: Transform, viewport: Viewport) -> tuple[Transform, Viewport]:
    (x, width), (y, height) = (
        (length(svg.get(start), whole), length(svg.get(side), whole, whole))
        for start, side, whole in zip("xy", ("width", "height"), viewport, strict=True)
    )
    box = values.view_box(svg.get("viewBox"))
    fit = values.fitting(box, svg.get("preserveAspectRatio"), (width, height))
    return matrix.translate(x, y).transform(fit), (box[2], box[3]) if box else (width, height)


def _transform(node: Node) -> Transform:
    return values.transform(node.get("transform")) or Transform()


def _holding(parent: Node, *children: Node) -> Node:
    parent.extend(children)
    return parent
