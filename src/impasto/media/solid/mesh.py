"""A triangle mesh with a colour and a named part for each face. z is up."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

TARGET_SIDE = 100
"""A target is centred on the origin, and its longest side is this many units."""


@dataclass(frozen=True, eq=False)
class Mesh:
    """It may be empty or open, and its pieces may overlap."""

    vertices: NDArray[np.float32]
    faces: NDArray[np.int32]
    colours: NDArray[np.uint8]
    parts: NDArray[np.int32]
    """For each face, an index into `names`."""
    names: tuple[str, ...]

    @cached_property
    def bounds(self) -> NDArray[np.float32]:
        """The lowest and the highest corner. An empty mesh has both at the origin."""
        if not len(self.vertices):
            return np.zeros((2, 3), np.float32)
        return np.stack([self.vertices.min(axis=0), self.vertices.max(axis=0)])

    @cached_property
    def normals(self) -> NDArray[np.float32]:
        """For each corner of each face: smooth over curved surface, and sharp at creases."""
        from impasto.media.solid.render.normals import corner_normals

        return corner_normals(self.vertices, self.faces)


def joined(meshes: Sequence[Mesh]) -> Mesh:
    """One mesh that holds them all, in order. Parts of the same name become one."""
    meshes = [EMPTY, *meshes]
    names = tuple(dict.fromkeys(name for mesh in meshes for name in mesh.names))
    index = {name: number for number, name in enumerate(names)}
    starts = np.cumsum([0, *(len(mesh.vertices) for mesh in meshes[:-1])], dtype=np.int32)
    return Mesh(
        np.concatenate([mesh.vertices for mesh in meshes]),
        np.concatenate([mesh.faces + start for mesh, start in zip(meshes, starts, strict=True)]),
        np.concatenate([mesh.colours for mesh in meshes]),
        np.concatenate([np.array([index[n] for n in m.names], np.int32)[m.parts] for m in meshes]),
        names,
    )


EMPTY = Mesh(
    np.empty((0, 3), np.float32),
    np.empty((0, 3), np.int32),
    np.empty((0, 3), np.uint8),
    np.empty(0, np.int32),
    (),
)
