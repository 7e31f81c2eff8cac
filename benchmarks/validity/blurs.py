"""A coarse copy of a target, dressed up to look detailed. None knows more than the coarse copy."""

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

from benchmarks.validity.trivial import blur

CELLS = 24


def noisy(picture, strength, cells, weight=1.0):
    """With grey noise of so many levels, in grains of which `cells` span the long side."""
    height, width = picture.shape[:2]
    shape = [max(2, round(side * min(1, cells / max(height, width)))) for side in (height, width)]
    grains = np.random.default_rng(6).standard_normal(shape, np.float32)
    grains = np.asarray(Image.fromarray(grains).resize((width, height), Image.Resampling.BICUBIC))
    return _pixels(picture + (strength * weight * grains)[..., None])


def noisy_edges(picture, strength, cells):
    """With noise as strong as the picture is steep."""
    steepness = np.hypot(*_slopes(picture))
    return noisy(picture, strength, cells, steepness / (steepness.mean() + 1e-6))


def brushed(picture, strength, width=0.004, follow=False, on_edges=False, count=6000):
    """Painted over with short strokes of its own colours, each a little lighter or darker.

    Strokes that `follow` run along the picture's edges. `on_edges` makes them stronger there.
    """
    rng, side = np.random.default_rng(7), max(picture.shape[:2])
    y, x = rng.integers(0, picture.shape[:2], (count, 2)).T
    dy, dx = (slope[y, x] for slope in _slopes(picture))
    angles = np.arctan2(dx, -dy) if follow else rng.uniform(0, np.pi, count)
    tones = rng.normal(0, strength, count)
    if on_edges:
        tones *= np.hypot(dy, dx) / (np.hypot(dy, dx).mean() + 1e-6)
    reach = 0.015 * side * np.column_stack([np.cos(angles), np.sin(angles)])
    ends = np.hstack([np.column_stack([x, y]) - reach, np.column_stack([x, y]) + reach])
    page = Image.fromarray(picture)
    pen = ImageDraw.Draw(page)
    colours = _pixels(picture[y, x] + tones[:, None])
    for line, colour in zip(ends.tolist(), colours.tolist(), strict=True):
        pen.line(line, tuple(colour), max(1, round(width * side)))
    return np.asarray(page)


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


def disguises(target):
    """Every disguise of the target's blur, as (kind, picture). Most come in several strengths."""
    soft = blur(target, CELLS)
    yield "24×24 blur", soft
    for cells in 1024, 300, 120, 60:
        for strength in 4, 12, 30:
            yield "24×24 blur with noise", noisy(soft, strength, cells)
    for strength in 6, 20:
        yield "24×24 blur with noise on its edges", noisy_edges(soft, strength, 300)
    for strength in 0, 8, 25:
        yield "24×24 blur, brushed", brushed(soft, strength)
        yield "24×24 blur, brushed along its edges", brushed(soft, strength, follow=True)
    for strength in 8, 25:
        strokes = brushed(soft, strength, follow=True, on_edges=True)
        yield "24×24 blur, brushed along its edges", strokes
        yield "24×24 blur with contour lines", contoured(soft, 2 * strength)
    yield "24×24 mosaic", mosaic(target)
    for amount in 2, 6:
        yield "24×24 blur, sharpened", sharpened(soft, amount)
    for colours in 4, 8, 24:
        yield "24×24 blur, posterised", posterised(soft, colours)


def _grey(picture):
    return np.asarray(Image.fromarray(picture).convert("L"), np.float32)


def _slopes(picture):
    return np.gradient(ndimage.uniform_filter(_grey(picture), max(3, max(picture.shape[:2]) // 80)))


def _pixels(values):
    return np.rint(values).clip(0, 255).astype(np.uint8)
