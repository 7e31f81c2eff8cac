"""Rubbing a pencil over the paper, touching only the pixels near its path.

Pixel (x, y) covers the square from (x, y) to (x + 1, y + 1). Only exactly rounded operations are
used, so the result is the same on every processor.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from impasto.kernels import compiled, helper, inlined
from impasto.media.pencil.paper import TILE
from impasto.media.pencil.pigment import LOAD, Layer, absorption

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Tooth = NDArray[np.float32]
Stencil = NDArray[np.bool_]
"""True where a pencil may touch the page. An empty one allows the whole page."""

OPEN, OUTLINE, DOTS = range(3)
"""The forms of a mark. Only an open one tapers."""

SLIP = 0.72
"""The share of the palest pencil's pigment that fails to stick on a full tooth."""

_WRAP = TILE - 1


class Lead(NamedTuple):
    """The pencil, for the length of one mark."""

    red: float
    green: float
    blue: float
    slip: float
    """How much of its pigment fails to stick where the tooth is already full."""
    radius: float
    pressure: float
    length: float
    tapers: bool
    soft: bool
    seed: int


@compiled
def lay_marks(
    layer: Layer,
    tooth: Tooth,
    stencil: Stencil,
    stale: Integers,
    points: Floats,
    steps: Floats,
    ends: Integers,
    styles: Floats,
    soft: bool,
    landed: NDArray[np.bool_],
    serial: int,
) -> None:
    """Draw marks, and note in `landed` which of them touched the paper.

    Mark n has the points from `ends[n]` to `ends[n + 1]`, each of them `steps` from the next, and a
    style of red, green, blue, width, pressure and form. `stale` (left, top, right, bottom) grows to
    hold what changes. `serial` counts the marks drawn before, and seeds the grain of each.
    """
    for mark in range(len(styles)):
        length = 0.0
        for index in range(ends[mark], ends[mark + 1]):
            length += steps[index]
        r, g, b = styles[mark, 0], styles[mark, 1], styles[mark, 2]
        radius, pressure, form = styles[mark, 3] / 2, styles[mark, 4], styles[mark, 5]
        red, green, blue = absorption(r, g, b)
        # Dark leads are the softest, and still take on a full tooth.
        slip = SLIP * max(max(r, g), b) / 255
        seed = (serial + 1) * 2654435761 >> 7 & 0xFFFFFF
        is_dot = length < 1
        tapers = form == OPEN and not is_dot
        lead = Lead(red, green, blue, slip, radius, pressure, length, tapers, soft, seed)
        travelled = 0.0
        for index in range(ends[mark], ends[mark + 1]):
            step = 0.0 if is_dot else steps[index]
            if pressure > 0 and (step > 0 or form == DOTS or (is_dot and index == ends[mark])):
                landed[mark] |= _rub(
                    layer, tooth, stencil, stale, lead, points, index, step, travelled
                )
            travelled += step
        serial += landed[mark]


