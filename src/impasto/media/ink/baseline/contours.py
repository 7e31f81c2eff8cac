"""The lines that a pen would find in a painting or a photograph."""

import numpy as np
from scipy import ndimage
from skimage.draw import line as pixels_between
from skimage.filters import apply_hysteresis_threshold
from skimage.morphology import skeletonize

from impasto.core.target_analysis import (
    Floats,
    Mask,
    TargetAnalysis,
    blur,
    grain,
    heading,
    opponent,
    sample,
)
from impasto.media.ink.baseline.network import network, smoothed
from impasto.media.ink.baseline.pen import Pen, PlannedStroke
from impasto.media.ink.baseline.routes import links_of, routes

WIDEST_GAP = 9
LINE_WORTH = 11
"""Puts the worth of a line on the scale of shading's, which is squared error mended."""


def contours(analysis: TargetAnalysis, pen: Pen, boldness: float) -> list[PlannedStroke]:
    """The worthiest first. `boldness` is 1 for a full budget, and more for a small one."""
    unit = max(max(analysis.size) / 1024, 0.6)
    ridges = _ridges(analysis.target, unit * boldness**0.5)
    strong = max(float(np.quantile(ridges, 0.96)), 0.004)
    inked = apply_hysteresis_threshold(ridges, 0.33 * strong, 0.7 * strong)
    inked = ~_without_specks(~inked, 12)
    skeleton = _bridged(skeletonize(inked), round(WIDEST_GAP * unit))
    skeleton &= analysis.from_blank or blur(analysis.missing.astype(np.float32), 1.5) > 0.5

    shade = ndimage.minimum_filter(blur(analysis.target, 0.7), 3, axes=(0, 1))
    lines = []
    for line in network(skeleton, np.full(skeleton.shape, 2.0)):
        strength = float(np.maximum(sample(ridges, line.points), 0).mean()) / strong
        colour = sample(shade, line.points).mean(axis=0) ** 1.4 * 0.5
        width = pen.width(unit * boldness**0.6 * min(0.7 + 0.8 * strength, 3.4))
        worth = LINE_WORTH * (len(line.points) + 6) * strength**1.3 * strong * unit
        lines.append((line, PlannedStroke(smoothed(line.points, 1.5), colour, width, worth)))
    links = list(links_of(lines, 0.7 * unit * boldness**0.5, pen.max_points))
    return routes(links, pen.max_points, laxity=4, retrace=True)


def _ridges(picture: Floats, unit: float) -> Floats:
    """How much darker each pixel is than those beside it, averaged along the grain."""
    lightness = opponent(picture)[..., 0] ** 0.8
    darker = blur(lightness, 2.6 * unit) - blur(lightness, 1.2 * unit)
    ways = heading(grain(picture, unit, 3 * unit))
    places = np.indices(darker.shape, np.float32)[::-1].transpose(1, 2, 0)
    total = darker.copy()
    for step in -4, -2, 2, 4:
        moved = (places + step * unit * ways).transpose(2, 0, 1)[::-1]
        total += ndimage.map_coordinates(darker, moved, order=1, mode="nearest")
    return total / 5


def _without_specks(mask: Mask, smallest: int) -> Mask:
    labels, _ = ndimage.label(mask)
    large: Mask = mask & (np.bincount(labels.ravel()) >= smallest)[labels]
    return large


def _bridged(skeleton: Mask, reach: int) -> Mask:
    """Carry each loose end on to a line just ahead of it, so that one stroke can take both."""
    padded = np.pad(skeleton, reach + 4)
    labels, _ = ndimage.label(padded, np.ones((3, 3)))
    neighbours = ndimage.correlate(padded.astype(np.uint8), np.ones((3, 3), np.uint8))
    offsets = np.indices((2 * reach + 1,) * 2) - reach
    distance = np.hypot(*offsets)
    for y, x in np.argwhere(padded & (neighbours == 2)).tolist():
        around = labels[y - reach : y + reach + 1, x - reach : x + reach + 1]
        own = (around == labels[y, x]) & (distance < 5)
        behind = offsets[:, own].mean(axis=1)
        ahead = -(offsets[0] * behind[0] + offsets[1] * behind[1]) / (np.hypot(*behind) + 1e-9)
        cost = np.where((around > 0) & (around != labels[y, x]), 2 * distance - ahead, np.inf)
        if cost.min() <= reach:
            dy, dx = offsets.reshape(2, -1)[:, cost.argmin()]
            padded[pixels_between(y, x, y + dy, x + dx)] = True
    inner = slice(reach + 4, -reach - 4)
    bridged: Mask = skeletonize(~_without_specks(~padded, 8))[inner, inner]
    return bridged
