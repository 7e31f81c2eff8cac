"""The contour map of an island."""

import numpy as np

from impasto.suites.figures.shapes import SIDE
from impasto.suites.figures_hard.drawing import LineDrawing, require
from impasto.suites.figures_hard.geometry import (
    CENTRE,
    Warp,
    random_point,
    resampled,
    travelled,
)

CELL = 8
CLOSEST, SHORTEST = 10, 90
"""The least distance between contours of different heights, and the length of the least ring."""


def contours(drawing: LineDrawing, hills: int, spread: int, length: int) -> None:
    """Hills and hollows of radius `spread` give contours of about this total `length`."""
    from skimage.measure import find_contours

    random, axis = drawing.random, np.arange(0, SIDE + 1, CELL)
    page = axis + 1j * axis[:, None]
    land, relief = Warp(random, 0.45, 4 * spread)(page), np.zeros(page.shape)
    for index in range(hills):
        distance = abs(land - random_point(random, 110)) / (spread * random.uniform(0.8, 1.3))
        relief += (-1) ** index * random.uniform(0.6, 1) * np.exp(-(distance**2))
    offset = (page - CENTRE) / 505
    coast = 1 - (abs(offset.real) ** 3 + abs(offset.imag) ** 3) ** (2 / 3)
    height = np.maximum(coast, 0) * (1 + 0.95 * np.tanh(relief))
    slope = np.hypot(*np.gradient(height, CELL))
    # By the coarea formula, the contours' length is the total slope divided by their interval.
    interval = slope.sum() * CELL**2 / length
    require(interval / slope[height > interval / 2].max() >= CLOSEST)
    levels = np.arange(interval / 2, height.max(), interval)
    for index, level in enumerate(levels):
        for ring in find_contours(height, level):
            path = CELL * (ring[:, 1] + 1j * ring[:, 0])
            if travelled(path)[-1] >= SHORTEST:
                colour = drawing.colours[3 * index // len(levels)]
                drawing.add("contour", colour, resampled(path, 14), width=3, smooth=True)
