"""A region of a picture, enlarged and framed with rulers in the picture's own coordinates."""

import math

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from impasto.imaging import Pixels
from impasto.imaging.box import PixelBox

SIDE = 668
"""The enlarged region's longest side. With its margins it fits in 768 pixels, which is the most
that every provider passes on unreduced."""
MARGIN = 50
LARGEST_SCALE = 32

_LABEL_SPACING = 40
_TICK_SPACING = 4
_STEPS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
_FRAME = (236, 239, 244)
_TEXT = (15, 25, 60)
_GRID = (0, 150, 255, 110)


def enlarged_with_rulers(pixels: Pixels, box: PixelBox, title: str) -> Pixels:
    """Coordinate n is the edge between pixels n − 1 and n, as it is for a stroke."""
    region = Image.fromarray(box.crop(pixels))
    scale = min(SIDE / max(region.size), LARGEST_SCALE)
    # At a whole scale each pixel is an equal square, which can be counted.
    is_whole = scale >= 3
    scale = math.floor(scale) if is_whole else scale
    width, height = (max(round(side * scale), 1) for side in region.size)
    resample = Image.Resampling.NEAREST if is_whole else Image.Resampling.LANCZOS
    image = Image.new("RGB", (width + 2 * MARGIN, height + 2 * MARGIN), _FRAME)
    image.paste(region.resize((width, height), resample), (MARGIN, MARGIN))

    pen, font = ImageDraw.Draw(image, "RGBA"), ImageFont.load_default(14)
    labelled = next(step for step in _STEPS if step * scale >= _LABEL_SPACING)
    ticked = next(s for s in _STEPS if s * scale >= _TICK_SPACING and labelled % s == 0)
    near = MARGIN - 1
    for first, last, far, upright in (
        (box.left, box.right, MARGIN + height, True),
        (box.top, box.bottom, MARGIN + width, False),
    ):
        order = 1 if upright else -1
        for value in range(first + -first % ticked, last + 1, ticked):
            at = MARGIN + round((value - first) * scale)
            reach = 10 if value % labelled == 0 else 7 if 2 * value % labelled == 0 else 3
            for edge, way in (near, -1), (far, 1):
                pen.line([(at, edge)[::order], (at, edge + way * reach)[::order]], _TEXT)
                if value % labelled == 0:
                    place = (at, edge + way * 21) if upright else (edge + way * 30, at)
                    pen.text(place, str(value), _TEXT, font, anchor="mm")
            if value % labelled == 0:
                pen.line([(at, near + 1)[::order], (at, far - 1)[::order]], _GRID)
    pen.text((4, 2), title, _TEXT, font)
    return np.asarray(image)
