"""A user's mesh file, as a task's target or as work to be scored."""

import hashlib
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from impasto.core.canvas import Drawing
from impasto.core.task_file import TaskFile
from impasto.errors import InputError
from impasto.files import digest_of, read_bytes
from impasto.imaging import Pixels, Size
from impasto.media.solid.files import MAX_BYTES, SUFFIXES, fitted, read_mesh
from impasto.media.solid.glb import from_glb, is_own_glb, to_glb
from impasto.media.solid.mesh import Mesh
from impasto.media.solid.tasks import COPY_BRIEF, DEFAULT_SIDE, portrait_of, target_fields


@dataclass(frozen=True)
class MeshDrawing(Drawing):
    meshes: list[Mesh]

    def pixels(self) -> Pixels:
        return portrait_of(self.meshes, (DEFAULT_SIDE, DEFAULT_SIDE))


def mesh_target(source: Path | bytes, size: int | Size | None, up: str | None) -> dict[str, Any]:
    """The fields of a task. The mesh is read only when it is needed."""
    path = _mesh_path(source)
    content = _digest(path)
    file = TaskFile(digest_of([content, up]), partial(_as_target, path.absolute(), content, up))
    wording = {"brief": COPY_BRIEF, "built_in_wording": (COPY_BRIEF,)}
    provenance = {"original_format": path.suffix.lower()[1:]}
    return target_fields(file, size) | wording | {"provenance": provenance}


def mesh_drawing(source: Path | bytes, target_source: Path | bytes, up: str | None) -> Drawing:
    """It is moved and scaled as the target is. An episode's `final.glb` has been already."""
    path, target = _mesh_path(source), _mesh_path(target_source)
    if is_own_glb(data := read_bytes(path, MAX_BYTES)):
        mesh = from_glb(data, str(path))
        if not (len(mesh.faces) and is_own_glb(read_bytes(target, MAX_BYTES))):
            return MeshDrawing([mesh])
    return MeshDrawing([fitted(read_mesh(path, up), like=read_mesh(target, up))])


def _mesh_path(source: Path | bytes) -> Path:
    if not isinstance(source, Path) or source.suffix.lower() not in SUFFIXES:
        name = source if isinstance(source, Path) else "The picture"
        raise InputError(f"{name} is not a mesh in the GLB, STL, OBJ or PLY format.")
    return source


def _digest(path: Path) -> str:
    return hashlib.sha256(read_bytes(path, MAX_BYTES)).hexdigest()


def _as_target(path: Path, digest: str, up: str | None) -> bytes:
    if _digest(path) != digest:
        raise InputError(f"{path} has changed since its task was made.")
    return to_glb(fitted(read_mesh(path, up)))
