"""Reading users' GLB, STL, OBJ and PLY files, with trimesh."""

import io
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from impasto.errors import InputError
from impasto.files import read_bytes
from impasto.media.solid.files.colours import face_colours, with_few_colours
from impasto.media.solid.files.formats import checked_glb, checked_obj, checked_ply, checked_stl
from impasto.media.solid.files.limits import MAX_BYTES, FolderFiles, MeshFileError, check_triangles
from impasto.media.solid.files.simplify import simplified
from impasto.media.solid.mesh import TARGET_SIDE, Mesh

__all__ = ["MAX_BYTES", "SUFFIXES", "fitted", "read_mesh"]

_CHECKS = {".glb": checked_glb, ".stl": checked_stl, ".obj": checked_obj, ".ply": checked_ply}
SUFFIXES = tuple(_CHECKS)
_TURNS = {"x": ((2, 1, 0), (-1, 1, 1)), "y": ((0, 2, 1), (1, -1, 1)), "z": ((0, 1, 2), (1, 1, 1))}
_OPTIONS: dict[str, dict[str, Any]] = {
    ".obj": {"split_objects": True, "split_groups": True},
    ".ply": {"skip_materials": True, "fix_texture": False},
}


def read_mesh(path: str | Path, up: str | None = None) -> Mesh:
    """The file's triangles in its own units, turned so that its axis `up` becomes z.

    By default a GLB is y-up and the others are z-up. The vertices stay float64 if the mesh is so
    far from the origin that float32 would spoil it; `fitted` always gives float32.
    """
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix not in _CHECKS:
        raise InputError(f"{path} is not a mesh file: its name must end in {', '.join(SUFFIXES)}.")
    axis = (up or ("y" if suffix == ".glb" else "z")).lower()
    if axis not in _TURNS:
        raise InputError(f"The axis that is up must be x, y or z, not {up!r}.")
    with np.errstate(all="ignore"):
        try:
            mesh = with_few_colours(simplified(_loaded(path, suffix)))
        except MeshFileError as error:
            raise InputError(f"{path} {error}.") from None
        order, signs = _TURNS[axis]
        exact = np.ascontiguousarray(mesh.vertices[:, order] * signs)
        single = exact.astype(np.float32)
        fits = np.abs(single - exact).max() <= 1e-6 * np.ptp(exact, axis=0).max()
    return replace(mesh, vertices=single if fits else exact)


def fitted(mesh: Mesh, like: Mesh | None = None) -> Mesh:
    """Centred on the origin, with its longest side 100 units; or moved as `like` would be."""
    low, high = (like or mesh).bounds.astype(np.float64)
    scaled = (mesh.vertices - (low + high) / 2) * (TARGET_SIDE / (high - low).max())
    # Beyond this a model is all wrong anyway, and areas would overflow.
    return replace(mesh, vertices=scaled.clip(-1e9, 1e9).astype(np.float32))


def _loaded(path: Path, suffix: str) -> Mesh:
    from trimesh import load_scene  # It takes a second, and `simplified` is used without it.

    if not (data := read_bytes(path, MAX_BYTES)):
        raise MeshFileError("is empty")
    try:
        file = io.BytesIO(_CHECKS[suffix](data, path))
        options: dict[str, Any] = {"resolver": FolderFiles(path), **_OPTIONS.get(suffix, {})}
        return _flattened(load_scene(file, suffix[1:], process=False, **options), path)
    except (MeshFileError, InputError, MemoryError):
        raise
    except Exception:  # trimesh fails in any way at all on a damaged file.
        raise MeshFileError(f"is damaged: it is not valid {suffix[1:].upper()}") from None


def _flattened(scene: Any, path: Path) -> Mesh:
    """Each node of the scene is a part."""
    pieces = {name: g for name, g in scene.geometry.items() if len(getattr(g, "faces", ()))}
    placed = [(node, *scene.graph[node]) for node in scene.graph.nodes_geometry]
    if not (placed := [each for each in placed if each[2] in pieces]):
        raise MeshFileError("has no faces; a point cloud or a set of lines must be meshed first")
    if path.suffix.lower() in (".glb", ".obj"):
        placed.reverse()  # Into the order of the file.
    check_triangles(sum(len(pieces[name].faces) for *_, name in placed))
    if any(p.faces.min() < 0 or p.faces.max() >= len(p.vertices) for p in pieces.values()):
        raise MeshFileError("is damaged: a face uses a vertex that the file does not have")

    colours = face_colours(pieces, linear=path.suffix.lower() == ".glb")
    vertices, faces, parts, count = [], [], [], 0
    names: dict[str, int] = {}
    for node, matrix, name in placed:
        piece, turn = pieces[name], matrix[:3, :3]
        # Many pieces may share one long list of vertices.
        used, corners = np.unique(piece.faces, return_inverse=True)
        vertices.append(np.einsum("ij,vj->vi", turn, piece.vertices[used]) + matrix[:3, 3])
        faces.append(corners.reshape(-1, 3)[:, :: -1 if np.linalg.det(turn) < 0 else 1] + count)
        count += len(used)
        # trimesh makes a piece for each material of a part.
        if piece.metadata.get("from_gltf_primitive"):
            node = scene.graph.transforms.parents[node]
        elif path.suffix.lower() == ".obj" and hasattr(piece.visual, "material"):
            node = str(node).removesuffix(f"_{piece.visual.material.name}")
        parts.append(np.full(len(piece.faces), names.setdefault(str(node), len(names)), np.int32))
    if not all(np.isfinite(each).all() for each in vertices):
        raise MeshFileError("has a vertex that is not a finite number")
    return Mesh(
        np.concatenate(vertices),
        np.concatenate(faces),
        np.concatenate([colours[name] for *_, name in placed]),
        np.concatenate(parts),
        tuple(names),
    )
