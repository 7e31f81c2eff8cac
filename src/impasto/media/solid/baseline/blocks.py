"""A few boxes that hold some voxels, each in the colour that the views show there."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from impasto.core.target_analysis import Floats, hex_code, sample
from impasto.media.solid.baseline.silhouette import Silhouette

VOXEL = 1.5
_WORTH_A_BLOCK = 0.00005
"""The least fall in the variance of colour for which a block is split."""


@dataclass(frozen=True, eq=False)
class Block:
    points: Floats
    """The middles of its voxels."""
    colours: Floats
    counts: NDArray[np.int64]
    """How many views see each voxel."""

    @property
    def bounds(self) -> Floats:
        return np.array([self.points.min(axis=0) - VOXEL / 2, self.points.max(axis=0) + VOXEL / 2])

    @property
    def colour(self) -> str:
        # Shading only darkens, so the true colour is among the brighter ones.
        seen = np.repeat(self.colours, self.counts, axis=0)
        if not len(seen):
            return "tan"
        hue = np.median(seen / seen.sum(axis=1, keepdims=True), axis=0)
        return hex_code(hue * np.quantile(seen.sum(axis=1), 0.8))

    def subset(self, chosen: NDArray[np.bool_]) -> "Block":
        return Block(self.points[chosen], self.colours[chosen], self.counts[chosen])

    @cached_property
    def best_split(self) -> tuple[float, int, float]:
        """The fall in squared error of colour, and the axis and place of the best plane."""
        light = self.colours.sum(axis=1, keepdims=True)
        weighted = np.hstack([self.colours / light, light / 12]) * self.counts[:, None]
        splits = [(0.0, 0, 0.0)]
        for axis, low in enumerate(self.points.min(axis=0)):
            layers = np.rint((self.points[:, axis] - low) / VOXEL).astype(int)
            counts = np.cumsum(np.bincount(layers, self.counts))
            sums = np.cumsum([np.bincount(layers, column) for column in weighted.T], axis=1)
            below = (sums**2).sum(axis=0) / counts.clip(1)
            above = ((sums[:, -1:] - sums) ** 2).sum(axis=0) / (counts[-1] - counts).clip(1)
            gains = (below + above - below[-1]).round(6)
            splits.append((gains.max(), axis, low + (gains.argmax() + 0.5) * VOXEL))
        return max(splits)


def coloured(points: Floats, views: Sequence[Silhouette]) -> Block:
    """Each voxel has the mean colour of the views in which it is at the front."""
    sums, counts = np.zeros_like(points), np.zeros(len(points), np.int64)
    for view in views:
        places = view.project(points)
        columns, rows, depths = (places / (1.5 * VOXEL * view.scale)).T
        rays = (rows.astype(int) * 256 + columns.astype(int)).clip(0)
        nearest = np.full(rays.max() + 1, np.inf)
        np.minimum.at(nearest, rays, depths)
        seen = (depths < nearest[rays] + 1) & sample(view.filled, places)
        sums[seen] += sample(view.pixels, places[seen]) / 255
        counts += seen
    return Block(points, (sums / counts.clip(1)[:, None]).clip(0.01), counts)


def split_by_colour(whole: Block, most: int) -> list[Block]:
    blocks, least = [whole], _WORTH_A_BLOCK * whole.counts.sum()
    while len(blocks) < most:
        block = max(blocks, key=lambda each: each.best_split)
        gain, axis, place = block.best_split
        if gain <= least:
            break
        below = block.points[:, axis] < place
        blocks = [each for each in blocks if each is not block]
        blocks += [block.subset(below), block.subset(~below)]
    return blocks
