"""IoU, Chamfer distance and F-score, for comparison with published work.

Lengths are shares of the target's longest side, and the model is not aligned to the target.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from impasto.media.solid.mesh import TARGET_SIDE, Mesh
from impasto.media.solid.score.matching import DISC
from impasto.media.solid.score.rays import Floats
from impasto.media.solid.score.surface import OuterSurface, outer_surface
from impasto.media.solid.score.trivial import filling_box
from impasto.media.solid.score.volume import VoxelGrid

_F_THRESHOLD = 0.01
_SAMPLES = 2048


class PublishedScores:
    def __init__(self, target: Mesh, surface: OuterSurface) -> None:
        self._target = target
        self._low, self._high = target.bounds.astype(np.float64)
        # A flat target needs fine voxels across its short side.
        self._grid = VoxelGrid.around(self._low, self._high, _voxel(self._high - self._low))
        self._inside = self._grid.inside(target)
        self._cloud = _Cloud(surface)

    def __call__(self, model: Mesh, surface: OuterSurface) -> dict[str, float | None]:
        cloud = _Cloud(surface)
        missing = cloud.distances(self._cloud.samples) / TARGET_SIDE
        extra = self._cloud.distances(cloud.samples) / TARGET_SIDE
        recall, precision = (missing <= _F_THRESHOLD).mean(), (extra <= _F_THRESHOLD).mean()
        f_score = 2 * recall * precision / (recall + precision or 1) if len(model.faces) else 0
        return {
            "iou": self._iou(model),
            "chamfer": float(missing.mean() + extra.mean()) / 2,
            "f_score": float(f_score),
        }

    @cached_property
    def of_box(self) -> dict[str, float | None]:
        """The scores of the target's bounding box."""
        points, faces = filling_box(self._low, self._high)
        box = replace(
            self._target,
            vertices=points.astype(np.float32),
            faces=faces,
            colours=np.zeros(faces.shape, np.uint8),
            parts=np.zeros(len(faces), np.int32),
        )
        return {f"box_{name}": x for name, x in self(box, outer_surface(points, faces)).items()}

    def _iou(self, model: Mesh) -> float | None:
        """None if the target encloses nothing."""
        if not self._inside.any():
            return None
        if not len(model.faces):
            return 0.0
        inside = self._grid.inside(model)
        union = np.count_nonzero(inside | self._inside) + self._voxels_outside(model)
        return float(np.count_nonzero(inside & self._inside) / union)

    def _voxels_outside(self, model: Mesh) -> float:
        """The model's volume in the six slabs round the target's box, in the target's voxels."""
        low, high = model.bounds.astype(np.float64)
        volume = 0.0
        for axis in range(3):
            below, above = high.copy(), low.copy()
            below[axis] = min(high[axis], self._low[axis])
            above[axis] = max(low[axis], self._high[axis])
            for start, end in ((low, below), (above, high)):
                if (end - start).min() > 1e-3:
                    grid = VoxelGrid.around(start, end, ((end - start) / 48).clip(0.25))
                    volume += np.count_nonzero(grid.inside(model)) * float(grid.step.prod())
            low[axis], high[axis] = (
                max(low[axis], self._low[axis]),
                min(high[axis], self._high[axis]),
            )
        return volume / float(self._grid.step.prod())


def _voxel(sides: Floats) -> Floats:
    return (sides / 64).clip(0.1, 1.0)


class _Cloud:
    """A surface for plain distances. An empty one is a point at the origin, and so gets a score."""

    def __init__(self, surface: OuterSurface) -> None:
        points = np.vstack([surface.points, surface.far_points])
        areas = np.concatenate([surface.areas, surface.far_areas])
        if not len(points):
            points, areas = np.zeros((1, 3)), np.ones(1)
        self._points, self._normals = points, np.zeros_like(points)
        self._normals[: len(surface.normals)] = surface.normals
        self._tree = KDTree(points, 32, compact_nodes=False, balanced_tree=False)
        # Evenly by area along the tree's order, which keeps neighbours together.
        running = np.cumsum(areas[self._tree.indices])
        chosen = np.searchsorted(running, (np.arange(_SAMPLES) + 0.5) / _SAMPLES * running[-1])
        self.samples: Floats = points[self._tree.indices[chosen]]

    def distances(self, points: Floats) -> Floats:
        """To the disc that the nearest sample stands for."""
        apart, nearest = self._tree.query(points)
        above = (((points - self._points[nearest]) * self._normals[nearest]).sum(axis=1)) ** 2
        beside = (np.sqrt((apart**2 - above).clip(0)) - DISC).clip(0)
        distances: Floats = np.sqrt(above + beside**2)
        return distances
