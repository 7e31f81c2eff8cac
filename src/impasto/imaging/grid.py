"""A labelled grid, laid over what an agent sees to help it read coordinates."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from impasto.imaging import Pixels

CELLS = 32
_LABEL_SPACING = 96


def with_grid(pixels: Pixels) -> Pixels:
    image = Image.fromarray(pixels)
    width, height = image.size
    cell = max(4, round(max(image.size) / CELLS))
    labelled = cell * 4 * max(1, round(_LABEL_SPACING / (cell * 4)))
    pen, font = ImageDraw.Draw(image, "RGBA"), ImageFont.load_default(12)
    for at in range(cell, max(image.size), cell):
        colour = (40, 110, 220, 150 if at % labelled == 0 else 55)
        pen.line([(at, 0), (at, height)], colour)
        pen.line([(0, at), (width, at)], colour)
    for at in range(labelled, max(image.size), labelled):
        for corner in [(at + 3, 2), (3, at + 2)]:
            pen.text(corner, str(at), (20, 70, 170), font, stroke_width=1, stroke_fill="white")
    return np.asarray(image)
