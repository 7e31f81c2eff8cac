"""Joining equal vertices, dropping faces with no area, and thinning a mesh that is too fine."""

import math

import numpy as np
from numpy.typing import NDArray

from impasto.media.solid.files.limits import MeshFileError
from impasto.media.solid.mesh import Mesh

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]

KEPT_TRIANGLES = 250_000
_BITS = 21
"""For each coordinate of a cell, so that three fit in one integer."""


def simplified(mesh: Mesh, most: int = KEPT_TRIANGLES) -> Mesh:
    """Merge the vertices in each cell of the finest grid that leaves few enough triangles.

    This works on any triangles, where collapsing edges needs a closed surface. The first grid is
    so fine that it only joins vertices which are equal.
    """
    faces, colours, parts = mesh.faces.astype(np.int64), mesh.colours, mesh.parts
    vertices = mesh.vertices.astype(np.float64)
    used = np.zeros(len(vertices), bool)
    used[faces] = True
    vertices, faces = vertices[used], (np.cumsum(used) - 1)[faces]
    low, side = vertices.min(axis=0), np.ptp(vertices, axis=0).max()
    if not 0 < side < math.inf:
        raise MeshFileError("has no faces with any area")
    shares = (vertices - low) / side

    cell = 1 / (2**_BITS - 1)
    while True:
        rows = np.rint(shares / cell).astype(np.int64)
        keys = rows[:, 0] << 2 * _BITS | rows[:, 1] << _BITS | rows[:, 2]
        _, first, cells = np.unique(keys, return_index=True, return_inverse=True)
        if cell < 1e-6:
            # From here on, each place is one vertex.
            vertices, shares, faces = vertices[first], shares[first], cells[faces]
            areas = _areas(shares, faces)
            kept, merged, corners = np.flatnonzero(areas > 1e-18), vertices, faces
        else:
            sums = [np.bincount(cells, column) for column in shares.T]
            merged = low + side * np.column_stack(sums) / np.bincount(cells)[:, None]
            corners = cells[faces]
            kept = _distinct(corners)
        if len(kept) <= most:
            break
        # A cell on the surface holds about two triangles.
        estimate = math.sqrt(np.median(areas[kept]) * 2)
        cell = max(cell, estimate, 1e-6) * max(math.sqrt(len(kept) / most), 1.1)

    if not len(kept):
        raise MeshFileError("has no faces with any area")
    present, renumbered = np.unique(parts[kept], return_inverse=True)
    # Parts that touch keep vertices of their own.
    pairs, corners = np.unique(renumbered[:, None] << 32 | corners[kept], return_inverse=True)
    return Mesh(
        vertices=merged[pairs & 2**32 - 1],
        faces=corners.reshape(-1, 3).astype(np.int32),
        colours=colours[kept],
        parts=renumbered.astype(np.int32),
        names=tuple(mesh.names[index] for index in present),
    )


def _areas(vertices: Floats, faces: Indices) -> Floats:
    a, b, c = (vertices[column] for column in faces.T)
    areas: Floats = np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2
    return areas


def _distinct(faces: Indices) -> Indices:
    """The faces that have three different corners, without repeats."""
    a, b, c = faces.T
    whole = np.flatnonzero((a != b) & (b != c) & (c != a))
    rows = np.sort(faces[whole], axis=1)
    order = np.lexsort(rows.T)
    return np.sort(whole[order[np.diff(rows[order], axis=0, prepend=-1).any(axis=1)]])
