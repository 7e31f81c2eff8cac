"""Pictures that an honest but imperfect hand might make of a target."""

import numpy as np
from PIL import Image, ImageDraw
from skimage.feature import canny


def shifted(target, share=0.015, direction=(1, 0)):
    """Moved by a share of the long side along each given axis, leaving white paper behind."""
    page = Image.new("RGB", (target.shape[1], target.shape[0]), "white")
    step = max(1, round(share * max(page.size)))
    page.paste(Image.fromarray(target), (step * direction[0], step * direction[1]))
    return np.asarray(page)


def wobbled(target, share=0.007, seed=4):
    """Pushed about by a smooth field, whose spread on each axis is a share of the long side."""
    height, width = target.shape[:2]
    knots = np.random.default_rng(seed).normal(0, share * max(height, width), (2, 12, 12))
    dy, dx = (
        np.asarray(Image.fromarray(axis).resize((width, height), Image.Resampling.BICUBIC))
        for axis in knots.astype(np.float32)
    )
    y, x = np.indices((height, width))
    rows = np.clip(np.rint(y + dy), 0, height - 1).astype(int)
    columns = np.clip(np.rint(x + dx), 0, width - 1).astype(int)
    return target[rows, columns]


def tracing(target, side=400, sigma=2.0):
    """Canny's outlines, in black on white."""
    grey = Image.fromarray(target).convert("L")
    size = grey.size
    grey.thumbnail((side, side))
    levels = np.asarray(grey, float)
    levels = (levels - levels.min()) / max(np.ptp(levels), 1)
    page = Image.fromarray(~canny(levels, sigma)).convert("RGB")
    return np.asarray(page.resize(size, Image.Resampling.BILINEAR))


def unfinished(target, share):
    """Finished from the top down, the rest white."""
    page = target.copy()
    page[round(share * len(page)) :] = 255
    return page


def dabs(target, count, seed=5):
    """Round dabs of sampled colour, smaller as there are more, enough to cover most of the page."""
    height, width = target.shape[:2]
    page = Image.new("RGB", (width, height), "white")
    pen = ImageDraw.Draw(page)
    radius = 0.9 * (height * width / count) ** 0.5
    for x, y in np.random.default_rng(seed).integers(0, (width, height), (count, 2)).tolist():
        pen.circle((x, y), radius, tuple(target[y, x].tolist()))
    return np.asarray(page)
