"""Undoing a smooth warp, with which a fine snapshot could slip out of step with the target."""

import numpy as np
from PIL import Image
from scipy import ndimage

from impasto.snapshots.marks import Floats
from impasto.snapshots.sampler import Sampler

_SIDE = 128
_PASSES = ((3.0, 8), (3.0, 8), (2.0, 6), (2.0, 6), (1.0, 5), (1.0, 5), (1.0, 5))
"""The width of the detail that is matched, and of the neighbourhood that moves as one."""


def unwarped(picture: Sampler, target: Sampler) -> Sampler:
    """The picture, moved onto the target by Lucas and Kanade's optical flow."""
    ours, theirs = (each.resized(_SIDE, _SIDE, Image.Resampling.BOX) for each in (picture, target))
    places = np.indices((_SIDE, _SIDE), np.float32)
    details = {
        width: (_detail(ours[..., 0], width), _detail(theirs[..., 0], width))
        for width in {width for width, _ in _PASSES}
    }
    flow = np.zeros_like(places)
    for width, window in _PASSES:
        moving, fixed = details[width]
        moved = ndimage.map_coordinates(moving, places + flow, order=1, mode="nearest")
        down, across = np.gradient((moved + fixed) / 2)
        # The gap that would be left without the flow, so that the whole flow is smoothed.
        gap = fixed - moved + down * flow[0] + across * flow[1]
        products = np.array([down**2, down * across, across**2, down * gap, across * gap])
        a, b, c, p, q = _smoothed(products, window)
        a, c = a + 1e-4, c + 1e-4
        flow = np.array([c * p - b * q, a * q - b * p]) / (a * c - b * b)
    small = Image.fromarray(picture.pixels).resize((_SIDE, _SIDE), Image.Resampling.BOX)
    channels = [
        ndimage.map_coordinates(channel, places + flow, order=1, mode="nearest")
        for channel in np.asarray(small).transpose(2, 0, 1)
    ]
    return Sampler(np.dstack(channels))


def _detail(plane: Floats, width: float) -> Floats:
    """Faint detail is made as strong as any other."""
    band = _smoothed(plane, width) - _smoothed(plane, 2 * width)
    return np.asarray(band / np.sqrt(_smoothed(band**2, 3 * width) + 0.3))


def _smoothed(planes: Floats, width: float) -> Floats:
    gaps = np.subtract.outer(np.arange(_SIDE), np.arange(_SIDE)) / width
    weights = np.where(np.abs(gaps) < 3, np.exp(-(gaps**2) / 2), 0).astype(np.float32)
    weights /= weights.sum(axis=1, keepdims=True)
    return np.asarray(weights @ planes @ weights.T, np.float32)
