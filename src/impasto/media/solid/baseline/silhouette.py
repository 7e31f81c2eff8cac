"""What one view shows to be empty, as outlines to cut along."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage
from skimage import measure

from impasto.core.action import Call, RefusalError
from impasto.core.target_analysis import Floats, Mask, sample
from impasto.imaging import Pixels
from impasto.media.solid.actions import MAX_OUTLINE_POINTS
from impasto.media.solid.camera import Camera
from impasto.media.solid.model import build

_SIDE = 512
"""Every view is studied at this size."""
_OVERLAP = 2
"""In pixels. Cuts that only met would leave a fin between them."""
_TOLERANCE = 1.05
"""In pixels. Below 1, outlines would follow the steps between pixels."""
_HALF_DEPTH = 100


class Silhouette:
    def __init__(self, pixels: Pixels, camera: Camera) -> None:
        self.camera = camera
        height, width, _ = pixels.shape
        side = min(width, height)
        square = (width - side) / 2, (height - side) / 2, (width + side) / 2, (height + side) / 2

        def studied(picture: Pixels) -> Pixels:
            image = Image.fromarray(picture)
            return np.asarray(image.resize((_SIDE, _SIDE), Image.Resampling.BILINEAR, square))

        self.pixels = studied(pixels)
        darkest = np.minimum(np.minimum(pixels[..., 0], pixels[..., 1]), pixels[..., 2])
        self.filled: Mask = studied((darkest < 245) * np.uint8(255)) > 127
        self.scale = camera.scale((_SIDE, _SIDE))

    def project(self, points: Floats) -> Floats:
        """Columns, rows and depths, in pixels."""
        matrix = self.camera.projection((_SIDE, _SIDE))
        places: Floats = np.einsum("ij,pj->pi", matrix[:, :3], points) + matrix[:, 3]
        return places

    def covers(self, points: Floats, margin: float) -> Mask:
        """Whether each point is in the silhouette, or within about `margin` units of it."""
        grown = ndimage.maximum_filter(self.filled, 2 * round(margin * self.scale) + 1)
        return sample(grown, self.project(points))

    @cached_property
    def regions(self) -> tuple[list[Floats], NDArray[np.int16]]:
        """Outlines that cover the background, and the one that each pixel is in, counted from 1."""
        outlines, numbers = [], np.zeros(self.filled.shape, np.int16)
        for outline, region, top, left in _simple_regions(~self.filled, 0, 0):
            outlines.append(outline)
            height, width = region.shape
            numbers[top : top + height, left : left + width][region] = len(outlines)
        return outlines, numbers

    def cut(self, number: int) -> Call | None:
        """The call that removes a region right through the model, unless its outline is bad."""
        rows, columns = (self.regions[0][number - 1] + 0.5 - _SIDE / 2).T / self.scale
        outline = np.column_stack([columns, -rows])
        # A shape turns about its own centre, so it starts with that centre in its final place.
        middle = (outline.min(axis=0) + outline.max(axis=0)) / 2
        centre = (middle[:, None] * self.camera.basis[:2]).sum(axis=0)
        args: dict[str, Any] = {
            "outline": (outline - middle + centre[:2]).round(2).tolist(),
            "start": round(float(centre[2]) - _HALF_DEPTH, 2),
            "end": round(float(centre[2]) + _HALF_DEPTH, 2),
            "rotation": [90 - self.camera.elevation, 0, self.camera.azimuth],
        }
        try:
            build([Call("add_extrusion", args)])
        except RefusalError:
            return None
        return Call("add_extrusion", args | {"cut": True, "name": "cuts"})


def _simple_regions(mask: Mask, top: int, left: int) -> Iterator[tuple[Floats, Mask, int, int]]:
    """Split the mask until each region has one short outline. Yields it, its pixels and corner."""
    labels, _ = ndimage.label(mask)
    for number, (rows, columns) in enumerate(ndimage.find_objects(labels), 1):
        region = labels[rows, columns] == number
        if region.sum() < 12:
            continue
        corner = top + rows.start, left + columns.start
        rings = measure.find_contours(np.pad(region, 1), 0.5)
        outer, *inner = sorted((ring - 1 for ring in rings), key=lambda ring: -np.ptp(ring[:, 1]))
        islands = [ring[:, 1] for ring in inner if np.ptp(ring[:, 1]) > 2 * _OVERLAP + 2]
        outline, width = measure.approximate_polygon(outer, _TOLERANCE)[:-1], region.shape[1]
        if islands or (len(outline) > MAX_OUTLINE_POINTS and width > 4 * _OVERLAP):
            at = int(islands[0].min() + islands[0].max() + 1 if islands else width) // 2
            yield from _simple_regions(region[:, : at + _OVERLAP], *corner)
            at -= _OVERLAP
            yield from _simple_regions(region[:, at:], corner[0], corner[1] + at)
        elif len(outline) > 2:
            yield outline + corner, region, *corner
