"""SSIM and pixel error, for comparison with published work. Read them beside a flat colour's."""

import numpy as np
from PIL import Image

from impasto.imaging import Pixels

SIDE = 256


class Classic:
    """All these scores against one target, always with what a flat colour would score."""

    def __init__(self, target: Pixels) -> None:
        self._target = _square(target)
        flat = flat_colour(self._target)
        self._flat = {"flat_ssim": ssim(self._target, flat), "flat_rmse": rmse(self._target, flat)}

    def __call__(self, pixels: Pixels) -> dict[str, float]:
        picture = _square(pixels)
        scores = {score.__name__: score(self._target, picture) for score in (ssim, rmse, mse)}
        return scores | self._flat


def ssim(target: Pixels, picture: Pixels) -> float:
    """scikit-image's structural similarity, in colour, with both pictures at 256×256."""
    from skimage.metrics import structural_similarity

    return float(structural_similarity(_square(target), _square(picture), channel_axis=2))


def rmse(target: Pixels, picture: Pixels) -> float:
    """Root mean squared error from 0 to 255, with both pictures at 256×256."""
    return float(255 * mse(target, picture) ** 0.5)


def mse(target: Pixels, picture: Pixels) -> float:
    """Mean squared error from 0 to 1, with both pictures at 256×256."""
    difference = _square(target).astype(np.float64) - _square(picture)
    return float(np.mean(difference**2) / 255**2)


def flat_colour(target: Pixels) -> Pixels:
    """A picture of the target's size, filled with its mean colour."""
    mean = target.mean(axis=(0, 1)).round().astype(np.uint8)
    return np.tile(mean, (*target.shape[:2], 1))


def _square(pixels: Pixels) -> Pixels:
    if pixels.shape[:2] == (SIDE, SIDE):
        return pixels
    return np.asarray(Image.fromarray(pixels).resize((SIDE, SIDE), Image.Resampling.LANCZOS))
