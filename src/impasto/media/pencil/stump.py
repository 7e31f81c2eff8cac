"""Smudging. Pixels only trade pigment, so none is made, and the page never grows darker."""

import math

import numpy as np
from numba import njit
from numpy.typing import NDArray

from impasto.media.pencil.pigment import Layer, apparent

FEATHER = 10
"""The stump bears less within this many pixels of the rectangle's edge."""
LOOSE = 0.85
"""The share of pigment that can move. The rest stays in the tooth, and keeps some grain."""
_DARKNESS = 4


@njit(cache=True, nogil=True)
def smudge(layer: Layer, left: int, top: int, right: int, bottom: int, strength: float) -> None:
    rows, columns = bottom - top, right - left
    before = np.empty((rows, columns, 5), np.float32)
    for y in range(rows):
        for x in range(columns):
            held = layer[top + y, left + x]
            for channel in range(4):
                before[y, x, channel] = held[channel]
            total, squares = _moments(held[0], held[1], held[2])
            before[y, x, _DARKNESS] = 2 * total - squares

    after = before.copy()
    down, across = _bearing(top, bottom, layer.shape[0]), _bearing(left, right, layer.shape[1])
    for reach, rate in (7, strength * strength), (4, strength), (2, 1.0), (1, 1.0):
        _trade(after, down, across, 0, reach, rate)
        _trade(after, down, across, reach, 0, rate)

    moved = LOOSE * math.sqrt(strength)
    for y in range(rows):
        for x in range(columns):
            mixed = after[y, x]
            for channel in range(5):
                mixed[channel] = before[y, x, channel] * (1 - moved) + mixed[channel] * moved
            # Pigment looks darker spread out than heaped up. The stump keeps the excess.
            total, squares = _moments(mixed[0], mixed[1], mixed[2])
            root = math.sqrt(max(total * total - squares * mixed[_DARKNESS], 0.0))
            kept = min(mixed[_DARKNESS] / (total + root), 1.0) if total > 0 else 1.0
            for channel in range(4):
                layer[top + y, left + x, channel] = mixed[channel] * kept


@njit(cache=True, nogil=True)
def _moments(red: float, green: float, blue: float) -> tuple[float, float]:
    r, g, b = apparent(float(red), float(green), float(blue))
    return r + g + b, r * r + g * g + b * b


@njit(cache=True, nogil=True)
def _bearing(first: int, last: int, side: int) -> NDArray[np.float64]:
    feather = min(FEATHER, (last - first) / 4)
    bearing = np.ones(last - first)
    for at in range(last - first):
        if first > 0:
            bearing[at] = min(bearing[at], (at + 0.5) / feather)
        if last < side:
            bearing[at] = min(bearing[at], (last - first - at - 0.5) / feather)
    return bearing


@njit(cache=True, nogil=True)
def _trade(
    patch: NDArray[np.float32],
    down: NDArray[np.float64],
    across: NDArray[np.float64],
    dy: int,
    dx: int,
    rate: float,
) -> None:
    """Each pixel trades with the one that is (dx, dy) away."""
    former = patch.copy()
    for y in range(len(down) - dy):
        for x in range(len(across) - dx):
            share = 0.3 * rate * min(down[y] * across[x], down[y + dy] * across[x + dx])
            for channel in range(5):
                flow = share * (former[y + dy, x + dx, channel] - former[y, x, channel])
                patch[y, x, channel] += flow
                patch[y + dy, x + dx, channel] -= flow
