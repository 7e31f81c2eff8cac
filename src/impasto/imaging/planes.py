"""Compiled filters for planes: float32 arrays of channels × rows × columns.

Every reduction in size is a Gaussian one. A plain average of blocks would make a thin line's
strength depend on where it falls in a block. Inner loops run along whole rows, so that they
vectorise without `fastmath`, which would let results differ between processors.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from impasto.imaging import Pixels
from impasto.kernels import compiled, helper, inlined

Planes = NDArray[np.float32]


SOFTNESS = 0.8  # The blur of `resample`, in cells. `shrink` keeps it about the same.
AXES = np.array([[0.11, 0.24, 0.04], [0.3, -0.42, 0.12], [0.15, 0.35, -0.5]], np.float32)
BAND = 32  # Rows that `resample` works on at once.
LANES = 64  # Running sums that are kept apart, so that adding vectorises in a fixed order.


def resample(pixels: Pixels, shape: tuple[int, int]) -> Planes:
    """Average a picture onto a grid, as lightness and two colour axes.

    The axes are linear in sRGB's values and scaled so that distances are near CIELAB's.
    """
    rows = np.ascontiguousarray(pixels).reshape(len(pixels), -1)
    rows.flags.writeable = False  # Or Numba compiles the loop once for each kind of array.
    return _resample(rows, *_windows(len(rows), shape[0]), *_windows(pixels.shape[1], shape[1]))


@lru_cache(maxsize=64)
def _windows(length: int, cells: int) -> tuple[NDArray[np.uint32], Planes]:
    """Along one axis, the pixels that each cell covers and their shares of it."""
    step = length / cells
    sigma = max(SOFTNESS * step, 0.6)
    reach = 2 * math.ceil(1.4 * sigma)  # Even, so that the taps come in fours.
    centres = (np.arange(cells)[:, None] + 0.5) * step - 0.5
    covered = np.floor(centres) + np.arange(1 - reach, 1 + reach)
    shares = np.exp(-0.5 * ((covered - centres) / sigma) ** 2)
    shares /= shares.sum(axis=1, keepdims=True)
    return covered.clip(0, length - 1).astype(np.uint32), shares.astype(np.float32)


@compiled
def _resample(
    rows: Pixels, ys: NDArray[np.uint32], y_shares: Planes, xs: NDArray[np.uint32], x_shares: Planes
) -> Planes:
    """Average down a band of the picture. Then turn the band on its side and do so again."""
    out = np.empty((3, len(ys), len(xs)), np.float32)
    # Padded, or the rows of a picture 1024 px wide all compete for the same place in the cache.
    band = np.zeros((BAND, rows.shape[1] + 16), np.float32)
    turned = np.empty((rows.shape[1], BAND), np.float32)
    columns = turned.reshape(-1, 3 * BAND)
    cells = np.empty((len(xs), 3 * BAND), np.float32)
    for top in range(0, len(ys), BAND):
        height = min(BAND, len(ys) - top)
        _average(rows, ys[top : top + height], y_shares[top : top + height], band)
        for i in range(len(turned)):
            for y in range(BAND):
                turned[i, y] = band[y, i]
        _average(columns, xs, x_shares, cells)
        for y in range(height):
            for x in range(len(xs)):
                red, green, blue = cells[x, y], cells[x, BAND + y], cells[x, 2 * BAND + y]
                for axis in range(3):
                    value = AXES[axis, 0] * red + AXES[axis, 1] * green + AXES[axis, 2] * blue
                    out[axis, top + y, x] = value
    return out


@inlined
def _average(rows: Pixels | Planes, taps: NDArray[np.uint32], shares: Planes, out: Planes) -> None:
    for y in range(len(taps)):
        line, tap, share = out[y], taps[y], shares[y]
        line[:] = 0
        for t in range(0, len(tap), 4):
            a, b, c, d = rows[tap[t]], rows[tap[t + 1]], rows[tap[t + 2]], rows[tap[t + 3]]
            p, q, r, s = share[t], share[t + 1], share[t + 2], share[t + 3]
            for i in range(len(a)):
                line[i] += p * a[i] + q * b[i] + r * c[i] + s * d[i]


@compiled
def shrink(planes: Planes) -> Planes:
    """Halve each side, with binomial weights over eight cells."""
    channels, height, width = planes.shape
    out = np.empty((channels, height // 2, width // 2), np.float32)
    line = np.empty(width + 6, np.float32)
    p, q, r, s = (
        np.float32(1 / 128),
        np.float32(7 / 128),
        np.float32(21 / 128),
        np.float32(35 / 128),
    )
    for channel in range(channels):
        plane = planes[channel]
        for y in range(height // 2):
            top, last = 2 * y, height - 1
            a, b, c = plane[max(top - 3, 0)], plane[max(top - 2, 0)], plane[max(top - 1, 0)]
            d, e, f = plane[top], plane[top + 1], plane[min(top + 2, last)]
            g, h = plane[min(top + 3, last)], plane[min(top + 4, last)]
            for x in range(width):
                outer = p * (a[x] + h[x]) + q * (b[x] + g[x])
                line[x + 3] = outer + r * (c[x] + f[x]) + s * (d[x] + e[x])
            for x in range(3):
                line[x], line[width + 3 + x] = line[3], line[width + 2]
            row = out[channel, y]
            for x in range(width // 2):
                i = 2 * x
                outer = p * (line[i] + line[i + 7]) + q * (line[i + 1] + line[i + 6])
                row[x] = outer + r * (line[i + 2] + line[i + 5]) + s * (line[i + 3] + line[i + 4])
    return out


def pyramid(frame: Planes, levels: int) -> list[Planes]:
    """The frame at so many sizes, the coarsest first."""
    sizes = [frame]
    while len(sizes) < levels:
        sizes.insert(0, shrink(sizes[0]))
    return sizes


def blur(planes: Planes, sigma: float) -> Planes:
    """A Gaussian blur, mirrored at the borders."""
    return _filter(planes, _gaussian(sigma), _gaussian(sigma))


@lru_cache
def _gaussian(sigma: float) -> Planes:
    reach = int(2.5 * sigma + 0.5)
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    return np.asarray(weights / weights.sum(), np.float32)


def shift(planes: Planes, dy: float, dx: float) -> Planes:
    """Give each cell the value that lies so many cells from it, mirrored at the borders."""
    return _filter(planes, _offset(dy), _offset(dx)) if dy or dx else planes


@compiled
def _offset(cells: float) -> Planes:
    reach = int(abs(cells)) + 2
    weights = np.empty(2 * reach + 1, np.float32)
    for tap in range(len(weights)):
        weights[tap] = cubic(tap - reach - cells)
    return weights


@compiled
def cubic(offset: float) -> float:
    """Catmull and Rom's weight for a sample that lies so far from the point to interpolate."""
    far = abs(offset)
    if far < 1:
        return (1.5 * far - 2.5) * far * far + 1
    return ((2.5 - 0.5 * far) * far - 4) * far + 2 if far < 2 else 0.0


