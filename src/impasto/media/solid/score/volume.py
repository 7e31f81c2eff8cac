"""Which points of a grid lie inside a mesh."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from impasto.media.solid.mesh import Mesh
from impasto.media.solid.score.rays import Floats, vote_inside

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class VoxelGrid:
    first: Floats
    """The middle of the first voxel."""
    step: Floats
    shape: tuple[int, ...]

    @classmethod
    def around(cls, low: Floats, high: Floats, step: float | Floats) -> "VoxelGrid":
        """Voxels of about that size which fill a box."""
        sides = np.maximum(high - low, 1e-3)
        counts = np.ceil(sides / step)
        # A little off centre, so that rays miss the edges of a symmetric mesh.
        first = low + sides / counts * (0.5031, 0.4983, 0.5011)
        return cls(first, sides / counts, tuple(counts.astype(int).tolist()))

    def inside(self, mesh: Mesh) -> Mask:
        """By the vote of rays along the three axes, which outvotes holes and flipped faces."""
        points = (mesh.vertices - self.first) / self.step
        faces = np.array(mesh.faces, np.int32, order="C")
        total = np.zeros(self.shape, np.int8)
        for y, x, depth in ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
            view = total.transpose(y, x, depth)
            votes = np.zeros(view.shape, np.int8)
            vote_inside(np.ascontiguousarray(points[:, [x, y, depth]]), faces, votes)
            view += votes
        return total > 0

    def voxels_of(self, points: Floats) -> tuple[NDArray[np.intp], ...]:
        """An index of the nearest voxels."""
        steps = np.rint((points - self.first) / self.step).clip(0, np.array(self.shape) - 1)
        return tuple(steps.astype(np.intp).T)
