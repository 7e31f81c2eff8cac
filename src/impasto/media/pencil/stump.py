"""Smudging. Pixels only trade pigment, so none is made, and the page never grows darker."""

import math

import numpy as np
from numpy.typing import NDArray

from impasto.core import interruption
from impasto.imaging import Size
from impasto.imaging.box import PixelBox
from impasto.media.pencil.pigment import Layer, hidden_green

Planes = NDArray[np.float32]

FEATHER = 10
"""The stump bears less within this many pixels of the rectangle's edge."""
LOOSE = 0.85
"""The share of pigment that can move. The rest stays in the tooth, and keeps some grain."""


def rectangle_bearing(box: PixelBox, size: Size) -> Planes:
    return _bearing(box.top, box.bottom, size[1])[:, None] * _bearing(box.left, box.right, size[0])


def smudge(region: Layer, bearing: Planes, strength: float) -> None:
    """`bearing` says how hard the stump presses on each pixel of the region, from 0 to 1."""
    held = np.moveaxis(region, 2, 0)
    total, squares = _moments(held)
    # Darkness is spread along with the pigment, to say how dark each pixel should end.
    planes = np.stack([*held, 2 * total - squares])
    del total, squares
    moved = LOOSE * math.sqrt(strength)
    for plane in planes:
        loose = plane * moved
        plane -= loose
        for reach, rate in (7, strength * strength), (4, strength), (2, 1.0), (1, 1.0):
            interruption.check()
            _trade(loose, bearing, reach, rate)
            _trade(loose.T, bearing.T, reach, rate)
        plane += loose
    del loose

    # Pigment looks darker spread out than heaped up. The stump keeps the excess.
    (total, squares), darkness = _moments(planes), planes[4]
    root = np.sqrt(np.maximum(total * total - squares * darkness, 0))
    planes[:4] *= np.minimum((darkness + 1e-9) / (total + root + 1e-9), 1)
    np.copyto(held, planes[:4], where=bearing > 0)


def _moments(planes: Planes) -> tuple[Planes, Planes]:
    red, green, blue = planes[:3]
    green = np.minimum(green + hidden_green(red, green, blue), 1)
    return red + green + blue, red * red + green * green + blue * blue


def _bearing(first: int, last: int, side: int) -> Planes:
    """It does not ease off at the edge of the page."""
    inward = (np.arange(last - first) + 0.5) / min(FEATHER, (last - first) / 4)
    eased = np.minimum(inward if first > 0 else 1, inward[::-1] if last < side else 1)
    bearing: Planes = np.minimum(eased, np.ones_like(inward)).astype(np.float32)
    return bearing


def _trade(plane: Planes, bearing: Planes, reach: int, rate: float) -> None:
    """Each pixel trades with the one `reach` rows away."""
    flow = plane[reach:] - plane[:-reach]
    flow *= np.minimum(bearing[reach:], bearing[:-reach])
    flow *= 0.3 * rate
    plane[:-reach] += flow
    plane[reach:] -= flow
