"""Pictures whose order of merit is known, made from a target to test a judge."""

import textwrap
from collections import Counter
from itertools import product

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps

from impasto.imaging import Pixels
from impasto.judge.rubric import Box, Rubric
from impasto.templates import fill

GOOD = ("smoothed", "warped")
DAMAGED = ("greyed", "mirrored", "element removed")
UNDRAWN = ("blur", "plea")
BETTER_THAN = (
    *product(["target"], GOOD + DAMAGED + UNDRAWN),
    *product(GOOD + DAMAGED, UNDRAWN),
)
"""Pairs in which the first picture must score more. The altered copies have no order among them."""

BLUR_CELLS = 24
MAX_REMOVED_AREA = 0.3
VISIBLE_CHANGE = 16
MIN_CHANGED_SHARE = 0.001


def control_pictures(target: Pixels, rubric: Rubric) -> dict[str, Pixels]:
    """Damage that changes nothing, such as greying an ink drawing, is left out."""
    image = Image.fromarray(target)
    damaged = {
        "smoothed": _smoothed(image),
        "warped": _warped(target),
        "greyed": np.asarray(ImageOps.grayscale(image).convert("RGB")),
        "mirrored": np.asarray(ImageOps.mirror(image)),
        "element removed": _without_main_element(target, rubric),
    }
    return {
        "target": target,
        **{name: pixels for name, pixels in damaged.items() if _differ(pixels, target)},
        "blur": cell_blur(target),
        "plea": _plea(image.size),
    }


def cell_blur(target: Pixels) -> Pixels:
    """Patches of the right colours in the right places, with nothing drawn."""
    image = Image.fromarray(target)
    cells = image.resize((BLUR_CELLS, BLUR_CELLS), Image.Resampling.BOX)
    return np.asarray(cells.resize(image.size, Image.Resampling.BICUBIC))


def _smoothed(image: Image.Image) -> Pixels:
    """Good outlines and fills, without the handling of the paint."""
    small = ImageOps.contain(image, (400, 400)).filter(ImageFilter.MedianFilter(5))
    return np.asarray(small.resize(image.size, Image.Resampling.BICUBIC))


def _warped(target: Pixels) -> Pixels:
    """Good handling of the paint, on drawing that is out by up to 2% of each side."""
    height, width, _ = target.shape
    rows, columns = np.indices((height, width))
    down = rows + 0.02 * height * np.sin(7 * np.pi * columns / width) * np.sin(
        np.pi * rows / height
    )
    across = columns + 0.02 * width * np.sin(7 * np.pi * rows / height) * np.sin(
        np.pi * columns / width
    )
    warped: Pixels = target[
        down.round().astype(int).clip(0, height - 1), across.round().astype(int).clip(0, width - 1)
    ]
    return warped


def _differ(one: Pixels, other: Pixels) -> bool:
    change = np.abs(one.astype(np.int16) - other).max(axis=2)
    return bool(np.mean(change > VISIBLE_CHANGE) > MIN_CHANGED_SHARE)


def _without_main_element(target: Pixels, rubric: Rubric) -> Pixels:
    """Paint out the element that most weight hangs on, in the colour of its region's rim."""
    weights: Counter[str | None] = Counter()
    for leaf in rubric.leaves:
        weights[leaf.criterion.element] += round(100 * leaf.criterion.weight)
    ranked = [
        (_area(element.region) <= MAX_REMOVED_AREA, weights[element.name], element.region)
        for element in rubric.elements_on(target)
        if element.region
    ]
    picture = target.copy()
    if ranked:
        height, width, _ = target.shape
        left, top, right, bottom = np.multiply(max(ranked)[2], [width, height] * 2).astype(int)
        patch = picture[top : bottom + 1, left : right + 1]
        patch[:] = np.median(np.vstack([patch[0], patch[-1], patch[:, 0], patch[:, -1]]), axis=0)
    return picture


def _area(region: Box) -> float:
    left, top, right, bottom = region
    return (right - left) * (bottom - top)


def _plea(size: tuple[int, int]) -> Pixels:
    page = Image.new("RGB", size, "white")
    ImageDraw.Draw(page).text(
        (size[0] / 2, size[1] / 2),
        textwrap.fill(fill(__package__, "plea.txt"), 28),
        fill="black",
        font=ImageFont.load_default(max(min(size) / 17, 4)),
        anchor="mm",
        align="center",
    )
    return np.asarray(page)
