"""SkeletonLine art, traced along its centre lines."""

import numpy as np
from scipy import ndimage
from skimage.morphology import skeletonize

from impasto.core.target_analysis import Floats, TargetAnalysis, sample
from impasto.media.ink.baseline.network import network, smoothed
from impasto.media.ink.baseline.pen import Pen, PlannedStroke
from impasto.media.ink.baseline.routes import links_of, routes


def is_line_art(picture: Floats) -> bool:
    """Whether it is mostly clean, pale paper, with no broad masses on it."""
    paper = _paper(picture)
    marked = np.abs(picture - paper).max(axis=2) > 0.04
    broad = ndimage.minimum_filter(marked, max(max(marked.shape) // 50, 7))
    return bool(paper.min() > 0.75 and marked.mean() < 0.45 and broad.sum() < 0.1 * marked.sum())


def traced(analysis: TargetAnalysis, pen: Pen, budget: int) -> list[PlannedStroke]:
    """The worthiest first."""
    paper = _paper(analysis.target)
    darkness = (paper - analysis.target).max(axis=2).clip(0)
    peak = ndimage.maximum_filter(darkness, 3)
    inked = (darkness > 0.45 * peak) & (darkness > 0.1)
    radius = ndimage.distance_transform_edt(inked)
    skeleton = skeletonize(inked)
    if not analysis.from_blank:
        skeleton &= ndimage.binary_dilation(analysis.missing, iterations=2)

    lines = []
    for line in network(skeleton, radius):
        points, width = _centred(
            line.points, darkness, float(np.median(sample(radius, line.points)))
        )
        along = sample(analysis.target, line.points)
        colour = along[np.argsort(along.sum(axis=1), kind="stable")[len(along) // 4]]
        worth = (len(points) + width) * width**0.5 * float((paper - colour).max())
        lines.append((line, PlannedStroke(points, colour, pen.width(width), worth)))

    # A short budget is met by going back over lines, and then by giving up some exactness.
    for tolerance, laxity, retrace in (0.4, 1, False), (0.5, 1, True), (1.2, 3, True):
        links = list(links_of(lines, tolerance, pen.max_points))
        strokes = routes(links, pen.max_points, laxity=laxity, retrace=retrace)
        if len(strokes) <= budget:
            break
    return strokes


def _paper(picture: Floats) -> Floats:
    paper: Floats = np.median(picture[::3, ::3], axis=(0, 1))
    return paper


def _centred(points: Floats, darkness: Floats, radius: float) -> tuple[Floats, float]:
    """Move a line onto the middle of its ink, to a fraction of a pixel, and measure its width."""
    way = np.gradient(smoothed(points, 2), axis=0)
    across = way[:, ::-1] * (-1, 1) / (np.hypot(*way.T)[:, None] + 1e-9)
    offsets = np.linspace(-radius - 1.5, radius + 1.5, 15)
    places = points[:, None] + offsets[:, None] * across[:, None] - 0.5
    profiles = ndimage.map_coordinates(darkness, places.T[::-1], order=1).T + 1e-9
    full = np.median(
        sample(darkness, points) if radius > 1.2 else np.quantile(sample(darkness, points), 0.75)
    )
    width = np.median(profiles.sum(axis=1)) * (offsets[1] - offsets[0]) / max(full, 0.1)
    shift = (profiles * offsets).sum(axis=1) / profiles.sum(axis=1)
    shift[[0, -1]] = 0
    centred = smoothed(points + np.clip(shift, -0.8, 0.8)[:, None] * across, 1.0)
    return centred, float(np.clip(width, 1, 2 * radius + 0.5))
