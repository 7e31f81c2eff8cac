"""Pictures made without regard to a target's structure. They may borrow its colours."""

import numpy as np
from PIL import Image, ImageDraw, ImageStat

from impasto.imaging.classic import flat_colour


def white(target):
    return np.full_like(target, 255)


def noise(target):
    return np.random.default_rng(1).integers(0, 256, target.shape, dtype=np.uint8)


def shuffled(target):
    colours = target.reshape(-1, 3)
    return colours.take(np.random.default_rng(2).permutation(len(colours)), 0).reshape(target.shape)


def scribble(target, turns=150, seed=3):
    page = Image.fromarray(white(target))
    points = np.random.default_rng(seed).uniform(0, page.size, (turns, 2))
    ImageDraw.Draw(page).line(points.ravel().tolist(), "black", max(1, max(page.size) // 400))
    return np.asarray(page)


def hatching(target, lines=90, degrees=(45, 135)):
    y, x = (axis / max(target.shape[:2]) for axis in np.indices(target.shape[:2], sparse=True))
    page = white(target)
    for angle in np.radians(degrees):
        page[(x * np.cos(angle) + y * np.sin(angle)) * lines % 1 < 0.25] = 0
    return page


def gradient(target):
    """From the mean colour of the target's top half to that of its bottom half."""
    y, _ = np.indices(target.shape[:2]) / len(target)
    return _blend(target, y)


def vignette(target):
    """From the mean colour of the target's middle to that of its edges."""
    y, x = np.indices(target.shape[:2])
    distance = np.hypot(y / target.shape[0] - 0.5, x / target.shape[1] - 0.5)
    return _blend(target, np.minimum(distance / 0.7, 1))


def blur(target, cells=4):
    small = Image.fromarray(target).resize((cells, cells), Image.Resampling.BOX)
    return fitted(np.asarray(small), target)


def negative(target):
    return 255 - target


def opposite_hues(target):
    """Each hue turned half way round the colour wheel of HSV."""
    red, green, blue = np.moveaxis(target.astype(np.int16), 2, 0)
    extremes = np.maximum(np.maximum(red, green), blue) + np.minimum(np.minimum(red, green), blue)
    return (extremes[..., None] - target).astype(np.uint8)


def fitted(picture, target):
    size = target.shape[1], target.shape[0]
    return np.asarray(Image.fromarray(picture).resize(size, Image.Resampling.BICUBIC))


def _blend(target, ramp):
    image = Image.fromarray(target)
    near, far = (
        Image.new("RGB", image.size, tuple(map(round, ImageStat.Stat(image, part).mean)))
        for part in (Image.fromarray(ramp < 0.5), Image.fromarray(ramp >= 0.5))
    )
    return np.asarray(Image.composite(far, near, Image.fromarray((255 * ramp).astype(np.uint8))))


TRIVIAL = {
    "White page": white,
    "Flat colour": flat_colour,
    "Noise": noise,
    "Shuffled pixels": shuffled,
    "Scribble": scribble,
    "Dense hatching": hatching,
    "Gradient in its colours": gradient,
    "Vignette in its colours": vignette,
}
