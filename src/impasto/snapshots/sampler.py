"""A picture as lightness and two colour axes, which can be averaged over any box."""

from functools import cached_property

import numpy as np
from PIL import Image

from impasto.imaging import Pixels
from impasto.snapshots.marks import Floats

AXES = np.array([[0.3, 0.59, 0.11], [0.5, -0.5, 0], [0.25, 0.25, -0.5]], np.float32)
"""Its rows turn red, green and blue into lightness and the two colour axes."""

_SIDE = 384

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of the page."""
PAGE: Box = (0, 0, 1, 1)


class Sampler:
    """Positions are shares of the page's width and height."""

    def __init__(self, pixels: Pixels) -> None:
        self.pixels = pixels
        self.aspect = pixels.shape[1] / pixels.shape[0]
        image = Image.fromarray(pixels)
        image.thumbnail((_SIDE, _SIDE), Image.Resampling.BOX, None)
        self._image = image
        self._resized: dict[tuple[int, int, Image.Resampling, Box], Floats] = {}

    @cached_property
    def lightness(self) -> Floats:
        return np.asarray(self._image.convert("F"))

    @cached_property
    def planes(self) -> Floats:
        """Axes × rows × columns, at the size of `lightness`."""
        return np.ascontiguousarray((np.asarray(self._image) @ AXES.T).transpose(2, 0, 1))

    def resized(self, columns: int, rows: int, method: Image.Resampling, box: Box = PAGE) -> Floats:
        """Rows × columns × axes."""
        key = columns, rows, method, box
        if key not in self._resized:
            # Averaging picks no single pixel, so it can start from the smaller copy.
            is_point = method == Image.Resampling.NEAREST
            image = Image.fromarray(self.pixels) if is_point else self._image
            left, top, right, bottom = np.multiply(box, image.size * 2).tolist()
            small = image.resize((columns, rows), method, (left, top, right, bottom))
            self._resized[key] = np.asarray(small, np.float32) @ AXES.T
        return self._resized[key]

    def at(self, points: Floats) -> Floats:
        height, width, _ = self.pixels.shape
        # A point on the corner of a pixel belongs to that pixel, whatever the rounding.
        x, y = (points * (width, height) + 0.01).astype(int).clip(0, (width - 1, height - 1)).T
        return np.asarray(self.pixels[y, x] @ AXES.T)

    def mean_in(self, centres: Floats, sizes: Floats) -> Floats:
        size = np.array(self._image.size)
        start = np.rint((centres - sizes / 2) * size).astype(int).clip(0, size - 1)
        end = np.rint((centres + sizes / 2) * size).astype(int).clip(start + 1, size)
        (left, top), (right, bottom), sums = start.T, end.T, self._sums
        total = sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]
        return np.asarray(total / (end - start).prod(axis=1, keepdims=True) @ AXES.T, np.float32)

    @cached_property
    def _sums(self) -> Floats:
        padded = np.pad(np.asarray(self._image), ((1, 0), (1, 0), (0, 0)))
        return np.asarray(padded.cumsum(0, np.int32).cumsum(1, np.int32))
