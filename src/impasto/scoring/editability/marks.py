"""A render's painting calls as marks on the page, and which of them show at a pixel."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from impasto.media.code.engine import OPERATIONS, Render
from impasto.scoring.editability.regions import Mask, on_grid, stride_of

Indices = NDArray[np.intp]
Floats = NDArray[np.float64]

SAMPLES = 64
MOST_LAYERS = 64
_UNKNOWN_COLOUR = 40
"""How far a gradient or an image is taken to be from any pixel's colour."""


class Owners(NamedTuple):
    """For each of a sample of pixels, the mark that shows there and the pixel's colour."""

    marks: Indices
    pixels: Floats


class Marks:
    def __init__(self, render: Render) -> None:
        assert render.trace is not None
        assert render.pixels is not None
        self.trace = render.trace
        self.pixels = render.pixels
        self.size = render.pixels.shape[1], render.pixels.shape[0]

    def __len__(self) -> int:
        return len(self.trace)

    @cached_property
    def boxes(self) -> Floats:
        """In the page's pixels. A layer's marks stand where the layer is drawn, in its stead."""
        trace = self.trace
        boxes = np.nan_to_num(trace.boxes).astype(float)
        canvases = trace.canvases.copy()
        copied = np.where(trace.operations == OPERATIONS.index("drawImage"), trace.sources, -1)
        for layer in np.unique(copied[copied > 0])[::-1][:MOST_LAYERS]:
            draws, held = np.flatnonzero(copied == layer), canvases == layer
            if (boxes[draws] == boxes[draws[0]]).all():
                corner, far = boxes[draws[0]].reshape(2, 2)
                scale = (far - corner) / np.maximum(trace.canvas_sizes[layer], 1)
                boxes[held] = boxes[held] * np.tile(scale, 2) + np.tile(corner, 2)
                canvases[held], boxes[draws] = canvases[draws[0]], 0
        boxes[canvases != 0] = 0
        return boxes

    @cached_property
    def values(self) -> Floats:
        """Each mark's box and colour."""
        values: Floats = np.hstack([self.trace.boxes, self.trace.colours], dtype=float)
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

    def owners(self, mask: Mask) -> Owners:
        """The mark that most likely shows at each sample: alike in colour, small and late."""
        cells = np.argwhere(mask)
        picked = np.random.default_rng(0).choice(cells, min(SAMPLES, len(cells)), replace=False)
        near = np.flatnonzero(self.areas_on(mask))
        left, top, right, bottom = self.boxes[near].T
        colours = self.trace.colours[near]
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
        return Owners(np.array(owners, np.intp), np.array(shown, float))

    @cached_property
    def _cells(self) -> Indices:
        cells = np.clip(self.boxes, 0, self.size * 2) / stride_of(self.pixels)
        return np.hstack([np.floor(cells[:, :2]), np.ceil(cells[:, 2:])]).astype(np.intp).T
