"""Laying ink along a polyline, touching only the pixels near it.

Pixel (x, y) covers the square from (x, y) to (x + 1, y + 1). Only exactly rounded operations are
used, so the result is the same on every processor. Indices are unsigned, which spares each of them
Numba's test for a negative one.
"""

import math

import numpy as np
from numpy.typing import NDArray

from impasto.imaging import Pixels
from impasto.kernels import compiled, helper

Indices = NDArray[np.uint32]


@compiled
def lay_ink(
    canvas: Pixels,
    coverage: NDArray[np.uint8],
    touched: Indices,
    path: NDArray[np.float64],
    width: float,
    rounded: bool,
    red: int,
    green: int,
    blue: int,
) -> NDArray[np.uint8]:
    """Draw a stroke, and return the former colours of the pixels under it.

    `coverage` (all zero, and left so) and `touched` are scratch space.
    """
    count = cover_path(coverage, touched, 0, canvas.shape, path, width, rounded)
    flat, former = canvas.reshape(-1), np.empty(3 * count, np.uint8)
    # In a loop of its own, many rows of the canvas are fetched from memory at once.
    for index in range(count):
        pixel = touched[np.uint32(index)]
        for channel in range(3):
            former[np.uint32(3 * index + channel)] = flat[np.uint32(3 * pixel + channel)]
    for index in range(count):
        pixel = touched[np.uint32(index)]
        alpha = np.int64(coverage[pixel])
        coverage[pixel] = 0
        for channel, ink in enumerate((red, green, blue)):
            old = former[np.uint32(3 * index + channel)]
            mixed = np.uint32(old * (255 - alpha) + ink * alpha + 127) // np.uint32(255)
            flat[np.uint32(3 * pixel + channel)] = mixed
    return former


@compiled
def lift_ink(
    canvas: Pixels,
    coverage: NDArray[np.uint8],
    touched: Indices,
    path: NDArray[np.float64],
    width: float,
    rounded: bool,
    former: NDArray[np.uint8],
) -> None:
    """Take a stroke back. Its pixels are found again, since a list of them would be large."""
    flat = canvas.reshape(-1)
    for index in range(cover_path(coverage, touched, 0, canvas.shape, path, width, rounded)):
        coverage[touched[index]] = 0
        for channel in range(3):
            flat[3 * touched[index] + channel] = former[3 * index + channel]


@compiled
def cover_path(
    coverage: NDArray[np.uint8],
    touched: Indices,
    count: int,
    shape: tuple[int, ...],
    path: NDArray[np.float64],
    width: float,
    rounded: bool,
) -> int:
    """Raise the coverage along a path. `count` pixels are in `touched`; return the new count.

    `coverage` and `touched` have one entry a pixel. Segments share the coverage, so that joints are
    not inked twice.
    """
    for index in range(len(path) - 1):
        flat_start = not rounded and index == 0
        flat_end = not rounded and index == len(path) - 2
        count = _cover(coverage, touched, count, shape, path, index, width, flat_start, flat_end)
    return count


@helper
def _cover(
    coverage: NDArray[np.uint8],
    touched: Indices,
    count: int,
    shape: tuple[int, ...],
    path: NDArray[np.float64],
    index: int,
    width: float,
    flat_start: bool,
    flat_end: bool,
) -> int:
    rows, columns = shape[0], shape[1]
    x0, y0, x1, y1 = path[index, 0], path[index, 1], path[index + 1, 0], path[index + 1, 1]
    length = math.sqrt((x1 - x0) * (x1 - x0) + (y1 - y0) * (y1 - y0))
    ux, uy = ((x1 - x0) / length, (y1 - y0) / length) if length > 1e-9 else (1.0, 0.0)
    # A stroke thinner than a pixel is drawn one pixel wide, and fainter.
    reach, strength = max(width, 1.0) / 2 + 0.5, 255 * min(width, 1.0)
    left, right = max(min(x0, x1) - reach, 0.0), min(max(x0, x1) + reach, columns - 0.5)
    top, bottom = max(min(y0, y1) - reach, 0.0), min(max(y0, y1) + reach, rows - 0.5)
    if left > right or top > bottom:
        return count
    level = abs(uy) < 1e-9
    slope, half_span = (0.0, math.inf) if level else (ux / uy, reach / abs(uy))

    for y in range(int(top), int(bottom) + 1):
        dy = y + 0.5 - y0
        middle = x0 + dy * slope
        first, last = max(left, middle - half_span + 0.5), min(right, middle + half_span - 0.5)
        if last < 0 or first > columns:
            continue
        for x in range(int(first), int(last) + 1):
            dx = x + 0.5 - x0
            along, across = dx * ux + dy * uy, abs(dy * ux - dx * uy)
            share = min(reach - across, 1.0)
            if not 0.5 <= along <= length - 0.5:
                past = max(0.0 if flat_start else -along, 0.0 if flat_end else along - length)
                if past > 0:
                    share = min(reach - math.sqrt(across * across + past * past), 1.0)
                if flat_start:
                    share = min(share, along + 0.5)
                if flat_end:
                    share = min(share, length - along + 0.5)
            alpha = int(max(share, 0.0) * strength + 0.5)
            pixel = np.uint32(y * columns + x)
            if alpha > coverage[pixel]:
                if coverage[pixel] == 0:
                    touched[np.uint32(count)] = pixel
                    count += 1
                coverage[pixel] = alpha
    return count
