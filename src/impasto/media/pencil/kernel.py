"""Rubbing a pencil over the paper, touching only the pixels near its path.

Pixel (x, y) covers the square from (x, y) to (x + 1, y + 1). Only exactly rounded operations are
used, so the result is the same on every processor.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from impasto.media.pencil.paper import TILE
from impasto.media.pencil.pigment import LOAD, Layer, absorption

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Tooth = NDArray[np.float32]

OPEN, OUTLINE, DOTS = range(3)
"""The forms of a mark. Only an open one tapers."""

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
    landing: float
    """The length of the taper at the start; `lifting` is that at the end."""
    lifting: float
    seed: int


@njit(cache=True, nogil=True)
def measure(points: Floats, ends: Integers, styles: Floats, width: int, height: int) -> float:
    """The length of a batch. No segment counts for more than could lie on the page."""
    diagonal = math.sqrt(width * width + height * height)
    total = 0.0
    for mark in range(len(styles)):
        if styles[mark, 5] != DOTS:
            for index in range(ends[mark], ends[mark + 1] - 1):
                total += min(_distance(points, index), diagonal)
    return total


@njit(cache=True, nogil=True)
def lay_marks(
    layer: Layer,
    tooth: Tooth,
    stale: Integers,
    points: Floats,
    ends: Integers,
    styles: Floats,
    serial: int,
) -> NDArray[np.bool_]:
    """Draw marks, and return which of them touched the paper.

    Mark n has the points from `ends[n]` to `ends[n + 1]`, and a style of red, green, blue, width,
    pressure and form. `stale` (left, top, right, bottom) grows to hold what changes. `serial`
    counts the marks drawn before, and seeds the grain of each.
    """
    landed = np.zeros(len(styles), np.bool_)
    for mark in range(len(styles)):
        first, last = ends[mark], ends[mark + 1] - 1
        length = 0.0
        if styles[mark, 5] != DOTS:
            for index in range(first, last):
                length += _distance(points, index)
        lead = _lead(styles[mark], length, serial)
        if lead.pressure == 0:
            continue
        if length < 1:
            for index in range(first, last + 1 if styles[mark, 5] == DOTS else first + 1):
                landed[mark] |= _dab(layer, tooth, stale, lead, points[index, 0], points[index, 1])
        else:
            travelled = 0.0
            for index in range(first, last):
                landed[mark] |= _rub(layer, tooth, stale, lead, points, index, travelled)
                travelled += _distance(points, index)
        serial += landed[mark]
    return landed


@njit(cache=True, nogil=True, inline="always")
def _distance(points: Floats, index: int) -> float:
    dx, dy = points[index + 1, 0] - points[index, 0], points[index + 1, 1] - points[index, 1]
    return math.sqrt(dx * dx + dy * dy)


@njit(cache=True, nogil=True)
def _lead(style: Floats, length: float, serial: int) -> Lead:
    red, green, blue = absorption(style[0], style[1], style[2])
    width, tapers = style[3], style[5] == OPEN
    # Dark leads are the softest, and still take on a full tooth.
    slip = 0.72 * max(style[0], style[1], style[2]) / 255
    landing = min(0.2 * length, width + 7) if tapers else 0.0
    lifting = min(0.35 * length, 2 * width + 16) if tapers else 0.0
    seed = (serial + 1) * 2654435761 >> 7 & 0xFFFFFF
    return Lead(red, green, blue, slip, width / 2, style[4], length, landing, lifting, seed)


@njit(cache=True, nogil=True, error_model="numpy")
def _rub(
    layer: Layer,
    tooth: Tooth,
    stale: Integers,
    lead: Lead,
    points: Floats,
    index: int,
    travelled: float,
) -> bool:
    """Draw one segment. It fades in as the one before fades out, so a joint is no darker."""
    x0, y0, x1, y1 = points[index, 0], points[index, 1], points[index + 1, 0], points[index + 1, 1]
    length = _distance(points, index)
    reach, overlap = lead.radius + 0.6, 0.5 * lead.radius + 0.5
    if length < 1e-9:
        return False
    ux, uy = (x1 - x0) / length, (y1 - y0) / length
    wide, tall = reach * abs(uy) + overlap * abs(ux), reach * abs(ux) + overlap * abs(uy)
    left, top, right, bottom = _claim(
        layer, stale, min(x0, x1) - wide, min(y0, y1) - tall, max(x0, x1) + wide, max(y0, y1) + tall
    )
    level = abs(uy) < 1e-9
    slope, half_span = (0.0, math.inf) if level else (ux / uy, reach / abs(uy))
    fade = 0.5 / overlap
    per_landing, per_lifting = 1 / max(lead.landing, 1e-9), 1 / max(lead.lifting, 1e-9)
    facets, tremor = lead.seed & _WRAP, lead.seed >> 9 & _WRAP
    touched = False
    for y in range(top, bottom):
        dy = y + 0.5 - y0
        middle = x0 + dy * slope
        first = min(max(middle - half_span + 0.5, left), right)
        for x in range(int(first), int(max(min(middle + half_span + 0.5, right), first))):
            dx = x + 0.5 - x0
            along, across = dx * ux + dy * uy, dy * ux - dx * uy
            share = _unit(0.5 + along * fade) - _unit(0.5 + (along - length) * fade)
            at = travelled + along
            taper = 1.0
            if lead.landing > 0:
                taper = _unit(min(at * per_landing, (lead.length - at) * per_lifting))
                taper *= 2 - taper
            # The worn tip leaves streaks along the mark, and the hand's pressure wavers.
            streak = _noise(tooth, facets, 0.8 * across + at * 0.012 + 64)
            waver = _noise(tooth, tremor, at * 0.03 + 64)
            force = (0.55 + 0.45 * taper) * (0.7 + 0.42 * streak + 0.2 * waver)
            radius = lead.radius * (0.35 + 0.65 * taper)
            touched |= _deposit(layer, tooth, lead, x, y, abs(across), radius, force, share)
    return touched


@njit(cache=True, nogil=True, error_model="numpy")
def _dab(layer: Layer, tooth: Tooth, stale: Integers, lead: Lead, cx: float, cy: float) -> bool:
    radius = max(lead.radius, 0.6)
    reach = radius + 0.6
    left, top, right, bottom = _claim(layer, stale, cx - reach, cy - reach, cx + reach, cy + reach)
    touched = False
    for y in range(top, bottom):
        for x in range(left, right):
            dx, dy = x + 0.5 - cx, y + 0.5 - cy
            distance = math.sqrt(dx * dx + dy * dy)
            touched |= _deposit(layer, tooth, lead, x, y, distance, radius, 1.15, 1.0)
    return touched


@njit(cache=True, nogil=True, error_model="numpy", inline="always")
def _deposit(
    layer: Layer,
    tooth: Tooth,
    lead: Lead,
    x: int,
    y: int,
    distance: float,
    radius: float,
    force: float,
    share: float,
) -> bool:
    """Leave pigment on a pixel at some distance from the middle of the tip."""
    share *= _unit(radius + 0.5 - distance) * min(2 * radius, 1.0)
    if share <= 0:
        return False
    off_centre = distance / (radius + 0.5)
    force *= lead.pressure * (1 - 0.45 * off_centre * off_centre)
    # The tip reaches further down into the tooth as it is pressed harder.
    crumbs = tooth[(y + (lead.seed >> 3)) & _WRAP, (x + (lead.seed >> 12)) & _WRAP]
    paper = tooth[y & _WRAP, x & _WRAP]
    height = 0.62 * paper + 0.38 * crumbs
    caught = min(max(1.05 * height + 0.95 * force - 0.42, 0.15 * force), 1.0)
    added = (
        share * caught * min(0.12 + 0.72 * force, 4 * force) * (1 - lead.slip * layer[y, x, LOAD])
    )
    # What the tooth cannot hold pushes out some of what it held. Its pits never quite fill.
    load = layer[y, x, LOAD] + added
    room = max(min(0.66 + paper, 1.0), layer[y, x, LOAD])
    kept = room / max(load, room)
    layer[y, x, 0] = (layer[y, x, 0] + added * lead.red) * kept
    layer[y, x, 1] = (layer[y, x, 1] + added * lead.green) * kept
    layer[y, x, 2] = (layer[y, x, 2] + added * lead.blue) * kept
    layer[y, x, LOAD] = load * kept
    return True


@njit(cache=True, nogil=True, inline="always")
def _claim(
    layer: Layer, stale: Integers, x1: float, y1: float, x2: float, y2: float
) -> tuple[int, int, int, int]:
    """The pixels of the page in a box, which are marked stale."""
    left, right = int(max(x1, 0.0)), int(min(x2 + 1, layer.shape[1]))
    top, bottom = int(max(y1, 0.0)), int(min(y2 + 1, layer.shape[0]))
    if left >= right or top >= bottom:
        return 0, 0, 0, 0
    stale[0], stale[1] = min(stale[0], left), min(stale[1], top)
    stale[2], stale[3] = max(stale[2], right), max(stale[3], bottom)
    return left, top, right, bottom


@njit(cache=True, nogil=True, inline="always")
def _noise(tooth: Tooth, row: int, at: float) -> float:
    """Smooth noise from 0 to 1, read off one row of the paper."""
    cell = int(at)
    here, beyond = tooth[row, 3 * cell & _WRAP], tooth[row, 3 * cell + 3 & _WRAP]
    return float(here + (beyond - here) * (at - cell))


@njit(cache=True, nogil=True, inline="always")
def _unit(value: float) -> float:
    return min(max(value, 0.0), 1.0)
