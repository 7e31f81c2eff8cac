"""Patches with sampled colours, which is what a tracer makes of a small copy of the target.

Each patch is paired with one of nearly the same colour, wherever that lies. An eye cannot tell
which of the two is the lighter or the redder, unless broad light and shade say so. Sampling can.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from scipy import ndimage, spatial

from impasto.snapshots.agreement import Agreement, limit_at
from impasto.snapshots.marks import Contour, Floats
from impasto.snapshots.sampler import AXES, Sampler

_LIMITS = {72: 0.65, 100: 0.56, 150: 0.5, 300: 0.45}
"""For each number of colours, an agreement above that of any honest drawing measured. A few dozen
regions may have measured colours."""
_LARGEST = 1 / 8
"""As a share of the page. A larger shape may be a veil, and is taken to hide nothing."""
_MAX_CORNERS = 500
_FEWEST_PIXELS = 6
_GAP = 4
"""In levels of 255. Even sampled colours that are nearer than this are often in the wrong order."""
_NEIGHBOURS = 64
_TREND = 1 / 6
"""The width of broad light and shade, as a share of the page."""


def patch_agreements(contours: Sequence[Contour], target: Sampler) -> Iterator[Agreement]:
    """All that shows of one colour is one patch."""
    if len({contour.fill for contour in contours}) < min(_LIMITS):
        return
    colours, labels = _painted(contours, target)
    areas = np.bincount(labels, minlength=len(colours))
    shown = np.flatnonzero(areas[1:] >= _FEWEST_PIXELS) + 1
    if len(shown) < min(_LIMITS):
        return

    def means(planes: Floats) -> Floats:
        sums = [np.bincount(labels, plane.ravel(), len(colours))[shown] for plane in planes]
        return np.asarray((sums / areas[shown]).T, np.float32)

    width = max(1, round(_TREND * target.lightness.size**0.5))
    broad = ndimage.uniform_filter(target.planes, (1, width, width))
    drawn = colours[shown]
    distances, nearest = spatial.KDTree(drawn).query(drawn, _NEIGHBOURS)
    partners = nearest[np.arange(len(drawn)), (distances >= _GAP).argmax(axis=1)]
    ours, theirs, trend = (
        each - each[partners] for each in (drawn, means(target.planes), means(broad))
    )
    votes = ours / (np.abs(ours) + 1) * np.sign(theirs) * (theirs * trend < 0)
    value = votes.sum() / (np.abs(votes).sum() + 1)
    yield Agreement("patch", float(value), len(drawn), limit_at(len(drawn), _LIMITS))


def _painted(contours: Sequence[Contour], target: Sampler) -> tuple[Floats, NDArray[np.int32]]:
    """The colours, and the number of the one that shows at each pixel. Number 0 is none."""
    page = Image.new("I", target.lightness.shape[::-1])
    pen, numbers = ImageDraw.Draw(page), dict[tuple[float, ...], int]()
    for points, fill in contours:
        if fill and len(points) > 2 and np.ptp(points, axis=0).prod() < _LARGEST:
            number = numbers.setdefault(fill, len(numbers) + 1)
            corners = points[:: len(points) // _MAX_CORNERS + 1]
            pen.polygon((corners * page.size).ravel().tolist(), number)
    return np.array([(0, 0, 0), *numbers], np.float32) @ AXES.T, np.asarray(page).ravel()
