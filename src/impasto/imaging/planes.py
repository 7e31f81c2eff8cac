"""Compiled loops over planes: float32 arrays of channels × rows × columns.

Inner loops run along whole rows, so that they vectorise without `fastmath`.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from impasto.imaging import Pixels

Planes = NDArray[np.float32]

compiled = njit(cache=True, nogil=True, error_model="numpy")


def resample(
    pixels: Pixels, shape: tuple[int, int], offset: tuple[float, float] = (0, 0)
) -> Planes:
    """Average a picture onto a grid moved by `offset` cells, as lightness and two colour axes.

    The axes are linear in sRGB's values and scaled so that distances are near CIELAB's.
    """
    rows = np.ascontiguousarray(pixels).reshape(len(pixels), -1)
    rows.flags.writeable = False  # Or Numba compiles the loop once for each kind of array.
    return _resample(
        rows,
        *_windows(pixels.shape[0], shape[0], offset[0]),
        *_windows(pixels.shape[1], shape[1], offset[1]),
    )


def _windows(length: int, cells: int, offset: float) -> tuple[NDArray[np.uint32], Planes]:
    """Along one axis, the pixels that each cell covers and their shares of it."""
    width = max(1.0, length / cells)
    starts = (np.arange(cells) + 0.5 + offset) * (length / cells) - width / 2
    starts = starts.clip(0, length - width)[:, None]
    covered = np.floor(starts) + np.arange(np.ceil(width) + 1)
    shares = (np.minimum(covered + 1, starts + width) - np.maximum(covered, starts)).clip(0) / width
    return np.minimum(covered, length - 1).astype(np.uint32), shares.astype(np.float32)


@compiled
def _resample(
    rows: Pixels, ys: NDArray[np.uint32], y_shares: Planes, xs: NDArray[np.uint32], x_shares: Planes
) -> Planes:
    out = np.empty((3, len(ys), len(xs)), np.float32)
    line = np.empty(rows.shape[1], np.float32)
    rgb = line.reshape(-1, 3)
    for y in range(len(ys)):
        line[:] = 0
        for tap in range(ys.shape[1]):
            row, share = rows[ys[y, tap]], y_shares[y, tap]
            if share > 0:
                for i in range(len(line)):
                    line[i] += share * np.float32(row[i])
        for x in range(len(xs)):
            red = green = blue = np.float32(0)
            for tap in range(xs.shape[1]):
                column, share = xs[x, tap], x_shares[x, tap]
                red += share * rgb[column, 0]
                green += share * rgb[column, 1]
                blue += share * rgb[column, 2]
            out[0, y, x] = 0.11 * red + 0.24 * green + 0.04 * blue
            out[1, y, x] = 0.3 * red - 0.42 * green + 0.12 * blue
            out[2, y, x] = 0.15 * red + 0.35 * green - 0.5 * blue
    return out


@compiled
def halve(planes: Planes) -> Planes:
    """Average each 2×2 block."""
    channels, height, width = planes.shape
    out = np.empty((channels, height // 2, width // 2), np.float32)
    for c in range(channels):
        for y in range(height // 2):
            upper, lower, row = planes[c, 2 * y], planes[c, 2 * y + 1], out[c, y]
            for x in range(len(row)):
                total = upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1]
                row[x] = total * np.float32(0.25)
    return out


def pyramid(frame: Planes) -> list[Planes]:
    half = halve(frame)
    return [frame, half, halve(half)]


def blur(planes: Planes, sigma: float) -> Planes:
    """A Gaussian blur, mirrored at the borders."""
    reach = int(2.5 * sigma + 0.5)
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    return _blur(planes, (weights / weights.sum()).astype(np.float32))


@compiled
def _blur(planes: Planes, weights: Planes) -> Planes:
    channels, height, width = planes.shape
    reach = len(weights) // 2
    out = np.zeros(planes.shape, np.float32)
    padded = np.empty(width + 2 * reach, np.float32)
    middle = padded[reach : reach + width]
    for c in range(channels):
        for y in range(height):
            padded[:] = 0
            for tap in range(len(weights)):
                _add(middle, planes[c, _mirror(y + tap - reach, height)], weights[tap])
            for x in range(reach):
                padded[x] = middle[_mirror(x - reach, width)]
                padded[reach + width + x] = middle[_mirror(width + x, width)]
            for tap in range(len(weights)):
                _add(out[c, y], padded[tap : tap + width], weights[tap])
    return out


@njit(inline="always")
def _add(total: Planes, row: Planes, weight: float) -> None:
    for x in range(len(total)):
        total[x] += weight * row[x]


@njit(inline="always")
def _mirror(index: int, length: int) -> int:
    return min(max(index, -index - 1), max(2 * length - index - 1, 0), length - 1)


@compiled
def structure_tensor(planes: Planes) -> Planes:
    """The products of Sobel's gradients, summed over channels.

    Its planes are the energy, and the energy times the cosine and sine of twice the direction.
    Doubling the angle makes dark-to-light and light-to-dark the same edge.
    """
    channels, height, width = planes.shape
    out = np.zeros((3, height, width), np.float32)
    level, rise = np.empty(width + 2, np.float32), np.empty(width + 2, np.float32)
    eighth = np.float32(0.125)
    for y in range(height):
        energy, cosine, sine = out[0, y], out[1, y], out[2, y]
        for c in range(channels):
            above, row = planes[c, max(y - 1, 0)], planes[c, y]
            below = planes[c, min(y + 1, height - 1)]
            for x in range(width):
                level[x + 1] = (above[x] + row[x] + row[x] + below[x]) * eighth
                rise[x + 1] = (below[x] - above[x]) * eighth
            level[0], level[-1], rise[0], rise[-1] = level[1], level[-2], rise[1], rise[-2]
            for x in range(width):
                dx = level[x + 2] - level[x]
                dy = rise[x] + rise[x + 1] + rise[x + 1] + rise[x + 2]
                energy[x] += dx * dx + dy * dy
                cosine[x] += dx * dx - dy * dy
                sine[x] += (dx + dx) * dy
    return out


@compiled
def correlate(fixed: Planes, moving: Planes, reach_y: int, reach_x: int) -> Planes:
    """The dot product of two stacks for every displacement of `moving` within reach."""
    channels, height, width = fixed.shape
    out = np.zeros((2 * reach_y + 1, 2 * reach_x + 1), np.float32)
    totals = np.empty(width, np.float32)
    for dy in range(-reach_y, reach_y + 1):
        for dx in range(-reach_x, reach_x + 1):
            totals[:] = 0
            for c in range(channels):
                for y in range(max(0, -dy), min(height, height - dy)):
                    one = fixed[c, y, max(0, -dx) :]
                    other = moving[c, y + dy, max(0, dx) :]
                    for x in range(width - abs(dx)):
                        totals[x] += one[x] * other[x]
            out[dy + reach_y, dx + reach_x] = totals.sum()
    return out