@helper
def _rub(
    layer: Layer,
    tooth: Tooth,
    stencil: Stencil,
    stale: Integers,
    lead: Lead,
    points: Floats,
    index: int,
    length: float,
    travelled: float,
) -> bool:
    """Draw the segment that starts at a point, or a dot there if it has no length."""
    x0, y0, ux, uy = points[index, 0], points[index, 1], 1.0, 0.0
    reach = overlap = lead.radius + 0.6
    if length > 0:
        ux, uy = (points[index + 1, 0] - x0) / length, (points[index + 1, 1] - y0) / length
        overlap = 0.5 * lead.radius + 0.5
    x1, y1 = x0 + ux * length, y0 + uy * length
    wide, tall = reach * abs(uy) + overlap * abs(ux), reach * abs(ux) + overlap * abs(uy)
    left, right = max(min(x0, x1) - wide, 0.0), min(max(x0, x1) + wide + 1, float(layer.shape[1]))
    top, bottom = max(min(y0, y1) - tall, 0.0), min(max(y0, y1) + tall + 1, float(layer.shape[0]))
    if left >= right or top >= bottom:
        return False
    stale[0], stale[1] = min(stale[0], int(left)), min(stale[1], int(top))
    stale[2], stale[3] = max(stale[2], int(right)), max(stale[3], int(bottom))

    slope, half_span = (0.0, math.inf) if abs(uy) < 1e-9 else (ux / uy, reach / abs(uy))
    fade = 0.5 / overlap
    per_landing = 1 / min(0.2 * lead.length, 2 * lead.radius + 7)
    per_lifting = 1 / min(0.35 * lead.length, 4 * lead.radius + 16)
    facets, tremor = lead.seed & _WRAP, lead.seed >> 9 & _WRAP
    touched, masked = False, len(stencil) > 0
    for y in range(int(top), int(bottom)):
        dy = y + 0.5 - y0
        middle = x0 + dy * slope + 0.5
        for x in range(int(max(middle - half_span, left)), int(min(middle + half_span, right))):
            dx = x + 0.5 - x0
            along, across = dx * ux + dy * uy, dy * ux - dx * uy
            at, taper = travelled + along, 1.0
            if length > 0:
                # A segment fades in as the one before fades out, so that a joint is no darker.
                share = _unit(0.5 + along * fade) - _unit(0.5 + (along - length) * fade)
                distance = abs(across)
            else:
                share, distance = 1.0, math.sqrt(along * along + across * across)
            if lead.tapers:
                taper = _unit(min(at * per_landing, (lead.length - at) * per_lifting))
                taper *= 2 - taper
            radius = max(lead.radius * (0.35 + 0.65 * taper), 0.3)
            share *= _unit(radius + 0.5 - distance) * min(2 * radius, 1.0)
            if share > 0 and (not masked or stencil[y, x]):
                # The worn tip leaves streaks along the mark, and the hand's pressure wavers.
                streak = _noise(tooth, facets, 0.8 * across + 0.012 * at + 64)
                waver = _noise(tooth, tremor, 0.03 * at + 64)
                hand = (0.55 + 0.45 * taper) * (0.7 + 0.42 * streak + 0.2 * waver)
                off_centre = distance / (radius + 0.5)
                force = lead.pressure * hand * (1 - 0.45 * off_centre * off_centre)
                _deposit(layer, tooth, lead, x, y, force, share)
                touched = True
    return touched


@inlined
def _deposit(
    layer: Layer, tooth: Tooth, lead: Lead, x: int, y: int, force: float, share: float
) -> None:
    # The tip reaches further down into the tooth as it is pressed harder.
    paper = tooth[y & _WRAP, x & _WRAP]
    crumbs = tooth[(y + (lead.seed >> 3)) & _WRAP, (x + (lead.seed >> 12)) & _WRAP]
    caught = min(max(0.65 * paper + 0.4 * crumbs + 0.95 * force - 0.42, 0.15 * force), 1.0)
    held = layer[y, x, LOAD]
    if lead.soft:
        # A soft lead crumbles into the pits too, and takes the place of what they held.
        added = share * min(2.2 * caught * force, 0.94) * (1 - lead.slip * held)
        layer[y, x, 0] += added * (lead.red - layer[y, x, 0])
        layer[y, x, 1] += added * (lead.green - layer[y, x, 1])
        layer[y, x, 2] += added * (lead.blue - layer[y, x, 2])
        layer[y, x, LOAD] += added * (1 - held)
        return
    added = share * caught * min(0.12 + 0.72 * force, 4 * force) * (1 - lead.slip * held)
    # What the tooth cannot hold pushes out some of what it held. Its pits never quite fill.
    room = max(min(0.66 + paper, 1.0), held)
    kept = room / max(held + added, room)
    layer[y, x, 0] = (layer[y, x, 0] + added * lead.red) * kept
    layer[y, x, 1] = (layer[y, x, 1] + added * lead.green) * kept
    layer[y, x, 2] = (layer[y, x, 2] + added * lead.blue) * kept
    layer[y, x, LOAD] = (held + added) * kept


@helper
def _noise(tooth: Tooth, row: int, at: float) -> float:
    """Smooth noise from 0 to 1, read off one row of the paper."""
    cell = int(at)
    here, beyond = tooth[row, 3 * cell & _WRAP], tooth[row, 3 * cell + 3 & _WRAP]
    return float(here + (beyond - here) * (at - cell))


@helper
def _unit(value: float) -> float:
    return min(max(value, 0.0), 1.0)
