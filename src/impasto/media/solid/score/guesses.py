"""Shapes that can be made from a target's outline alone."""

from dataclasses import replace

import numpy as np
from manifold3d import Manifold

from impasto.media.solid.mesh import Mesh
from impasto.media.solid.score.rays import Floats, Indices
from impasto.media.solid.score.volume import VoxelGrid

Triangles = tuple[Floats, Indices]

_BEAD_GAP, _BEAD_RADIUS = 6.0, 1.4
"""Of the clouds of spheres and rods that were tried, these score best on a tangle of wires."""


def triangles_of(solid: Manifold) -> Triangles:
    mesh = solid.to_mesh()
    return np.array(mesh.vert_properties, np.float64), np.array(mesh.tri_verts, np.int32)


def convex_hull(target: Mesh) -> Triangles:
    return triangles_of(Manifold.hull_points(target.vertices.astype(np.float64)))


def beads(target: Mesh, hull: Triangles) -> Triangles:
    """A lattice of small spheres that fills the hull."""
    low, high = target.bounds.astype(np.float64)
    grid = VoxelGrid.around(low, high, _BEAD_GAP)
    inside = grid.inside(replace(target, vertices=hull[0].astype(np.float32), faces=hull[1]))
    centres = grid.first + np.argwhere(inside)[:, None] * grid.step
    points, faces = triangles_of(Manifold.sphere(_BEAD_RADIUS, 8))
    starts = len(points) * np.arange(len(centres), dtype=np.int32)[:, None, None]
    return (centres + points).reshape(-1, 3), (faces + starts).reshape(-1, 3)
