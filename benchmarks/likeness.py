"""Likeness beside scikit-image's SSIM, which is always given pictures already at 256²."""

from functools import partial

import numpy as np
from PIL import Image
from skimage import data
from skimage.metrics import structural_similarity

from benchmarks.measure import Comparison, side_by_side
from benchmarks.validity.honest import shifted
from impasto.imaging.likeness import Likeness


def comparisons():
    small, large = (
        np.asarray(Image.fromarray(data.astronaut()).resize((side, side))) for side in (256, 1024)
    )
    ssim = partial(structural_similarity, small, shifted(small), channel_axis=2)
    for target in small, large:
        # A displaced picture is the slowest kind: it is scored again once moved back.
        score = partial(Likeness(target), shifted(target, 0.03))
        times = side_by_side(score, ssim, rounds=25)
        yield Comparison(f"Likeness at {len(target)}²", "scikit-image's SSIM at 256²", *times, 0.5)
