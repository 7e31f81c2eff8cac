"""How far a whole drawing lies from its place."""

import math

import numpy as np
from numpy.typing import NDArray

from impasto.imaging.planes import Planes, cubic, dot
from impasto.kernels import compiled, helper

EAGERNESS = 3  # The power of the fit against the discount. The score itself has the last word.
FINEST_STEP = 1 / 256  # In cells.


def displacement(fixed: Planes, moving: Planes, farthest: float) -> tuple[float, float]:
    """The shift, in cells down and across, that best trades a good fit against its `discount`."""
    fits = _correlate(fixed, moving, math.ceil(farthest) + 1)
    return _best_shift(fits, farthest)


@compiled
def discount(dy: float, dx: float, farthest: float) -> float:
    return max(1 - math.hypot(dy, dx) / farthest, 0.0)


@compiled
def _correlate(fixed: Planes, moving: Planes, reach: int) -> NDArray[np.float64]:
    """The dot product of two stacks for every whole displacement of `moving` within reach."""
    channels, height, width = fixed.shape
    padded = np.zeros((2, channels, height + reach, width + reach), np.float32)
    for channel in range(channels):
        for y in range(height):
            for x in range(width):
                padded[0, channel, y, x] = fixed[channel, y, x]
                padded[1, channel, y, x] = moving[channel, y, x]
    one, other = padded[0].ravel(), padded[1].ravel()
    fits = np.zeros((2 * reach + 1, 2 * reach + 1))
    for dy in range(-reach, reach + 1):
        for dx in range(-reach, reach + 1):
            if math.hypot(dy, dx) < reach + 0.5:
                offset = dy * (width + reach) + dx
                fits[dy + reach, dx + reach] = dot(one[max(-offset, 0) :], other[max(offset, 0) :])
    return fits


@compiled
def _best_shift(fits: NDArray[np.float64], farthest: float) -> tuple[float, float]:
    """Search a grid of half cells, and then ever more finely around the best point."""
    best, best_y, best_x = 0.0, 0.0, 0.0
    step, span = 0.5, int(2 * farthest)
    while step >= FINEST_STEP:
        around_y, around_x = best_y, best_x
        for row in range(-span, span + 1):
            for column in range(-span, span + 1):
                dy, dx = around_y + row * step, around_x + column * step
                kept = discount(dy, dx, farthest)
                worth = kept * _between(fits, dy, dx) ** EAGERNESS if kept > 0 else 0.0
                if worth > best:
                    best, best_y, best_x = worth, dy, dx
        step, span = step / 2, 2
    return best_y, best_x


@helper
def _between(fits: NDArray[np.float64], dy: float, dx: float) -> float:
    reach, fit = len(fits) // 2, 0.0
    for y in range(math.floor(dy) - 1, math.floor(dy) + 3):
        for x in range(math.floor(dx) - 1, math.floor(dx) + 3):
            fit += fits[y + reach, x + reach] * cubic(y - dy) * cubic(x - dx)
    return fit
