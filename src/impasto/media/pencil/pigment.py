"""Pigment, and the colour that it shows.

A pixel holds how much red, green and blue light its pigment absorbs, and the load of wax in the
paper's tooth, each from 0 to 1. Pigments mix by adding these up. Light crosses the layer twice, so
a channel shows (1 − absorbed)². Real blues pass green that the eye does not notice until yellow
takes the blue away; `HIDDEN_GREEN` stands for it.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from impasto.imaging import Pixels
from impasto.kernels import compiled, helper

Layer = NDArray[np.float32]
"""Height × width × 4: the three absorptions, and the load."""

HIDDEN_GREEN = 1.0
LOAD = 3


@compiled
def absorption(red: float, green: float, blue: float) -> tuple[float, float, float]:
    """The pigment that shows an sRGB colour."""
    r, g, b = 1 - math.sqrt(red / 255), 1 - math.sqrt(green / 255), 1 - math.sqrt(blue / 255)
    if b < min(r, g):
        g = max((g + HIDDEN_GREEN * b) / (1 + HIDDEN_GREEN), g - HIDDEN_GREEN * (r - b))
    return r, g, b


@helper
def hidden_green(r: Any, g: Any, b: Any) -> Any:
    """What the eye adds to the green that a pigment absorbs. For numbers or for arrays."""
    return HIDDEN_GREEN * np.maximum(np.minimum(r, g) - b, 0.0)


@compiled
def show(layer: Layer, pixels: Pixels, left: int, top: int, right: int, bottom: int) -> None:
    """Bring a rectangle of `pixels` up to date."""
    for y in range(top, bottom):
        held, shown = layer[y, left:right], pixels[y, left:right]
        for x in range(right - left):
            r, g, b = held[x, 0], held[x, 1], held[x, 2]
            seen = min(g + hidden_green(r, g, b), 1.0)
            shown[x, 0] = int(255 * (1 - r) * (1 - r) + 0.5)
            shown[x, 1] = int(255 * (1 - seen) * (1 - seen) + 0.5)
            shown[x, 2] = int(255 * (1 - b) * (1 - b) + 0.5)


@compiled
def layer_of(pixels: Pixels) -> Layer:
    """The thinnest layer that shows exactly this picture."""
    layer = np.empty((pixels.shape[0], pixels.shape[1], 4), np.float32)
    for y in range(pixels.shape[0]):
        for x in range(pixels.shape[1]):
            r, g, b = absorption(pixels[y, x, 0], pixels[y, x, 1], pixels[y, x, 2])
            layer[y, x, 0], layer[y, x, 1], layer[y, x, 2] = r, g, b
            layer[y, x, LOAD] = max(r, g, b)
    return layer
