"""The marks that make a picture, and which of them show at a pixel."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from impasto.editability.elements import Mask, on_grid, stride_of
from impasto.imaging import Pixels, Size

Indices = NDArray[np.intp]
Floats = NDArray[np.float64]

SAMPLES = 64
_UNKNOWN_COLOUR = 40
"""How far a gradient or an image is taken to be from any pixel's colour."""


class VisibleMarks(NamedTuple):
    """For each of a sample of pixels, the mark that shows there and the pixel's colour."""

    marks: Indices
    pixels: Floats


@dataclass(frozen=True, eq=False)
class PaintedMarks:
    """A picture, and the marks that made it in the order in which they were painted."""

    pixels: Pixels
    boxes: Floats
    """Left, top, right and bottom in pixels. A mark that is not on the page has zeros."""
    colours: Floats
    """Red, green, blue (0-255) and alpha (0-1). A gradient or a pattern has NaN."""

    def __len__(self) -> int:
        return len(self.boxes)

    @property
    def size(self) -> Size:
        return self.pixels.shape[1], self.pixels.shape[0]

    @cached_property
    def values(self) -> Floats:
        """Each mark's box and colour."""
        values: Floats = np.hstack([self.boxes, self.colours], dtype=float)
        return np.nan_to_num(values)

    @cached_property
    def keys(self) -> NDArray[np.int64]:
        """A hash of each mark. The odd offset keeps round numbers clear of rounding errors."""
        rounded = np.floor(np.clip(self.values, -1e6, 1e6) * 4 + 0.371).astype(np.int64)
        return rounded @ np.random.default_rng(0).integers(2**62, size=8)

    @cached_property
    def areas(self) -> Floats:
        left, top, right, bottom = self._cells
        return np.asarray((right - left) * (bottom - top), float)

    def areas_on(self, mask: Mask) -> Floats:
        """How many cells of a mask each mark's box covers."""
        sums = np.pad(mask.cumsum(axis=0).cumsum(axis=1), (1, 0))
        left, top, right, bottom = self._cells
        covered = sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]
        return np.asarray(covered, float)

    @cached_property
    def showing(self) -> Indices:
        """The marks that show at a sample of the whole page."""
        return self.owners(np.ones(on_grid(self.pixels).shape[:2], bool)).marks

    def owners(self, mask: Mask) -> VisibleMarks:
        """The mark that most likely shows at each sample: alike in colour, small and late."""
        cells = np.argwhere(mask)
        picked = np.random.default_rng(0).choice(cells, min(SAMPLES, len(cells)), replace=False)
        near = np.flatnonzero(self.areas_on(mask))
        left, top, right, bottom = self.boxes[near].T
        colours = self.colours[near]
        handicap = 50 * (1 - np.nan_to_num(colours[:, 3], nan=1)) - np.linspace(0, 8, len(near))
        handicap += 4 * np.log2(np.maximum(self.areas[near] / mask.sum(), 1))
        owners, shown = [], []
        for y, x in picked * stride_of(self.pixels):
            over = np.flatnonzero((left <= x + 1) & (x <= right) & (top <= y + 1) & (y <= bottom))
            if len(over):
                distances = np.linalg.norm(colours[over, :3] - self.pixels[y, x], axis=1)
                costs = np.nan_to_num(distances, nan=_UNKNOWN_COLOUR) + handicap[over]
                owners.append(near[over[costs.argmin()]])
                shown.append(self.pixels[y, x])
        return VisibleMarks(np.array(owners, np.intp), np.array(shown, float))

    @cached_property
    def _cells(self) -> Indices:
        cells = np.clip(self.boxes, 0, self.size * 2) / stride_of(self.pixels)
        return np.hstack([np.floor(cells[:, :2]), np.ceil(cells[:, 2:])]).astype(np.intp).T
