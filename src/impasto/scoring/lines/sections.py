"""Reading a line's offset, width and colour from cross-sections of a picture."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import ndimage

from impasto.imaging import Pixels
from impasto.scoring.lines.centre_lines import Floats

_SAMPLES = 33


@dataclass(frozen=True)
class CrossSections:
    """One entry for each point at which a picture was cut."""

    offsets: Floats
    """Of the middle of the ink, from the point."""
    widths: Floats
    """Of all the ink, as if it were as dark as its darkest."""
    darkness: Floats
    """255 minus red, green and blue, where the ink is darkest."""
    spreads: Floats
    """The width of one even line that would be as spread out. Two lines spread more than one."""

    @classmethod
    def of(cls, pixels: Pixels, points: Floats, normals: Floats, reaches: Floats) -> Self:
        across = reaches[:, None] * np.linspace(-1, 1, _SAMPLES)
        x, y = (points[:, axis, None] + across * normals[:, axis, None] - 0.5 for axis in (0, 1))
        channels = (
            ndimage.map_coordinates(pixels[..., k], (y, x), np.float32, order=1, mode="nearest")
            for k in range(3)
        )
        dark = 255 - np.stack(list(channels), axis=2)
        depth = dark.sum(axis=2)
        # Off-white paper is not ink.
        depth[depth < 0.1 * depth.max(axis=1, keepdims=True)] = 0
        total, peak = np.maximum(depth.sum(axis=1), 1), np.maximum(depth.max(axis=1), 1)
        offsets = (depth * across).sum(axis=1) / total
        variances = (depth * (across - offsets[:, None]) ** 2).sum(axis=1) / total
        return cls(
            offsets=offsets,
            widths=total / peak * 2 * reaches / (_SAMPLES - 1),
            darkness=dark[np.arange(len(dark)), depth.argmax(axis=1)].astype(np.float64),
            spreads=np.sqrt(12 * variances),
        )
