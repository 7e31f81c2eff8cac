"""The outlines of shapes, as rough polylines."""

import re
from collections.abc import Iterator
from contextlib import suppress

from fontTools.misc.transform import Transform
from fontTools.svgLib.path import parse_path

from impasto.imaging.svg.parse import Node
from impasto.imaging.svg.values import Bounds, Viewport, length, numbers, transform

SHAPES = frozenset(("path", "rect", "circle", "ellipse", "line", "polyline", "polygon"))

Point = tuple[float, float]

_LEADING_ZEROS = re.compile(r"(?<![\d.])0+(?=\d)")
_CUBIC = [
    ((1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3) for t in (0.25, 0.5, 0.75)
]
_ROUND = [
    (x / (x * x + y * y) ** 0.5, y / (x * x + y * y) ** 0.5)
    for x, y in ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0))
]


class Outline:
    """A pen, in fontTools' sense, that keeps the points of each subpath."""

    def __init__(self) -> None:
        self.subpaths: list[list[Point]] = []
        self.vertices: list[Point] = []
        """Where segments end, which is where markers go."""
        self.is_whole = True
        """False if the path data has an error, at which drawing stops."""

    def moveTo(self, point: Point) -> None:  # noqa: N802
        self.subpaths.append([])
        self.lineTo(point)

    def lineTo(self, point: Point) -> None:  # noqa: N802
        self.subpaths[-1].append(point)
        self.vertices.append(point)

    def curveTo(self, one: Point, two: Point, end: Point) -> None:  # noqa: N802
        (x0, y0), (x1, y1), (x2, y2), (x3, y3) = self.subpaths[-1][-1], one, two, end
        self.subpaths[-1] += [
            (a * x0 + b * x1 + c * x2 + d * x3, a * y0 + b * y1 + c * y2 + d * y3)
            for a, b, c, d in _CUBIC
        ]
        self.lineTo(end)

    def qCurveTo(self, control: Point, end: Point) -> None:  # noqa: N802
        one, two = (
            ((x + 2 * control[0]) / 3, (y + 2 * control[1]) / 3)
            for x, y in (self.subpaths[-1][-1], end)
        )
        self.curveTo(one, two, end)

    def closePath(self) -> None:  # noqa: N802
        """The parser has drawn the closing line already."""

    endPath = closePath  # noqa: N815


def outline_of(shape: Node, viewport: Viewport) -> Outline:
    def across(name: str) -> float:
        return length(shape.get(name), viewport[0])

    def down(name: str) -> float:
        return length(shape.get(name), viewport[1])

    outline, points = Outline(), []
    match shape.tag:
        case "path":
            outline.is_whole = False
            with suppress(ValueError, TypeError, IndexError, ArithmeticError):
                parse_path(_plain(shape.get("d", "")), outline)
                outline.is_whole = True
        case "rect":
            x, y = across("x"), down("y")
            right, bottom = x + across("width"), y + down("height")
            points = [(x, y), (right, y), (right, bottom), (x, bottom), (x, y)]
        case "circle" | "ellipse":
            x, y, wide, high = across("cx"), down("cy"), across("rx"), down("ry")
            if shape.tag == "circle":
                wide = high = length(shape.get("r"), diagonal(viewport))
            points = [(x + (wide or high) * dx, y + (high or wide) * dy) for dx, dy in _ROUND]
        case "line":
            points = [(across("x1"), down("y1")), (across("x2"), down("y2"))]
        case "polyline" | "polygon":
            values = numbers(shape.get("points"))
            points = list(zip(values[::2], values[1::2], strict=False))
            points += points[:1] * (shape.tag == "polygon")
    if points:
        outline.subpaths, outline.vertices = [points], points
    return outline


def _plain(data: str) -> str:
    """fontTools would read 007 as three numbers. In an arc, such digits are flags."""
    commands = re.split(r"(?=[MZLHVCSQTAmzlhvcsqta])", " ".join(data.split()))
    return "".join(each if each[:1] in "aA" else _LEADING_ZEROS.sub("", each) for each in commands)


def diagonal(viewport: Viewport) -> float:
    """What a percentage refers to when it is neither across nor down."""
    return float(abs(complex(*viewport)) / 2**0.5)


def bounds(points: list[Point]) -> Bounds:
    xs, ys = zip(*points, strict=True) if points else ((0,), (0,))
    return min(xs), min(ys), max(xs), max(ys)


def bounds_of(node: Node, viewport: Viewport) -> Bounds:
    """Round the shapes in an element, in its own user space."""
    return bounds(list(_points(node, Transform(), viewport)))


def _points(node: Node, matrix: Transform, viewport: Viewport) -> Iterator[Point]:
    if node.tag in SHAPES:
        for subpath in outline_of(node, viewport).subpaths:
            yield from matrix.transformPoints(subpath)
    elif node.tag == "g":
        for child in node.children:
            own = transform(child.get("transform")) or Transform()
            yield from _points(child, matrix.transform(own), viewport)
