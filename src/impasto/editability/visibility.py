"""Which differences between two pictures a viewer would notice.

Grain that is painted again with other random numbers is not noticed. A shape that moves, vanishes
or changes colour is noticed. Grain averages out over a small area and a shape does not, so the
pictures are compared after blurring.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from impasto.editability.elements import Mask, stride_of
from impasto.imaging import Pixels

Planes = NDArray[np.float32]
"""Lightness, red against green, and yellow against blue. Black to white is 100 units."""

SIDE = 128
"""Shapes are looked for with this many cells along the picture's longer side."""
GRAIN_FACTOR = 5
"""A difference must be this many times the typical difference of the grain around it."""
_OPPONENT = np.array([[0.118, 0.231, 0.043], [0.35, -0.35, 0], [0.2, 0.2, -0.4]], np.float32)


class _Scale(NamedTuple):
    blur: float
    """In cells."""
    slack: int
    """How many cells an edge may move, as the ragged edge of brushwork does."""
    least: float
    """The smallest difference that counts where there is no grain."""
    most: float
    """A difference that counts under any grain. Without it, more grain would hide more change."""
    area: float
    """The smallest share of the picture that a shape covers."""


_SCALES = (_Scale(0.8, 2, 11, 40, 0.002), _Scale(2, 1, 5, 25, 0.005), _Scale(4, 1, 3, 13, 0.01))


class Appearance:
    """A picture's colours, averaged over each cell of the grid on which elements are found."""

    def __init__(self, pixels: Pixels) -> None:
        self.pixels = pixels
        grid = np.asarray(Image.fromarray(pixels).reduce(stride_of(pixels)), np.float32)
        self.planes: Planes = np.einsum("pc,yxc->pyx", _OPPONENT, grid, order="C")

    @cached_property
    def soft(self) -> Planes:
        return _blurred(self.planes, 1.5)

    def shapes_changed(self, after: "Appearance", ignored: Mask) -> Mask:
        """Where a shape has moved, vanished, appeared or changed colour, outside `ignored`."""
        difference = _coarse((after.planes - self.planes) * ~ignored)
        changed = np.zeros(difference.shape[1:], bool)
        if np.abs(difference).max() > min(scale.least for scale in _SCALES) / 2:
            for scale, (old, low, high) in zip(_SCALES, self._ranges, strict=True):
                smooth = _blurred(difference, scale.blur)
                new = old + smooth
                appeared = new - np.clip(new, low, high)
                vanished = old - np.clip(old, *_range_near(new, scale.slack))
                grain = _typical(_blurred(difference, scale.blur / 2) - smooth)
                unit = np.clip(GRAIN_FACTOR * grain, scale.least, scale.most)
                strength = np.maximum(length(appeared / unit), length(vanished / unit))
                changed |= _large_areas(strength, scale)
        size = ignored.shape[1], ignored.shape[0]
        on_grid: Mask = np.asarray(Image.fromarray(changed).resize(size))
        return on_grid & ~ignored

    def colours_lost(self, after: "Appearance", cells: Mask) -> Planes:
        """For some cells, how far their colour is from all that `after` has close to them."""
        low, high = after._nearby
        colours = self.planes[:, cells]
        return np.asarray(colours - np.clip(colours, low[:, cells], high[:, cells]))

    @cached_property
    def _nearby(self) -> tuple[Planes, Planes]:
        return _range_near(self.planes, 3)

    @cached_property
    def _ranges(self) -> list[tuple[Planes, Planes, Planes]]:
        coarse = _coarse(self.planes)
        blurs = ((_blurred(coarse, scale.blur), scale.slack) for scale in _SCALES)
        return [(planes, *_range_near(planes, slack)) for planes, slack in blurs]


def length(planes: Planes) -> NDArray[np.float32]:
    return np.asarray(np.sqrt((planes * planes).sum(axis=0)))


def local_means(values: Planes, cells: Mask) -> Planes:
    """Each of some cells' values, averaged with those near it. Other cells do not dilute them."""
    rows, columns = np.nonzero(cells)
    rows, columns = (rows - rows.min()) // 2, (columns - columns.min()) // 2
    sums = np.zeros((4, rows.max() + 1, columns.max() + 1), np.float32)
    places = rows * sums.shape[2] + columns
    for plane, weights in zip(sums, [*values, None], strict=True):
        plane.flat = np.bincount(places, weights, plane.size)
    means = ndimage.gaussian_filter(sums, (0, 2, 2), mode="constant")[:, rows, columns]
    return np.asarray(means[:3] / means[3])


def _coarse(planes: Planes) -> Planes:
    shrink = min(SIDE / max(planes.shape[1:]), 1)
    height, width = (max(round(side * shrink), 1) for side in planes.shape[1:])
    box = Image.Resampling.BOX
    return np.array([Image.fromarray(plane).resize((width, height), box) for plane in planes])


def _blurred(planes: Planes, blur: float) -> Planes:
    return np.asarray(ndimage.gaussian_filter(planes, (0, blur, blur), truncate=2.5))


def _range_near(planes: Planes, cells: int) -> tuple[Planes, Planes]:
    window = 1, 2 * cells + 1, 2 * cells + 1
    return ndimage.minimum_filter(planes, window), ndimage.maximum_filter(planes, window)


def _typical(detail: Planes) -> Planes:
    """The median size of the detail nearby. The edges of a few shapes do not raise a median."""
    medians = ndimage.median_filter(np.abs(detail[:, ::4, ::4]), (1, 5, 5))
    spread = medians.repeat(4, axis=1).repeat(4, axis=2)
    return np.asarray(spread[:, : detail.shape[1], : detail.shape[2]])


def _large_areas(strength: NDArray[np.float32], scale: _Scale) -> Mask:
    """An area is measured at half its peak, so that a small bright speck stays small."""
    peaks = ndimage.maximum_filter(strength, int(4 * scale.blur) | 1)
    labels, _ = ndimage.label((strength > 1) & (strength > peaks / 2), np.ones((3, 3)))
    is_large = np.bincount(labels.ravel()) > scale.area * labels.size
    is_large[0] = False
    return np.asarray(is_large[labels])
