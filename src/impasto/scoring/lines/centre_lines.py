"""Finding the lines in a picture, whatever drew them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from skimage.morphology import skeletonize

from impasto.imaging import Pixels

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

PALEST_INK = 207
"""Anything with no channel darker than this is paper."""
_REACH = 3


@dataclass(frozen=True)
class CentreLines:
    """One entry for each cell along the middle of a line."""

    cells: NDArray[np.intp]
    """Column and row."""
    headings: Floats
    """The cosine and sine of twice the line's angle; nearer to 0 at a corner or a junction."""
    lengths: Floats

    @classmethod
    def of(cls, ink: Mask) -> Self:
        # The default method eats away lines that lie at exactly 45°.
        skeleton = np.pad(skeletonize(ink, method="lee"), _REACH)
        rows, columns = np.divmod(np.flatnonzero(skeleton), skeleton.shape[1])
        dy, dx = np.mgrid[-_REACH : _REACH + 1, -_REACH : _REACH + 1].reshape(2, -1)
        around = skeleton[rows[:, None] + dy, columns[:, None] + dx]
        moments = np.stack([dx * dx - dy * dy, 2 * dx * dy, dx * dx + dy * dy], axis=1)
        sums = np.einsum("ij,jk", around, moments.astype(np.float64))
        headings = sums[:, :2] / np.maximum(sums[:, 2:], 1)
        # A slanting line crosses fewer cells than a level one of the same length.
        angles = np.arctan2(headings[:, 1], headings[:, 0]) / 2
        lengths = 1 / np.maximum(np.abs(np.cos(angles)), np.abs(np.sin(angles)))
        return cls(np.stack([columns, rows], axis=1) - _REACH, headings, lengths)


def darkest(pixels: Pixels, cell: int) -> Pixels:
    """Shrink a picture without losing thin lines: each cell takes its pixels' darkest values."""
    height, width = (side // cell * cell for side in pixels.shape[:2])
    rows = np.minimum.reduce([pixels[k:height:cell] for k in range(cell)])
    cells: Pixels = np.minimum.reduce([rows[:, k:width:cell] for k in range(cell)])
    return cells


def ink_in(pixels: Pixels) -> Mask:
    """A slight blur closes the grain of a pencil, and drops its specks."""
    marked = np.minimum(np.minimum(pixels[..., 0], pixels[..., 1]), pixels[..., 2]) <= PALEST_INK
    ink: Mask = ndimage.gaussian_filter(marked.astype(np.float32), 0.7, radius=2) > 0.4
    return ink


def grown(mask: Mask, cells: int) -> Mask:
    wider: Mask = ndimage.maximum_filter(mask, 2 * cells + 1)
    return wider


def bulk(ink: Mask, width: int) -> float:
    """The length of line, `width` broad, that would be needed for all ink beyond that width."""
    return float(np.count_nonzero(ndimage.minimum_filter(ink, width))) / width
