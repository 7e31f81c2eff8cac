"""Reading users' GLB, STL, OBJ and PLY files.

The readers are our own because trimesh's do not keep to a limit, and misread or refuse common
files: concave polygons, binary PLY with mixed polygons, and sparse or instanced glTF.
"""

import struct
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import numpy as np

from impasto.errors import InputError
from impasto.media.solid.files.gltf import read_glb
from impasto.media.solid.files.obj import read_obj
from impasto.media.solid.files.palette import with_few_colours
from impasto.media.solid.files.patch import MAX_BYTES, MAX_TRIANGLES, MeshFileError, Patch
from impasto.media.solid.files.ply import read_ply
from impasto.media.solid.files.simplify import KEPT_TRIANGLES, simplified
from impasto.media.solid.files.stl import read_stl
from impasto.media.solid.mesh import TARGET_SIDE, Mesh

__all__ = ["KEPT_TRIANGLES", "MAX_BYTES", "MAX_TRIANGLES", "SUFFIXES", "fitted", "read_mesh"]

_READERS = {".glb": read_glb, ".stl": read_stl, ".obj": read_obj, ".ply": read_ply}
SUFFIXES = tuple(_READERS)
_TURNS = {"x": ((2, 1, 0), (-1, 1, 1)), "y": ((0, 2, 1), (1, -1, 1)), "z": ((0, 1, 2), (1, 1, 1))}


def read_mesh(path: str | Path, up: str | None = None) -> Mesh:
    """The file's triangles in its own units, turned so that its axis `up` becomes z.

    By default a GLB is y-up and the others are z-up. The vertices stay float64 if the mesh is so
    far from the origin that float32 would spoil it; `fitted` always gives float32.
    """
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix not in _READERS:
        raise InputError(f"{path} is not a mesh file: its name must end in {', '.join(SUFFIXES)}.")
    axis = (up or ("y" if suffix == ".glb" else "z")).lower()
    if axis not in _TURNS:
        raise InputError(f"The axis that is up must be x, y or z, not {up!r}.")
    try:
        if path.is_file() and path.stat().st_size == 0:
            raise MeshFileError("is empty")
        with np.errstate(all="ignore"):
            mesh = with_few_colours(simplified(_joined(_READERS[suffix](path))))
    except MeshFileError as error:
        raise InputError(f"{path} {error}.") from None
    except InputError:
        raise
    except (
        ArithmeticError,
        AttributeError,
        LookupError,
        RecursionError,
        TypeError,
        ValueError,
        struct.error,
    ):
        raise InputError(f"{path} is damaged: it is not valid {suffix[1:].upper()}.") from None
    order, signs = _TURNS[axis]
    exact = np.ascontiguousarray(mesh.vertices[:, order] * signs)
    with np.errstate(over="ignore"):
        single = exact.astype(np.float32)
    fits = np.abs(single - exact).max() <= 1e-6 * np.ptp(exact, axis=0).max()
    return replace(mesh, vertices=single if fits else exact)


def fitted(mesh: Mesh, like: Mesh | None = None) -> Mesh:
    """Centred on the origin, with its longest side 100 units; or moved as `like` would be."""
    low, high = (like or mesh).bounds.astype(np.float64)
    scaled = (mesh.vertices - (low + high) / 2) * (TARGET_SIDE / (high - low).max())
    # Beyond this a model is all wrong anyway, and areas would overflow.
    return replace(mesh, vertices=scaled.clip(-1e9, 1e9).astype(np.float32))


def _joined(patches: list[Patch]) -> Mesh:
    """One mesh, in which patches of one name are one part."""
    patches = [patch for patch in patches if len(patch.faces)]
    if not patches:
        raise MeshFileError("has no faces; a point cloud or a set of lines must be meshed first")
    names: dict[str, int] = {}
    parts = [names.setdefault(patch.name, len(names)) for patch in patches]
    starts = np.cumsum([0, *(len(patch.vertices) for patch in patches[:-1])])
    vertices = np.concatenate([patch.vertices for patch in patches])
    if not np.isfinite(vertices).all():
        raise MeshFileError("has a vertex that is not a finite number")
    return Mesh(
        vertices=cast(Any, vertices),
        faces=np.concatenate([p.faces + start for p, start in zip(patches, starts, strict=True)]),
        colours=np.concatenate([np.broadcast_to(p.colours, p.faces.shape) for p in patches]),
        parts=np.repeat(parts, [len(patch.faces) for patch in patches]),
        names=tuple(names),
    )
