"""Compiled measures of how strong a picture's edges are in each cell, and which way they run.

A tensor has three planes, summed over channels: the energy, and the energy times the cosine and
the sine of twice the direction. Doubling the angle makes dark-to-light and light-to-dark the same.
"""

import numpy as np

from impasto.imaging.planes import Planes
from impasto.kernels import compiled, inlined


@compiled
def gradient_tensor(planes: Planes) -> Planes:
    """From Sobel's gradients, which respond to soft boundaries as well as to sharp ones."""
    channels, height, width = planes.shape
    out = np.zeros((3, height, width), np.float32)
    eighth = np.float32(0.125)
    for y in range(height):
        energy, cosine, sine = out[0, y], out[1, y], out[2, y]
        for channel in range(channels):
            above, row, below = _rows(planes[channel], y)
            for x in range(width - 2):
                falling, rising = below[x + 2] - above[x], above[x + 2] - below[x]
                level, upright = row[x + 2] - row[x], below[x + 1] - above[x + 1]
                dx = (falling + rising + level + level) * eighth
                dy = (falling - rising + upright + upright) * eighth
                energy[x + 1] += dx * dx + dy * dy
                cosine[x + 1] += dx * dx - dy * dy
                sine[x + 1] += (dx + dx) * dy
    return _bordered(out)


@compiled
def curvature_tensor(planes: Planes) -> Planes:
    """From second differences, which respond to lines and sharp edges, and hardly to a blur."""
    channels, height, width = planes.shape
    out = np.zeros((3, height, width), np.float32)
    diagonal = np.float32(0.6)  # A half, raised because the diagonal neighbours are further off.
    for y in range(height):
        energy, cosine, sine = out[0, y], out[1, y], out[2, y]
        for channel in range(channels):
            above, row, below = _rows(planes[channel], y)
            for x in range(width - 2):
                twice = row[x + 1] + row[x + 1]
                xx, yy = row[x] + row[x + 2] - twice, above[x + 1] + below[x + 1] - twice
                xy = (above[x] + below[x + 2] - above[x + 2] - below[x]) * diagonal
                energy[x + 1] += (xx + yy) * (xx + yy)
                cosine[x + 1] += (xx + yy) * (xx - yy)
                sine[x + 1] += (xx + yy) * xy
    return _bordered(out)


@inlined
def _rows(plane: Planes, y: int) -> tuple[Planes, Planes, Planes]:
    middle = min(max(y, 2), len(plane) - 3)
    return plane[middle - 1], plane[middle], plane[middle + 1]


@inlined
def _bordered(tensor: Planes) -> Planes:
    """The two outermost cells, which resampling distorts, repeat the third."""
    for plane in range(3):
        for y in range(tensor.shape[1]):
            row = tensor[plane, y]
            row[0] = row[1] = row[2]
            row[-1] = row[-2] = row[-3]
    return tensor


@compiled
def by_direction(tensor: Planes, knee: float) -> Planes:
    """The strength of edges in four directions, 45° apart. It is half its most at the knee.

    Strength saturates so that a black line can stand for a soft boundary.
    """
    out = np.empty((4, tensor.shape[1], tensor.shape[2]), np.float32)
    energy = tensor[0].ravel()
    scale = np.empty_like(energy)
    bend, tiny, zero = np.float32(knee), np.float32(1e-9), np.float32(0)
    for i in range(len(scale)):
        scale[i] = np.float32(1) / (energy[i] + bend * np.sqrt(energy[i]) + tiny)
    for direction in range(4):
        along, strength = tensor[1 + direction // 2].ravel(), out[direction].ravel()
        sign = np.float32(1 - 2 * (direction % 2))
        for i in range(len(scale)):
            strength[i] = max(sign * along[i], zero) * scale[i]
    return out
