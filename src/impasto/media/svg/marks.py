"""Where a document puts each colour, which is what `no-replay` reads.

Every subpath, dash, marker, glyph and gradient stop is a mark, in the page's pixels. The content
of a pattern, a mask or a clip is a surface of its own.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from statistics import fmean

import numpy as np
from fontTools.misc.transform import Transform

from impasto.imaging.svg import values
from impasto.imaging.svg.document import Document
from impasto.imaging.svg.geometry import SHAPES, Outline, Point, bounds, diagonal, outline_of
from impasto.imaging.svg.parse import Node
from impasto.imaging.svg.values import Bounds, Rgba, Viewport, length, lengths, numbers
from impasto.imaging.svg.vocabulary import DEFINITIONS, LINKS, TEXT
from impasto.media.svg.gradients import Gradient, with_templates
from impasto.snapshots.marks import Contour, Floats, Kind, Marks, Surface

_MAX_MARKS = 2**18
_MAX_VISITS = 200_000
"""Markers can multiply without end. The finished picture is still read after this many elements."""
_LONG_LIST = 8
"""Dashes or table values. A shorter list holds no picture."""
_INHERITED = frozenset(
    {"color", "font-size", "visibility", "fill-opacity", "stroke-opacity", "stroke-width"}
    | {"stroke-dasharray", *LINKS} - {"clip-path", "mask", "filter"}
)
_EVERYWHERE = (-1e9, -1e9, 1e9, 1e9)

Row = tuple[float, ...]
"""Kind, box and colour."""


@dataclass(frozen=True)
class _Context:
    rows: list[Row]
    matrix: Transform
    viewport: Viewport
    style: Mapping[str, str] = field(default_factory=lambda: {"fill": "#000000"})
    opacity: float = 1
    clip: Bounds = _EVERYWHERE

    def moved(self, matrix: Transform) -> "_Context":
        return replace(self, matrix=self.matrix.transform(matrix))

    def placed(self, points: list[Point]) -> Bounds:
        return bounds(self.matrix.transformPoints(points))


def surfaces_of(document: Document) -> tuple[Surface, ...]:
    collector = _MarkCollector(document)
    tables = (
        np.array(rows).clip(-1e9, 1e9).astype(np.float32) for rows in collector.surfaces if rows
    )
    return tuple(
        Surface(
            Marks(table[:, 0].astype(np.uint8), table[:, 1:5], table[:, 5:]),
            document.size,
            contours=() if number else collector.contours,
        )
        for number, table in enumerate(map(np.nan_to_num, tables))
    )


class _MarkCollector:
    def __init__(self, document: Document) -> None:
        self.surfaces: list[list[Row]] = [[]]
        self.contours: list[Contour] = []
        """Those of each shape where it is first drawn. Copies hold nothing new."""
        self._document = document
        self._shapes: dict[Node, Outline] = {}
        self._visits = 0
        self._contents: dict[Node, list[Row]] = {}
        self._gradients: dict[Node, Gradient] = {}
        self._open_markers: set[Node] = set()
        self._visit(document.root, _Context(self.surfaces[0], document.fit, document.viewport))

    def _visit(self, node: Node, outer: _Context) -> None:
        self._visits += 1
        if node.get("display") == "none" or self._visits > _MAX_VISITS:
            return
        own = {n: v for n, v in node.items() if n in _INHERITED and v != "inherit"}
        context = _Context(
            outer.rows,
            outer.matrix.transform(values.transform(node.get("transform")) or Transform()),
            outer.viewport,
            {**outer.style, **own},
            outer.opacity * _share(node.get("opacity")),
            outer.clip,
        )
        context = self._with_effects(node, context)
        if node.tag in SHAPES:
            self._shape(node, context)
        elif node.tag == "text":
            self._text(node, context, [0, 0])
        elif (
            node.tag == "use"
            and (used := self._document.ids.get(node.get("href", "")[1:])) is not None
        ):
            context = context.moved(Transform().translate(*_pair(node, "x", "y", context)))
            if used.tag == "symbol":
                context = _in_viewport(used, {**used.attrib, **node.attrib}, context)
            self._visit(used, context)
        else:
            if node.tag == "svg" and node is not self._document.root:
                context = context.moved(Transform().translate(*_pair(node, "x", "y", context)))
                context = _in_viewport(node, node.attrib, context)
            for child in node.children:
                if child.tag not in DEFINITIONS:
                    self._visit(child, context)

    def _linked(self, reference: str | None) -> Node | None:
        return self._document.ids.get(values.linked_id(reference) or "") if reference else None

    def _with_effects(self, node: Node, context: _Context) -> _Context:
        if (mask := self._linked(node.get("mask"))) is not None:
            self._content(mask, context)
        if (effect := self._linked(node.get("filter"))) is not None:
            self._filter(effect, context)
        clip = self._linked(node.get("clip-path"))
        if clip is not None and clip.get("clipPathUnits") != "objectBoundingBox":
            rows = self._content(clip, context)
            if 0 < len(rows) < _LONG_LIST:
                # A clip is in the space of whatever uses it, so its own marks are found again.
                self._contents.pop(clip)
                corners = [
                    corner for row in rows for corner in ((row[1], row[2]), (row[3], row[4]))
                ]
                rows.clear()
                return replace(context, clip=_overlap(context.clip, bounds(corners)))
        return context

    def _content(self, definition: Node, context: _Context) -> list[Row]:
        """The marks of a pattern, a mask or a clip, where it is first used."""
        if definition not in self._contents:
            self.surfaces.append(rows := self._contents.setdefault(definition, []))
            self._visit(definition, _Context(rows, context.matrix, context.viewport))
        return self._contents[definition]

    def _filter(self, effect: Node, context: _Context) -> None:
        if effect in self._contents:
            return
        self.surfaces.append(rows := self._contents.setdefault(effect, []))
        for step in effect.walk():
            if step.tag == "feFlood" and "width" in step.attrib:
                (x, y), (wide, high) = (
                    _pair(step, "x", "y", context),
                    _pair(step, "width", "height", context),
                )
                *colour, alpha = values.colour(step.get("flood-color", "")) or (0, 0, 0, 1)
                box = context.placed([(x, y), (x + wide, y + high)])
                rows.append((Kind.FILL, *box, *colour, alpha * _share(step.get("flood-opacity"))))
            # These have no place on the page. Counting them makes sure that the picture is read.
            table = numbers(step.get("tableValues") or step.get("kernelMatrix"))
            rows += [(Kind.PIXEL, *[0] * 8)] * (len(table) if len(table) > _LONG_LIST else 0)

    def _shape(self, node: Node, context: _Context) -> None:
        if is_new := node not in self._shapes:
            self._shapes[node] = outline_of(node, context.viewport)
        outline, style = self._shapes[node], context.style
        if not outline.is_whole:
            self._document.warn(
                "The path data has an error, and is drawn only up to it.", node.line
            )
        whole = bounds([point for subpath in outline.subpaths for point in subpath])
        before = len(context.rows)
        self._paint("fill", map(context.placed, outline.subpaths), whole, context)
        if is_new:
            fill = context.rows[-1][5:8] if len(context.rows) > before else None
            self.contours += (
                Contour(self._on_page(each, context), fill) for each in outline.subpaths
            )
        width = length(style.get("stroke-width"), diagonal(context.viewport), 1)
        if style.get("stroke", "none") != "none":
            xx, xy, yx, yy, _, _ = context.matrix
            reach = width / 2 * abs(xx * yy - xy * yx) ** 0.5
            dashes = lengths(style.get("stroke-dasharray"), diagonal(context.viewport))
            boxes = (
                box
                for subpath in outline.subpaths
                for box in _stroke_boxes(subpath, dashes, reach, context)
            )
            self._paint("stroke", boxes, whole, context)
        self._markers(outline, width, context)

    def _on_page(self, points: list[Point], context: _Context) -> Floats:
        shares = np.divide(context.matrix.transformPoints(points), self._document.size)
        return np.asarray(np.nan_to_num(shares).clip(-9, 9), np.float32)

    def _markers(self, outline: Outline, width: float, context: _Context) -> None:
        places = {"start": slice(1), "mid": slice(1, -1), "end": slice(-1, None)}
        for place, vertices in places.items():
            marker = self._linked(context.style.get(f"marker-{place}"))
            if marker is None or marker in self._open_markers:
                continue
            size = (
                length(marker.get("markerWidth"), default=3),
                length(marker.get("markerHeight"), default=3),
            )
            box = values.view_box(marker.get("viewBox"))
            across, _, _, down, _, _ = values.fitting(box, marker.get("preserveAspectRatio"), size)
            scale = 1 if marker.get("markerUnits") == "userSpaceOnUse" else width
            x, y = _pair(marker, "refX", "refY", context)
            own = Transform().scale(across * scale, down * scale).translate(-x, -y)
            borrowed = {
                f"context-{name}": context.style.get(name, "none") for name in ("fill", "stroke")
            }
            inside = replace(context, style={"fill": "#000000", **borrowed})
            self._open_markers.add(marker)
            for vertex in outline.vertices[vertices]:
                self._visit(marker, inside.moved(Transform().translate(*vertex).transform(own)))
            self._open_markers.remove(marker)

    def _text(self, node: Node, context: _Context, pen: list[float]) -> None:
        """Each glyph is taken to be 0.6 wide and 0.8 high, in units of the font's size."""
        own = {name: value for name, value in node.items() if name in _INHERITED}
        context = replace(context, style={**context.style, **own})
        for axis, name in enumerate("xy"):
            whole = context.viewport[axis]
            pen[axis] = length(node.get(name), whole, pen[axis]) + length(
                node.get(f"d{name}"), whole
            )
        size, boxes = length(context.style.get("font-size"), 16, 16), []
        for character in node.text or "":
            x, y = pen
            pen[0] += 0.6 * size
            if not character.isspace():
                boxes.append(context.placed([(x, y - 0.8 * size), (pen[0], y)]))
        self._paint("fill", iter(boxes), (0, 0, *context.viewport), context)
        for child in node.children:
            if child.tag in TEXT:
                self._text(child, context, pen)

    def _paint(self, name: str, boxes: Iterator[Bounds], whole: Bounds, context: _Context) -> None:
        """`boxes` are on the page, and `whole` is round the shape, in its own space."""
        style, kind = context.style, Kind.FILL if name == "fill" else Kind.STROKE
        paint = style.get(name, "none")
        paint = (
            style.get("color", "#000000") if paint == "currentColor" else style.get(paint, paint)
        )
        if paint == "none" or style.get("visibility", "visible") != "visible":
            return
        opacity = context.opacity * _share(style.get(f"{name}-opacity"))
        server, plain, gradient = self._linked(paint), values.colour(paint), None
        if server is not None and server.tag == "pattern":
            plain = self._pattern(server, whole, context)
        elif server is not None and server.tag.endswith("Gradient"):
            if server not in self._gradients:
                self._gradients[server] = Gradient(server, self._document.ids, context.viewport)
            gradient = self._gradients[server]
        for box in islice(boxes, max(0, _MAX_MARKS - len(context.rows))):
            box = _overlap(box, context.clip)
            found = gradient.marks(kind, box, whole, context.matrix) if gradient else []
            for own, part, (*colour, alpha) in [(kind, box, plain)] if plain else found:
                if alpha * opacity > 0 and part[0] < part[2] and part[1] < part[3]:
                    context.rows.append((own, *part, *colour, alpha * opacity))

    def _pattern(self, pattern: Node, whole: Bounds, context: _Context) -> Rgba | None:
        """Record its first tile, and return its mean colour."""
        attributes, owner = with_templates(pattern, self._document.ids)
        left, top, right, bottom = whole
        is_relative = attributes.get("patternUnits") != "userSpaceOnUse"
        wide, high = (right - left, bottom - top) if is_relative else (1, 1)
        across, down = (1, 1) if is_relative else context.viewport
        x, width = (wide * length(attributes.get(name), across) for name in ("x", "width"))
        y, height = (high * length(attributes.get(name), down) for name in ("y", "height"))
        matrix = values.transform(attributes.get("patternTransform")) or Transform()
        matrix = matrix.translate(x + left * is_relative, y + top * is_relative)
        if box := values.view_box(attributes.get("viewBox")):
            matrix = matrix.transform(
                values.fitting(box, attributes.get("preserveAspectRatio"), (width, height))
            )
        elif attributes.get("patternContentUnits") == "objectBoundingBox":
            matrix = matrix.scale(right - left, bottom - top)
        rows = self._content(owner, context.moved(matrix))[:_LONG_LIST]
        if not rows:
            return None
        red, green, blue, alpha = (fmean(row[at] for row in rows) for at in range(5, 9))
        return red, green, blue, alpha