@compiled
def _filter(planes: Planes, down: Planes, across: Planes) -> Planes:
    """Filter a whole padded plane as one long row, since its own rows are too short for speed."""
    channels, height, width = planes.shape
    reach_y, reach_x = len(down) // 2, len(across) // 2
    stride = width + 2 * reach_x
    out = np.empty(planes.shape, np.float32)
    padded = np.empty((height + 2 * reach_y, stride), np.float32)
    tall, wide = np.empty(height * stride, np.float32), np.empty(height * stride, np.float32)
    for channel in range(channels):
        for y in range(len(padded)):
            source, row = planes[channel, _mirror(y - reach_y, height)], padded[y]
            middle = row[reach_x:]
            for x in range(width):
                middle[x] = source[x]
            for x in range(reach_x):
                row[x] = source[_mirror(x - reach_x, width)]
                middle[width + x] = source[_mirror(width + x, width)]
        _convolve(tall, padded.ravel(), down, stride)
        _convolve(wide[: len(wide) - 2 * reach_x], tall, across, 1)
        for y in range(height):
            source, row = wide[y * stride :], out[channel, y]
            for x in range(width):
                row[x] = source[x]
    return out


@helper
def _convolve(total: Planes, values: Planes, weights: Planes, step: int) -> None:
    total[:] = 0
    for tap in range(len(weights)):
        weight, moved = weights[tap], values[tap * step :]
        if weight != 0:
            for i in range(len(total)):
                total[i] += weight * moved[i]


@inlined
def _mirror(index: int, length: int) -> int:
    return min(max(index, -index - 1), max(2 * length - index - 1, 0), length - 1)


@compiled
def dot(one: Planes, other: Planes) -> float:
    """The dot product over the shorter of two rows. BLAS's sums depend on the processor."""
    length = min(len(one), len(other))
    lanes = np.zeros(LANES, np.float32)
    whole = length - length % LANES
    for start in range(0, whole, LANES):
        a, b = one[start:], other[start:]
        for i in range(LANES):
            lanes[i] += a[i] * b[i]
    for i in range(whole, length):
        lanes[i - whole] += one[i] * other[i]
    return _sum(lanes)


@compiled
def total(values: Planes) -> float:
    lanes = np.zeros(LANES, np.float32)
    whole = len(values) - len(values) % LANES
    for start in range(0, whole, LANES):
        part = values[start:]
        for i in range(LANES):
            lanes[i] += part[i]
    for i in range(whole, len(values)):
        lanes[i - whole] += values[i]
    return _sum(lanes)


@inlined
def _sum(lanes: Planes) -> float:
    result = 0.0
    for i in range(LANES):
        result += lanes[i]
    return result
