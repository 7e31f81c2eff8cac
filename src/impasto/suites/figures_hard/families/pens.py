"""Broken, uneven rings, in which every stroke has its own colour and width."""

import math
from itertools import pairwise

import numpy as np

from impasto.suites.figures_hard.drawing import LineDrawing, require
from impasto.suites.figures_hard.geometry import CENTRE, Warp, on_page, resampled, travelled

WIDTHS = (3, 6, 11)
GAP = 32


def pens(drawing: LineDrawing, rings: int, length: int) -> None:
    """There are `rings` rings, broken into strokes of about this `length`."""
    random, warp = drawing.random, Warp(drawing.random, 0.26, 520)
    for index in range(rings):
        angles = random.uniform(0, math.tau) + np.linspace(0, math.tau, 240)
        ring = warp(CENTRE + 465 * (index + 1.5) / (rings + 0.5) * np.exp(1j * angles))
        require(on_page(ring, 24))
        around = travelled(ring)[-1]
        count = max(2, round(around / length))
        cuts = [around * (k + random.uniform(-0.25, 0.25)) / count for k in range(1, count)]
        for start, end in pairwise([0, *cuts, around]):
            colour, width = random.choice(drawing.inks[:5]), random.choice(WIDTHS)
            path = resampled(ring, 14, start, end - GAP)
            drawing.add("stroke", colour, path, width=width, smooth=True)