def _stroke_boxes(
    subpath: list[Point], dashes: list[float], reach: float, context: _Context
) -> Iterator[Bounds]:
    if len(dashes) <= _LONG_LIST or len(subpath) < 2 or min(dashes) < 0:
        left, top, right, bottom = context.placed(subpath)
        yield left - reach, top - reach, right + reach, bottom + reach
        return
    points, ends = np.array(subpath), np.cumsum([0, *dashes[: len(dashes) // 2 * 2]])[:-1]
    along = np.cumsum([0, *np.hypot(*np.diff(points, axis=0).T)])
    xs, ys = (np.interp(ends, along, axis).tolist() for axis in points.T)
    placed = context.matrix.transformPoints(list(zip(xs, ys, strict=True)))
    for (x1, y1), (x2, y2) in zip(placed[::2], placed[1::2], strict=True):
        # A dash is as wide as its line, and no longer than its length.
        if gap := abs(complex(x2 - x1, y2 - y1)):
            wide, high = reach * abs(y2 - y1) / gap, reach * abs(x2 - x1) / gap
            yield min(x1, x2) - wide, min(y1, y2) - high, max(x1, x2) + wide, max(y1, y2) + high


def _in_viewport(node: Node, sized: Mapping[str, str], context: _Context) -> _Context:
    across, down = context.viewport
    size = length(sized.get("width"), across, across), length(sized.get("height"), down, down)
    box = values.view_box(node.get("viewBox"))
    context = context.moved(values.fitting(box, node.get("preserveAspectRatio"), size))
    return replace(context, viewport=(box[2], box[3]) if box else size)


def _pair(node: Node, across: str, down: str, context: _Context) -> Point:
    return length(node.get(across), context.viewport[0]), length(
        node.get(down), context.viewport[1]
    )


def _share(text: str | None) -> float:
    return min(1, max(0, length(text, 1, 1))) if text else 1


def _overlap(one: Bounds, other: Bounds) -> Bounds:
    return (
        max(one[0], other[0]),
        max(one[1], other[1]),
        min(one[2], other[2]),
        min(one[3], other[3]),
    )
