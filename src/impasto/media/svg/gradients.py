"""The marks of a shape that is painted with a gradient."""

from bisect import bisect
from collections.abc import Iterator, Mapping
from itertools import accumulate

from fontTools.misc.transform import Transform

from impasto.imaging.svg import values
from impasto.imaging.svg.geometry import Point, diagonal
from impasto.imaging.svg.parse import Node
from impasto.imaging.svg.values import Bounds, Rgba, Viewport, length
from impasto.snapshots.marks import Kind

_MANY_STOPS = 6
"""A linear gradient with this many gives a mark for each."""
_MAX_TEMPLATES = 20


def with_templates(node: Node, ids: Mapping[str, Node]) -> tuple[dict[str, str], Node]:
    """A gradient's or a pattern's attributes, and the element with its content, through `href`."""
    chain = [node]
    while len(chain) < _MAX_TEMPLATES and (name := chain[-1].get("href", "")[1:]) in ids:
        chain.append(ids[name])
    attributes = {name: value for each in reversed(chain) for name, value in each.items()}
    return attributes, next(filter(len, chain), node)


class Gradient:
    def __init__(self, node: Node, ids: Mapping[str, Node], viewport: Viewport) -> None:
        attributes, owner = with_templates(node, ids)
        stops = [stop for stop in owner.children if stop.tag == "stop"]
        offsets = (min(1, max(0, length(stop.get("offset")))) for stop in stops)
        self._offsets = list(accumulate(offsets, max))
        self.colours = list(map(_colour_of, stops))
        self._is_linear = node.tag == "linearGradient"
        self._is_relative = attributes.get("gradientUnits") != "userSpaceOnUse"
        self._matrix = values.transform(attributes.get("gradientTransform")) or Transform()
        whole = (1, 1) if self._is_relative else viewport

        def point(x: str, y: str, default: Point) -> complex:
            across = length(attributes.get(x), whole[0], default[0] * whole[0])
            return complex(across, length(attributes.get(y), whole[1], default[1] * whole[1]))

        if self._is_linear:
            self._start, self._end = point("x1", "y1", (0, 0)), point("x2", "y2", (1, 0))
        else:
            self._start = point("cx", "cy", (0.5, 0.5))
            self._end = self._start + length(attributes.get("r", "50%"), diagonal(whole))

    def marks(
        self, kind: Kind, box: Bounds, whole: Bounds, matrix: Transform
    ) -> Iterator[tuple[Kind, Bounds, Rgba]]:
        """`box` is on the page, `whole` is round the shape, and `matrix` places the shape."""
        if self._is_relative:
            left, top, right, bottom = whole
            matrix = matrix.translate(left, top).scale(right - left, bottom - top)
        matrix = matrix.transform(self._matrix)
        if not self.colours or matrix.xx * matrix.yy == matrix.xy * matrix.yx:
            return
        if self._is_linear and len(self.colours) >= _MANY_STOPS:
            yield from self._slices(box, matrix)
            return
        centre = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
        point = complex(*matrix.inverse().transformPoint(centre))
        along = (point - self._start) / ((self._end - self._start) or 1e-9)
        yield kind, box, self._colour_at(along.real if self._is_linear else abs(along))

    def _slices(self, box: Bounds, matrix: Transform) -> Iterator[tuple[Kind, Bounds, Rgba]]:
        start, end = (matrix.transformPoint((at.real, at.imag)) for at in (self._start, self._end))
        axis = int(abs(end[0] - start[0]) < abs(end[1] - start[1]))
        places = [start[axis] + (end[axis] - start[axis]) * offset for offset in self._offsets]
        around = zip([places[0], *places], places, [*places[1:], places[-1]], strict=False)
        for (before, own, after), colour in zip(around, self.colours, strict=True):
            low, high = sorted(((before + own) / 2, (own + after) / 2))
            part = list(box)
            part[axis], part[axis + 2] = max(low, box[axis]), min(high, box[axis + 2])
            yield Kind.STOP, (part[0], part[1], part[2], part[3]), colour

    def _colour_at(self, offset: float) -> Rgba:
        after = bisect(self._offsets, offset)
        if after in (0, len(self._offsets)):
            return self.colours[after - 1 if after else 0]
        low, high = self._offsets[after - 1 : after + 1]
        share = (offset - low) / (high - low)
        pairs = zip(self.colours[after - 1], self.colours[after], strict=True)
        red, green, blue, alpha = (one + (other - one) * share for one, other in pairs)
        return red, green, blue, alpha


def _colour_of(stop: Node) -> Rgba:
    red, green, blue, alpha = values.colour(stop.get("stop-color", "")) or (0, 0, 0, 1)
    return red, green, blue, alpha * min(1, max(0, length(stop.get("stop-opacity"), 1, 1)))
