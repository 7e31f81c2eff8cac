"""Meshes and samples as short text, which scene.js unpacks."""

import base64
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from impasto.media.solid.files.simplify import simplified
from impasto.media.solid.mesh import Mesh
from impasto.media.solid.score.misses import Misses

MAX_TRIANGLES = 100_000
"""A finer mesh is simplified for the page."""
_PLACE, _NORMAL, _SAMPLE, _VALUE = 32, 31, 4, 15
"""The steps in a length of 1."""


def packed_mesh(mesh: Mesh) -> dict[str, Any]:
    """A vertex has a place, a normal and a colour, so one on a crease or a border is repeated."""
    if len(mesh.faces) > MAX_TRIANGLES:
        mesh = simplified(mesh, MAX_TRIANGLES)
    corners, normals = mesh.faces.ravel(), mesh.normals.reshape(-1, 3)
    colours = np.repeat(mesh.colours, 3, axis=0)
    kinds = np.column_stack([corners, np.rint(normals * _NORMAL), colours]).astype(">i4")
    keys = kinds.view(f"V{kinds.itemsize * kinds.shape[1]}").ravel()
    _, first, indices = np.unique(keys, return_index=True, return_inverse=True)
    vertices = np.hstack([mesh.vertices[corners[first]], normals[first], colours[first] / 255])
    return {
        "vertices": _table(vertices, [_PLACE] * 3 + [_NORMAL] * 3 + [255] * 3),
        "triangles": _table(indices.reshape(-1, 3), [1] * 3),
    }


def packed_misses(misses: Misses) -> dict[str, Any]:
    """Each sample is lifted 1 unit off its surface, to keep the two sides of a sheet apart."""
    rows = np.column_stack([misses.points + misses.normals, misses.values])
    order = np.lexsort(np.floor(rows[:, :3] / 2).T)
    return {"misses": _table(rows[order], [_SAMPLE] * 3 + [_VALUE])}


def _table(rows: NDArray[Any], steps: list[int]) -> dict[str, Any]:
    """Whole numbers, each as its change from the row before, in four planes of bytes, deflated."""
    changes = np.diff(np.rint(rows * steps).astype(np.int32), axis=0, prepend=np.int32(0))
    unsigned = ((changes << 1) ^ (changes >> 31)).T.astype("<i4", order="C")
    planes = unsigned.reshape(-1, 1).view(np.uint8).T.tobytes()
    return {"steps": steps, "bytes": base64.b64encode(zlib.compress(planes)).decode()}
