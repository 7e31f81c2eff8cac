"""The strongest dark lines of a picture, which regions are too broad to hold."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from skimage.morphology import skeletonize

from impasto.core.target_analysis import Floats, lightness, sample
from impasto.media.ink.baseline.network import corners, network, smoothed
from impasto.media.ink.baseline.tracing import is_line_art

_MAX_POINTS = 160
_MAX_POINTS_IN_LINE_ART = 480
_WIDEST = 11


class Line(NamedTuple):
    points: Floats
    width: float
    colour: Floats
    worth: float


def lift_lines(picture: Floats) -> tuple[list[Line], Floats]:
    """The worthiest lines, and the picture without them. Colours run from 0 to 1."""
    under = ndimage.grey_closing(picture, size=(_WIDEST, _WIDEST, 1))
    depth = lightness(under - picture)
    is_drawing = is_line_art(picture)
    inked = (depth > (0.08 if is_drawing else 0.2)) & (
        depth > 0.5 * ndimage.maximum_filter(depth, 5)
    )
    radius = ndimage.distance_transform_edt(inked)
    found = []
    for line in network(skeletonize(inked), radius):
        if len(line.points) >= (3 if is_drawing else 14):
            width = max(2 * float(sample(radius, line.points).mean()) - 0.7, 0.6)
            points = smoothed(line.points, 1)
            points = points[corners(points, 0.6 if is_drawing else 1.2)]
            worth = float(sample(depth, line.points).sum()) * width**0.5 / len(points) ** 0.5
            found.append(Line(points, width, sample(picture, line.points).mean(axis=0), worth))
    found.sort(key=lambda line: -line.worth)
    totals: NDArray[np.intp] = np.cumsum([len(line.points) for line in found])
    kept = found[: (totals <= (_MAX_POINTS_IN_LINE_ART if is_drawing else _MAX_POINTS)).sum()]
    return kept, under if is_drawing else picture
