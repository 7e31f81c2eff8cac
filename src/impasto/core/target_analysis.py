"""Looking at a picture before drawing it: its colours, its grain, and what the canvas lacks."""

import math
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from impasto.core.easel import Easel
from impasto.imaging import Pixels

Floats = NDArray[np.floating]
Mask = NDArray[np.bool_]

_T = TypeVar("_T", bound=np.generic)

LARGEST_SIDE = 1280
"""A larger canvas is studied at this size."""

SLANT = np.array([-0.17, -0.98], np.float32)
"""The grain of a right hand's hatching, which rules where the picture has none."""

OPPONENT = np.array([(0.3, 0.55, 0.15), (0.7, -0.7, 0), (0.2, 0.25, -0.45)], np.float32)
"""Turns RGB into lightness, red against green, and yellow against blue."""


class TargetAnalysis:
    """The target and the canvas in colours from 0 to 1, at a size that is quick to work on."""

    def __init__(self, easel: Easel) -> None:
        assert easel.task.target
        self._easel = easel
        width, height = easel.task.size
        self.scale = max(max(width, height) / LARGEST_SIDE, 1.0)
        """Canvas pixels to one of the analysis."""
        self.size = max(round(width / self.scale), 1), max(round(height / self.scale), 1)
        self.target = self._shrunk(easel.task.target.pixels)
        self.unit = math.sqrt(self.size[0] * self.size[1]) / 900
        """About one pixel of a canvas of the usual size."""
        start = self.canvas()
        self.from_blank = bool(start.min() == 1)
        self.missing: Mask = np.ones(start.shape[:2], bool)
        """Where drawing is wanted. The rest of a starting picture is left alone."""
        if not self.from_blank:
            self.missing = np.abs(start - self.target).max(axis=2) > 0.02

    def canvas(self) -> Floats:
        return self._shrunk(self._easel.pixels())

    def _shrunk(self, pixels: Pixels) -> Floats:
        image = Image.fromarray(pixels).resize(self.size, Image.Resampling.BOX)
        return np.asarray(image, np.float32) / 255


def blur(planes: Floats, sigma: float) -> Floats:
    """Blur across the first two axes."""
    blurred: Floats = ndimage.gaussian_filter(planes, sigma, axes=(0, 1), truncate=2.5)
    return blurred


def opponent(colours: Floats) -> Floats:
    # Not a matrix product, whose rounding would depend on the BLAS and its threads.
    mixed: Floats = np.stack([np.einsum("...i,i->...", colours, axis) for axis in OPPONENT], -1)
    return mixed


def lightness(colours: Floats) -> Floats:
    light: Floats = np.einsum("...i,i->...", colours, OPPONENT[0])
    return light


def squared(vectors: Floats) -> Floats:
    lengths: Floats = np.einsum("...i,...i->...", vectors, vectors)
    return lengths


def sample(planes: NDArray[_T], points: Floats) -> NDArray[_T]:
    """The pixels under points (x, y), or the nearest ones on the page."""
    rows = np.clip(points[..., 1], 0, planes.shape[0] - 1).astype(np.intp)
    columns = np.clip(points[..., 0], 0, planes.shape[1] - 1).astype(np.intp)
    flat = planes.reshape(-1, *planes.shape[2:])
    found: NDArray[_T] = flat.take(rows * planes.shape[1] + columns, axis=0)
    return found


def grain(picture: Floats, detail: float, reach: float) -> Floats:
    """The way that edges run, as vectors at twice their angle, so that opposite ways agree.

    A vector's length is the slope of the edges that agree on it.
    """
    soft = blur(opponent(picture), detail)
    dx, dy = (ndimage.correlate1d(soft, [-0.5, 0, 0.5], axis) for axis in (1, 0))
    tensor = np.stack([squared(dy) - squared(dx), -2 * (dx * dy).sum(axis=2)], axis=2)
    tensor = blur(tensor, reach)
    return tensor / (squared(tensor)[..., None] ** 0.25 + 1e-9)


def heading(doubled: Floats, turn: Floats | float = 0.0) -> Floats:
    """Unit vectors along a grain, turned by some radians."""
    angle = np.arctan2(doubled[..., 1], doubled[..., 0]) / 2 + turn
    return np.stack([np.cos(angle), np.sin(angle)], axis=-1)


def main_colours(colours: Floats, count: int) -> Floats:
    """Up to `count` colours that stand for the rest, by k-means from the most distant ones."""
    colours = colours[:: len(colours) // 5000 + 1]
    seen = opponent(colours)
    centres = seen.mean(axis=0, keepdims=True)
    nearest = np.zeros(len(seen), np.intp)
    for step in range(count + 5):
        distances = squared(seen[:, None] - centres)
        misfits = distances.min(axis=1)
        if step < count - 1 and misfits.max() > 1e-4:
            outlier = seen[np.argsort(misfits, kind="stable")[-1 - len(seen) // 400]]
            distances = np.column_stack([distances, squared(seen - outlier)])
        nearest = distances.argmin(axis=1)
        centres = np.array([seen[nearest == each].mean(axis=0) for each in np.unique(nearest)])
    return np.array([colours[nearest == each].mean(axis=0) for each in np.unique(nearest)])


def hex_code(colour: Floats) -> str:
    return "#" + bytes(np.clip(colour * 255 + 0.5, 0, 255).astype(np.uint8)).hex()
