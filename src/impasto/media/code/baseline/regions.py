"""Dividing a picture into a few dozen regions of like colour."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from skimage import color, graph, measure, segmentation, transform

from impasto.core.target_analysis import Floats, Mask

REGIONS = 30
MAX_CORNERS = 24
_UNIT = 4
"""The sheet's units to a pixel of the analysis."""
_SAME_COLOUR = 2.0
"""In CIELAB. Neighbours nearer than this are always one region."""


@dataclass(frozen=True)
class Region:
    """Lengths are in the units of the sheet."""

    outline: NDArray[np.int64]
    colours: NDArray[np.int64]
    """Two colours, which blend along the line `blend`."""
    blend: list[int]
    angle: float
    brush: int
    texture: float


def find_regions(picture: Floats) -> list[Region]:
    """In the order to paint them. The picture is half the sheet's size, in colours from 0 to 1."""
    analysis = 255 * transform.downscale_local_mean(picture, (2, 2, 1))
    labels = _merge(analysis)
    masks = [labels == label for label in np.unique(labels)]
    masks.sort(key=lambda mask: -ndimage.binary_fill_holes(mask).sum())
    return [_describe(analysis, mask) for mask in masks]


def _merge(analysis: Floats) -> NDArray[np.int64]:
    """Start from superpixels, and join the neighbours that lose least by it (Ward's rule)."""
    lab = color.rgb2lab(analysis / 255)
    labels = segmentation.slic(analysis / 255, n_segments=900, compactness=9, start_label=0)
    areas = np.bincount(labels.ravel()).astype(float)
    sums = [np.bincount(labels.ravel(), plane.ravel()) for plane in lab.transpose(2, 0, 1)]
    means = np.stack(sums, 1) / areas[:, None]
    pairs = np.array(graph.RAG(labels).edges, int).reshape(-1, 2)
    owners = np.arange(len(areas))
    for left in range(len(areas), 1, -1):
        one, other = pairs.T
        gaps = ((means[one] - means[other]) ** 2).sum(axis=1)
        cheapest = np.argmin(gaps / (1 / areas[one] + 1 / areas[other]))
        if left <= REGIONS and gaps[cheapest] > _SAME_COLOUR**2:
            break
        kept, lost = pair = pairs[cheapest].copy()
        means[kept] = np.average(means[pair], axis=0, weights=areas[pair])
        areas[kept] += areas[lost]
        owners[owners == lost] = pairs[pairs == lost] = kept
        pairs = pairs[pairs[:, 0] != pairs[:, 1]]
    return np.asarray(owners[labels])


def _describe(analysis: Floats, mask: Mask) -> Region:
    rows, columns = np.nonzero(mask)
    places, colours = (np.stack([columns, rows], 1) + 0.5) * _UNIT, analysis[mask]
    centre, mean = places.mean(axis=0), colours.mean(axis=0)
    slopes = np.linalg.lstsq(places - centre, colours - mean)[0]
    direction = np.linalg.svd(slopes)[0][:, 0]
    reach = np.percentile((places - centre) @ direction, [5, 95]) + np.array([-1, 1])
    ends = np.outer(reach, direction)
    roughness = (colours - mean - (places - centre) @ slopes).std()
    thickness = ndimage.distance_transform_edt(np.pad(mask, 1)).max() * _UNIT
    return Region(
        outline=_outline(mask),
        colours=(mean + ends @ slopes).clip(0, 254).round().astype(int),
        blend=(centre + ends).round().astype(int).ravel().tolist(),
        angle=_grain(analysis, mask),
        brush=int(np.clip(thickness / 4.5, 8, 18)),
        texture=min(roughness / 150, 0.14),
    )


def _outline(mask: Mask) -> NDArray[np.int64]:
    """The outer edge, pushed off the sheet where it meets the sheet's own."""
    margin = 4
    filled = np.pad(np.pad(ndimage.binary_fill_holes(mask), margin - 1, mode="edge"), 1)
    edge = max(measure.find_contours(filled, 0.5, fully_connected="high"), key=len)
    tolerance = 0.8
    while len(corners := measure.approximate_polygon(edge, tolerance)[:-1]) > MAX_CORNERS:
        tolerance *= 1.15
    return np.asarray(((corners[:, ::-1] - margin + 0.5) * _UNIT).round(), np.int64)


def _grain(analysis: Floats, mask: Mask) -> float:
    """The direction in which the picture changes least."""
    down, across = np.gradient(analysis.mean(axis=2))
    doubled = ((across + 1j * down)[mask] ** 2).sum()
    return float(np.angle(doubled) / 2 + np.pi / 2)
