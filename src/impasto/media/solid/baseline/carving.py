"""The baseline's calls, in order: looks, blocks, and the cuts that remove the most."""

from collections.abc import Generator, Iterator, Sequence

import numpy as np

from impasto.core.action import Call
from impasto.core.easel import Easel
from impasto.core.target_analysis import Floats, sample
from impasto.media.solid.baseline.blocks import VOXEL, Block, coloured, split_by_colour
from impasto.media.solid.baseline.silhouette import Silhouette
from impasto.media.solid.camera import Camera
from impasto.media.solid.mesh import TARGET_SIDE

# No two are opposite, since those would show the same silhouette.
_ANGLES = (
    *((azimuth, 0) for azimuth in (0, 90, 225, 315, 22.5, 67.5, 112.5, 157.5)),
    (0, 90),
    *((azimuth, 25) for azimuth in range(0, 360, 60)),
    *((azimuth, -50) for azimuth in range(0, 360, 90)),
)
_COUNT = int(TARGET_SIDE / VOXEL) + 3
_MOST_BLOCKS = 16
_MOST_WORK = 150_000
"""Each cut goes through all the corners that were cut before. This many take a few seconds."""
_LEAST_VOXELS = 4


def carve(easel: Easel) -> Iterator[Call]:
    grid = (np.indices((_COUNT,) * 3).reshape(3, -1).T - (_COUNT - 1) / 2) * VOXEL
    views = yield from _look_round(easel)
    hull = _visual_hull(grid, views)
    if not len(hull):
        return
    most = min(max(easel.actions_left // 4, 1), _MOST_BLOCKS)
    blocks = split_by_colour(coloured(hull, views), most)
    yield from map(_box, blocks)
    inside = np.zeros((_COUNT,) * 3, bool)
    for low, high in (block.bounds for block in blocks):
        first, last = np.rint(np.array([low, high]) / VOXEL + _COUNT / 2).astype(int)
        inside[tuple(map(slice, first, last))] = True
    yield from _cuts(easel, grid[inside.ravel()], views)


def _look_round(easel: Easel) -> Generator[Call, None, list[Silhouette]]:
    views = []
    for azimuth, elevation in _ANGLES:
        angles = {"azimuth": azimuth, "elevation": elevation}
        yield Call("look", {"picture": "target", **angles, "axes": False})
        (shown,) = easel.steps[-1].shown
        views.append(Silhouette(easel.view_pixels(shown), Camera.of(shown)))
    return views


def _visual_hull(grid: Floats, views: Sequence[Silhouette]) -> Floats:
    """The voxels that touch every silhouette."""
    for view in views:
        grid = grid[view.covers(grid, 0.7 * VOXEL)]
    return grid


def _box(block: Block) -> Call:
    low, high = block.bounds
    shape = {"center": ((low + high) / 2).tolist(), "size": (high - low).tolist()}
    return Call("add_box", shape | {"color": block.colour, "name": "blocks"})


def _cuts(easel: Easel, points: Floats, views: Sequence[Silhouette]) -> Iterator[Call]:
    regions = np.array([sample(view.regions[1], view.project(points)) for view in views])
    regions = regions[:, regions.any(axis=0)]
    corners = work = 0
    while easel.actions_left and work < _MOST_WORK:
        gains = [np.bincount(numbers, minlength=2)[1:] for numbers in regions]
        index = int(np.argmax([each.max() for each in gains]))
        if gains[index].max() < _LEAST_VOXELS:
            return
        number = int(gains[index].argmax()) + 1
        if cut := views[index].cut(number):
            yield cut
            corners += len(cut.args["outline"])
            work += corners
            regions = regions[:, regions[index] != number]
        else:
            regions[index, regions[index] == number] = 0
