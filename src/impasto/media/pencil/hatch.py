"""Hatching: parallel lines across a polygon, and the stencil that keeps them inside it."""

import math
from typing import Any, NamedTuple

import numpy as np

from impasto.core import interruption
from impasto.imaging import Size
from impasto.kernels import compiled, helper
from impasto.media.ink.curves import direction
from impasto.media.pencil.actions import Hatch
from impasto.media.pencil.kernel import OPEN, Floats, Stencil
from impasto.media.pencil.marks import Style
from impasto.media.pencil.options import PencilOptions
from impasto.media.pencil.polylines import Polylines, hold, hold_length

SPACING = 0.8
"""The default distance between lines, as a share of the tip's width."""
_ADVICE = "use a wider tip or spacing, or hatch less in one call"


class HatchedArea(NamedTuple):
    polygon: Floats
    lines: Floats
    """n × 2 × 2: the ends of each line, where it leaves the polygon or the page."""
    style: Style

    def marks(self) -> Polylines:
        """The lines run on past the edges, so that their tapered ends leave no pale border."""
        start, end = self.lines[:, 0], self.lines[:, 1]
        way = (end - start) / np.sqrt(np.square(end - start).sum(axis=1, keepdims=True))
        beyond = way * (self.style.width + 4)
        points = np.stack([start - beyond, end + beyond], axis=1)
        style = [*self.style.color, self.style.width, self.style.pressure, OPEN]
        return Polylines.of(points, np.arange(len(points) + 1) * 2, style * len(points))

    def stencil(self, size: Size) -> Stencil:
        stencil = np.zeros(size[::-1], np.bool_)
        xs, ys = self.polygon[:, 0].copy(), self.polygon[:, 1].copy()
        _fill(stencil, xs, ys, int(max(ys.min(), 0.0)), int(min(ys.max() + 1, len(stencil))))
        return stencil


def hatched_areas(
    action: Hatch, style: Style, options: PencilOptions, size: Size
) -> list[HatchedArea]:
    """Raises `RefusalError` if the call is over a limit."""
    hold(sum(len(area.points) for area in action.areas) // 2, options.max_points, "points")
    areas, length = [], 0.0
    for area in action.areas:
        interruption.check()
        own = style.changed_by(area, options.max_width)
        polygon = np.array(area.points, np.float64).reshape(-1, 2)
        angle = action.angle if area.angle is None else area.angle
        spacing = area.spacing or action.spacing or max(SPACING * own.width, 1.0)
        room = options.max_length - length
        lines, more = _lines(polygon, direction(angle), spacing, own.width, size, room)
        length += more
        hold_length(length, options.max_length, _ADVICE)
        areas.append(HatchedArea(polygon, lines, own))
    return areas


def _lines(
    polygon: Floats, way: tuple[float, float], spacing: float, tip: float, size: Size, room: float
) -> tuple[Floats, float]:
    """The lines on the page and their length. It gives up once that passes `room`."""
    ux, uy = way
    along, across = polygon[:, 0] * ux + polygon[:, 1] * uy, polygon[:, 1] * ux - polygon[:, 0] * uy
    low = max(across.min(), min(size[1] * ux, 0.0) - max(size[0] * uy, 0.0))
    high = min(across.max(), max(size[1] * ux, 0.0) - min(size[0] * uy, 0.0))
    found, length = _ends(along, across, low, high, way, spacing, tip, size, room)
    return np.array(found, np.float64).reshape(-1, 2, 2), length


@compiled
def _ends(
    along: Floats,
    across: Floats,
    low: float,
    high: float,
    way: tuple[float, float],
    spacing: float,
    tip: float,
    size: Size,
    room: float,
) -> tuple[list[tuple[float, float, float, float]], float]:
    ux, uy = way
    count = max(math.ceil((high - low) / spacing - 0.01), 1) if high > low else 0
    lines, length = [], 0.0
    for line in range(count):
        offset = (low + high) / 2 + (line - (count - 1) / 2) * spacing
        x, y = -offset * uy, offset * ux
        enters, leaves = -math.inf, math.inf
        for at, slope, side in (x, ux, size[0]), (y, uy, size[1]):
            if abs(slope) > 1e-9:
                one, other = (-tip / 2 - at) / slope, (side + tip / 2 - at) / slope
                enters, leaves = max(enters, min(one, other)), min(leaves, max(one, other))
        spans = _spans(along, across, offset, 0.45 * min(tip, spacing))
        # Each crossing of the polygon counts for a pixel, which bounds the work on a jagged one.
        length += len(spans) / 3
        for start, end in _joined(spans):
            first, last = max(start, enters), min(end, leaves)
            if last - first > 0.01:
                # A very short line still costs as much to draw as a dot.
                length += max(last - first, tip)
                # The hand goes back and forth.
                first, last = (last, first) if line % 2 else (first, last)
                lines.append((x + first * ux, y + first * uy, x + last * ux, y + last * uy))
        if length > room:
            break
    return lines, length


@helper
def _spans(along: Floats, across: Floats, offset: float, reach: float) -> list[tuple[float, float]]:
    """Where a line is inside the polygon, by its middle or by either of its sides.

    The middle alone would leave a bare sliver beside an edge that is nearly parallel to it.
    """
    spans = []
    for side in -reach, 0.0, reach:
        crossings = _crossings(along, across, offset + side)
        for index in range(0, len(crossings), 2):
            spans.append((crossings[index], crossings[index + 1]))
    return spans


@helper
def _joined(spans: list[tuple[float, float]]) -> list[tuple[float, float]]:
    _sort(spans)
    joined = spans[:1]
    for start, end in spans[1:]:
        if start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(joined[-1][1], end)
        else:
            joined.append((start, end))
    return joined


@compiled
def _fill(stencil: Stencil, xs: Floats, ys: Floats, top: int, bottom: int) -> None:
    """Set the pixels whose centres are inside, by the even-odd rule."""
    for y in range(top, bottom):
        crossings = _crossings(xs, ys, y + 0.5)
        for index in range(0, len(crossings), 2):
            first = max(math.ceil(crossings[index] - 0.5), 0)
            for x in range(first, min(math.ceil(crossings[index + 1] - 0.5), stencil.shape[1])):
                stencil[y, x] = True


@helper
def _crossings(along: Floats, across: Floats, offset: float) -> list[float]:
    """Where the line at `offset` across meets the polygon's edges, in order along it."""
    found = []
    for corner in range(len(along)):
        before, here = across[corner - 1], across[corner]
        if (before <= offset) != (here <= offset):
            share = (offset - before) / (here - before)
            found.append(along[corner - 1] + share * (along[corner] - along[corner - 1]))
    _sort(found)
    return found


@helper
def _sort(items: list[Any]) -> None:
    """Shell's sort, since Numba's own takes seconds to compile."""
    gap = len(items)
    while gap > 1:
        gap = max(gap * 5 // 11, 1)
        for index in range(gap, len(items)):
            item, at = items[index], index
            while at >= gap and item < items[at - gap]:
                items[at] = items[at - gap]
                at -= gap
            items[at] = item
