"""Cutting flat polygons into triangles."""

import manifold3d
import numpy as np

from impasto.media.solid.files.patch import (
    Floats,
    Indices,
    MeshFileError,
    check_indices,
    check_triangles,
)


def triangulated(vertices: Floats, corners: Indices, sizes: Indices) -> tuple[Indices, Indices]:
    """Triangles as places in `corners`, and the polygon that each comes from.

    `corners` lists the vertices of one polygon after another, and `sizes` says how many each has.
    """
    if (sizes < 3).any():
        raise MeshFileError("is damaged: a face has fewer than three corners")
    check_triangles(int((sizes - 2).sum()))
    check_indices(corners, len(vertices))
    polygon = np.repeat(np.arange(len(sizes)), sizes - 2)
    starts = np.cumsum(sizes) - sizes
    firsts = starts - 2 * np.arange(len(sizes))
    second = np.arange(len(polygon)) + 2 * polygon + 1
    triangles = np.column_stack([starts[polygon], second, second + 1])
    if len(triangles) == len(sizes):
        return triangles, polygon

    # A fan is right unless one of its triangles faces backwards, as in a concave polygon.
    a, b, c = vertices[corners[triangles.T]]
    normals = np.cross(b - a, c - a)
    facing = np.add.reduceat(normals, firsts)
    backwards = np.unique(polygon[(normals * facing[polygon]).sum(axis=1) < 0])
    for index in backwards:
        start, size = starts[index], sizes[index]
        axis = int(np.abs(facing[index]).argmax())
        across = [(axis + 1) % 3, (axis + 2) % 3][:: 1 if facing[index, axis] > 0 else -1]
        outline = vertices[corners[start : start + size]][:, across]
        if np.isfinite(outline).all():
            cut = np.asarray(manifold3d.triangulate([outline - outline[0]]), np.int64)
            if len(cut) == size - 2:
                triangles[firsts[index] : firsts[index] + size - 2] = start + cut
    return triangles, polygon
