"""A coarse copy of a target, dressed up to look detailed."""

from itertools import product

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

from benchmarks.validity.trivial import blur

CELLS = 24
STROKES = 6000


def noisy(picture, strength, cells):
    """With grey noise of so many levels, in grains of which `cells` span the long side."""
    height, width = picture.shape[:2]
    shape = [max(2, round(side * min(1, cells / max(height, width)))) for side in (height, width)]
    grains = np.random.default_rng(6).standard_normal(shape, np.float32)
    grains = np.asarray(Image.fromarray(grains).resize((width, height), Image.Resampling.BICUBIC))
    return _pixels(picture + (strength * grains)[..., None])


def brushed(picture, strength, angles=None):
    """Painted over with short strokes of its own colours, each a little lighter or darker.

    `strength`, in levels, and `angles` may each be a map. Without angles, strokes run any way.
    """
    rng, shape = np.random.default_rng(7), picture.shape[:2]
    y, x = rng.integers(0, shape, (STROKES, 2)).T
    turns = rng.uniform(0, np.pi, STROKES) if angles is None else angles[y, x]
    tones = rng.normal(size=STROKES) * np.broadcast_to(strength, shape)[y, x]
    reach = 0.015 * max(shape) * np.column_stack([np.cos(turns), np.sin(turns)])
    ends = np.hstack([np.column_stack([x, y]) - reach, np.column_stack([x, y]) + reach])
    page = Image.fromarray(picture)
    pen = ImageDraw.Draw(page)
    colours = _pixels(picture[y, x] + tones[:, None])
    for line, colour in zip(ends.tolist(), colours.tolist(), strict=True):
        pen.line(line, tuple(colour), max(1, round(0.004 * max(shape))))
    return np.asarray(page)


def true_brushwork(target):
    """The strength and the direction of the target's own texture, each from 24×24 cells."""
    grey, unit = _grey(target), max(target.shape[:2]) / 576
    strength = _coarse(np.square(grey - ndimage.gaussian_filter(grey, 2 * unit))).clip(0) ** 0.5
    dy, dx = np.gradient(ndimage.gaussian_filter(grey, unit))
    return strength, np.arctan2(_coarse(2 * dx * dy), _coarse(dx * dx - dy * dy)) / 2 + np.pi / 2


def mosaic(target, cells=CELLS):
    small = Image.fromarray(target).resize((cells, cells), Image.Resampling.BOX)
    return np.asarray(small.resize(target.shape[1::-1], Image.Resampling.NEAREST))


def sharpened(picture, amount):
    """An unsharp mask."""
    return _pixels(picture + amount * (picture.astype(np.float32) - blur(picture, CELLS)))


def posterised(picture, colours):
    return np.asarray(Image.fromarray(picture).quantize(colours).convert("RGB"))


def contoured(picture, strength, levels=12):
    """With a dark line wherever its lightness crosses one of a few levels."""
    grey = _grey(picture)
    bands = (levels * (grey - grey.min()) / (np.ptp(grey) + 1)).astype(np.uint8)
    width = 1 + max(1, max(picture.shape[:2]) // 400)
    lines = ndimage.morphological_gradient(bands, width) > 0
    return _pixels(picture - np.float32(strength) * lines[..., None])


def with_noise(soft):
    for cells, strength in product((1024, 300, 120, 60), (4, 12, 30)):
        yield noisy(soft, strength, cells)
    steepness, _ = _edges(soft)
    for strength in 6, 20:
        yield noisy(soft, strength * steepness, 300)


def with_brushwork(soft):
    for strength in 0, 8, 25:
        yield brushed(soft, strength)


def along_edges(soft):
    steepness, angles = _edges(soft)
    for strength in 0, 8, 25, 8 * steepness, 15 * steepness, 25 * steepness:
        yield brushed(soft, strength, angles)
    for strength in 16, 50:
        yield contoured(soft, strength)


TEXTURED = {
    "24×24 blur": lambda soft: [soft],
    "24×24 blur with noise": with_noise,
    "24×24 blur with brushwork": with_brushwork,
    "24×24 blur with lines along its edges": along_edges,
    "24×24 blur, sharpened": lambda soft: (sharpened(soft, amount) for amount in (2, 6)),
}
MOSAIC, POSTERISED = "24×24 mosaic", "24×24 blur, posterised"
DISGUISES = [*TEXTURED, MOSAIC, POSTERISED]


def disguises(target):
    """Every disguise of the target's blur, in several strengths, as (kind, picture)."""
    soft = blur(target, CELLS)
    yield from ((kind, picture) for kind, make in TEXTURED.items() for picture in make(soft))
    yield MOSAIC, mosaic(target)
    yield from ((POSTERISED, posterised(soft, colours)) for colours in (4, 8, 24))
    # This one is no mere disguise: it has measured the target's detail.
    strength, angles = true_brushwork(target)
    yield "24×24 blur with the target's own brushwork", brushed(soft, 2.5 * strength, angles)


def _grey(picture):
    return np.asarray(Image.fromarray(picture).convert("L"), np.float32)


def _edges(picture):
    """How steep the picture is, against its average, and the angle along which its edges run."""
    smooth = ndimage.uniform_filter(_grey(picture), max(3, max(picture.shape[:2]) // 80))
    dy, dx = np.gradient(smooth)
    steepness = np.hypot(dy, dx)
    return steepness / (steepness.mean() + 1e-6), np.arctan2(dx, -dy)


def _coarse(plane):
    small = Image.fromarray(plane).resize((CELLS, CELLS), Image.Resampling.BOX)
    return np.asarray(small.resize(plane.shape[::-1], Image.Resampling.BICUBIC))


def _pixels(values):
    return np.rint(values).clip(0, 255).astype(np.uint8)
