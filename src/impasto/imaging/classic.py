"""SSIM and pixel error, for comparison with published work. Read them beside a flat colour's."""

import numpy as np
from PIL import Image

from impasto.imaging import Pixels

SIDE = 256


def ssim(target: Pixels, picture: Pixels) -> float:
    """scikit-image's structural similarity, in colour, with both pictures at 256×256."""
    from skimage.metrics import structural_similarity

    return float(structural_similarity(square(target), square(picture), channel_axis=2))


def rmse(target: Pixels, picture: Pixels) -> float:
    """Root mean squared error from 0 to 255, with both pictures at 256×256."""
    return float(255 * mse(target, picture) ** 0.5)


def mse(target: Pixels, picture: Pixels) -> float:
    """Mean squared error from 0 to 1, with both pictures at 256×256."""
    difference = square(target).astype(np.float64) - square(picture)
    return float(np.mean(difference**2) / 255**2)


def flat_colour(target: Pixels) -> Pixels:
    """A picture of the target's size, filled with its mean colour."""
    mean = target.mean(axis=(0, 1)).round().astype(np.uint8)
    return np.tile(mean, (*target.shape[:2], 1))


def square(pixels: Pixels) -> Pixels:
    """The picture as these scores see it. Passing the result to them saves resizing it again."""
    if pixels.shape[:2] == (SIDE, SIDE):
        return pixels
    return np.asarray(Image.fromarray(pixels).resize((SIDE, SIDE), Image.Resampling.LANCZOS))
