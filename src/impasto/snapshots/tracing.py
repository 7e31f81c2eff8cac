"""Automatic traces. One in few colours has too few cells to be found by its colours.

Its outlines give it away. At each small bend, an outline is compared with its mirror image, which
bends the other way. An eye does not see such bends, so either may lie on the target's edge. A
traced outline is the better of the two at most of them.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from impasto.snapshots.agreement import Agreement, limit_at
from impasto.snapshots.marks import Contour
from impasto.snapshots.sampler import Sampler

_LIMITS = {
    2: {120: 0.7, 300: 0.46, 500: 0.38, 1000: 0.3, 2500: 0.26},
    4: {250: 0.7, 450: 0.58, 650: 0.48, 1200: 0.38},
}
"""For each size of bend, in pixels of the reduced target, and each number of bends: an agreement
above that of any honest drawing measured."""
_LEAST_EDGE = 3
_BLOCK = 4_000
"""Bends are also judged in blocks, in the order of drawing, so that other work cannot hide them."""
_MAX_SAMPLES = 1_000_000
_MARGIN = 6
"""Samples at each end of an outline, where smoothing mixes it with the next one."""

Points = NDArray[np.float64]


def outline_agreements(contours: Sequence[Contour], target: Sampler) -> Iterator[Agreement]:
    outlines = [contour.points for contour in contours]
    size = np.array(target.lightness.shape[::-1])
    points = np.concatenate(outlines).clip(-0.5, 1.5) * size
    ends = np.cumsum([len(outline) for outline in outlines])
    for scale, limits in _LIMITS.items():
        bends = _bends(points, ends, scale)
        bends = bends[((bends[:, :2] > scale) & (bends[:, :2] < size - scale)).all(axis=1)]
        blocks = np.array_split(bends, len(bends) // _BLOCK or 1)
        for block in [bends, *blocks] if len(blocks) > 1 else blocks:
            # Outlines that lie on one another are tested once.
            places = (block[:, :2] // scale).astype(int) @ (1, size.max())
            block = block[np.unique(places, return_index=True)[1]]
            if len(block) >= min(limits):
                votes = _votes(block, scale, target)
                value = votes.sum() / max(len(votes), 1)
                yield Agreement("outline", float(value), len(votes), limit_at(len(votes), limits))


def _bends(points: Points, ends: NDArray[np.intp], scale: int) -> Points:
    """A row for each bend: its place, its normal, and how far it is from the smoothed outline."""
    along = np.concatenate([[0], np.hypot(*np.diff(points, axis=0).T)])
    along[ends[:-1]] = 0
    along, step = along.cumsum(), scale / 3
    stops = np.arange(0, min(along[-1], step * _MAX_SAMPLES), step)
    if len(stops) < 2:
        return np.zeros((0, 5))
    even = np.stack([np.interp(stops, along, axis) for axis in points.T], axis=1)
    smooth = ndimage.gaussian_filter1d(even, 3, axis=0, truncate=_MARGIN / 3)
    joints = np.concatenate([[0], along[ends - 1]])
    after = np.searchsorted(joints, stops, side="right")
    is_inside = np.minimum(stops - joints[after - 1], joints[after] - stops) > (_MARGIN + 1) * step
    tangents = np.gradient(smooth, axis=0)
    normals = tangents[:, ::-1] * (1, -1) / (np.hypot(*tangents.T)[:, None] + 1e-9)
    depths = ((even - smooth) * normals).sum(axis=1)
    chosen = np.flatnonzero(is_inside & (np.abs(depths) > scale / 5))
    return np.column_stack([even[chosen], normals[chosen], depths[chosen]])


def _votes(bends: Points, scale: int, target: Sampler) -> Points:
    """1 where the target changes more across the bend than across its mirror image, or else -1."""
    places, normals, depths = bends[:, :2] - 0.5, bends[:, 2:4], bends[:, 4:]
    sides = np.multiply.outer((0.3 * scale, -0.3 * scale), normals)
    x, y = np.moveaxis(np.array([places + sides, places - 2 * depths * normals + sides]), -1, 0)
    colours = np.array(
        [ndimage.map_coordinates(plane, (y, x), order=1, mode="nearest") for plane in target.planes]
    )
    own, mirrored = np.linalg.norm(colours[:, :, 0] - colours[:, :, 1], axis=0)
    return np.asarray(np.sign(own - mirrored)[np.maximum(own, mirrored) > _LEAST_EDGE], np.float64)
