"""What a change to a picture has to do with the target. Scales count cells across the page."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.ndimage import gaussian_filter, median_filter

from impasto.imaging import Pixels

Field = NDArray[np.float32]
"""Rows × columns × channels."""

_SIDE = 192
_SCALES = (8, 16, 32, 64)
_MIN_CELLS = 40


def study(pixels: Pixels) -> Field:
    """A picture at the one size at which all are measured."""
    height, width, _ = pixels.shape
    scale = _SIDE / (width * height) ** 0.5
    size = max(8, round(width * scale)), max(8, round(height * scale))
    planes = [Image.fromarray(plane.astype(np.float32)) for plane in pixels.transpose(2, 0, 1)]
    return np.dstack([np.asarray(plane.resize(size, Image.Resampling.BOX)) for plane in planes])


def without_cracks(picture: Field) -> Field:
    return np.asarray(median_filter(picture, (5, 5, 1)))


def following(change: Field, target: Field) -> float:
    """How well a change correlates with the target's detail where it falls, at its best scale."""
    touched = (np.abs(change).max(axis=2, keepdims=True) > 0.5).astype(np.float32)
    change, target = _with_lightness(change), _with_lightness(target)
    best = 0.0
    for scale in _SCALES:
        cell = _SIDE / scale
        reached = (_blur(touched, cell / 2) > 0.05).astype(np.float32)
        if reached.sum() < _MIN_CELLS * cell**2:
            continue
        # Scattered marks may follow by their colour alone, or by how much they cover.
        for weights in (touched, reached):
            ours, theirs = (_detail(field, cell, weights) * weights for field in (change, target))
            best = max(best, *_correlations(ours, theirs))
    return best


def along_edges(change: Field, target: Field, sigma: float = 2) -> float:
    """How well the edges of a change lie along the target's, whichever side is the lighter."""
    return float(_correlations(_edges(change, sigma), _edges(target, sigma))[0])


def share(part: Field, whole: Field, target: Field) -> float:
    """How much of one change's agreement with the target another has too."""
    part, whole, target = (_detail(field, _SIDE / 12) for field in (part, whole, target))
    return float((part * target).sum() / max((whole * target).sum(), 1e-6))


def sameness(one: Field, other: Field) -> float:
    """The correlation of two changes, seen from a distance."""
    one, other = (_detail(field, _SIDE / 16).reshape(-1, 1, 1) for field in (one, other))
    return float(_correlations(one, other)[0])


def colour_error(picture: Field, target: Field) -> float:
    """The typical error in colour from a distance, against that of a heavy blur of the target."""
    ours, blurred = (
        np.median(np.abs(_blur(field - target, 3)).max(axis=2))
        for field in (picture, _blur(target, 16))
    )
    return float(ours / (blurred + 1e-6))


def fine_agreement(picture: Field, target: Field) -> float:
    """The correlation of fine detail in the typical neighbourhood, faint ones included."""
    ours, theirs = (_detail(field.mean(axis=2, keepdims=True), 2.4) for field in (picture, target))
    energy = _blur(ours**2, 3) * _blur(theirs**2, 3)
    return float(np.median(_blur(ours * theirs, 3) / np.sqrt(energy + 1e-3)))


def _blur(field: Field, sigma: float) -> Field:
    return np.asarray(gaussian_filter(field, (sigma, sigma, 0), truncate=3))


def _with_lightness(field: Field) -> Field:
    return np.dstack([field, field.mean(axis=2)])


def _detail(field: Field, cell: float, weights: Field | None = None) -> Field:
    """What is about as large as a cell, less what its surroundings explain."""
    weights = np.ones_like(field[..., :1]) if weights is None else weights
    near, far = (
        _blur(field * weights, sigma) / (_blur(weights, sigma) + 1e-6)
        for sigma in (0.375 * cell, 0.75 * cell)
    )
    return near - far


def _edges(field: Field, sigma: float) -> Field:
    """The direction of each edge as a doubled angle, weighted a little by its strength."""
    down, across = np.gradient(_blur(field, sigma), axis=(0, 1))
    doubled = np.dstack([(across**2 - down**2).sum(axis=2), (2 * across * down).sum(axis=2)])
    strength = (across**2 + down**2).sum(axis=2, keepdims=True)
    doubled = _blur(doubled / (strength + strength.mean() + 1e-6), sigma)
    return np.asarray(doubled - doubled.mean(axis=(0, 1))).reshape(-1, 1, 1)


def _correlations(one: Field, other: Field) -> NDArray[np.float64]:
    """One for each channel. Whatever is as good as flat correlates with nothing."""
    product, ours, theirs = (
        (a * b).mean(axis=(0, 1), dtype=np.float64)
        for a, b in ((one, other), (one, one), (other, other))
    )
    return np.asarray(product / np.sqrt((ours + 1e-4) * (theirs + 1e-4)))
