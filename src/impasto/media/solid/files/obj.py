"""Wavefront OBJ, with the colours and textures of its material files."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from impasto.errors import InputError
from impasto.files import read_text
from impasto.media.solid.files.linked import linked_file, read_texture, texture_colours
from impasto.media.solid.files.patch import (
    MAX_BYTES,
    NEUTRAL,
    UNNAMED,
    Colours,
    Floats,
    Indices,
    MeshFileError,
    Patch,
    as_colours,
    check_triangles,
    numbers,
)
from impasto.media.solid.files.polygons import triangulated

_STATEMENT = re.compile(r"^[ \t]*(\w+)[ \t]*(.*)", re.MULTILINE)
_COMMENT = re.compile(r"#(?<!\S#).*")


@dataclass
class _Statements:
    vertices: list[str] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    """In a texture."""
    faces: list[str] = field(default_factory=list)
    contexts: list[tuple[int, int, int, int]] = field(default_factory=list)
    """For each face: its part, its material, and how many vertices and places came before it."""
    parts: dict[str, int] = field(default_factory=dict)
    materials: dict[str, int] = field(default_factory=lambda: {"": 0})
    libraries: list[str] = field(default_factory=list)


def read_obj(path: Path) -> list[Patch]:
    found = _statements(read_text(path, MAX_BYTES))
    if not found.vertices:
        raise MeshFileError("is not an OBJ mesh: it has no vertices")
    vertices = numbers(found.vertices, range(3))
    if not found.faces:
        return []
    sizes = np.array([len(face.split()) for face in found.faces])
    part, material, vertices_before, places_before = np.array(found.contexts).T
    corners = _indices(re.sub(r"/\S*", "", " ".join(found.faces)), vertices_before, sizes)
    triangles, polygon = triangulated(vertices, corners, sizes)
    faces = corners[triangles]

    tints, textures = _materials(path, found.libraries)
    colours = np.array([tints.get(name, NEUTRAL) for name in found.materials])[material[polygon]]
    if all(len(vertex.split()) >= 6 for vertex in found.vertices):
        shares = numbers(found.vertices, range(3, 6))
        colours = as_colours(shares[faces].mean(axis=1) / (255 if shares.max() > 1.5 else 1))
    elif textures and found.places:
        middles = _texture_places(found, places_before, sizes)[triangles].mean(axis=1)
        for name, number in found.materials.items():
            if (texture := read_texture(textures.get(name))) is not None:
                chosen = (material[polygon] == number) & np.isfinite(middles[:, 0])
                colours[chosen] = texture_colours(texture, middles[chosen])

    order = np.argsort(part[polygon], kind="stable")
    groups = np.split(order, np.cumsum(np.bincount(part[polygon]))[:-1])
    patches = []
    for name, group in zip(found.parts, groups, strict=True):
        used, renumbered = np.unique(faces[group], return_inverse=True)
        patches.append(Patch(name, vertices[used], renumbered.reshape(-1, 3), colours[group]))
    return patches


def _statements(text: str) -> _Statements:
    check_triangles(text.count("\nf "))
    found = _Statements()
    thing, name, material = "", UNNAMED, 0
    context = None
    for statement in _STATEMENT.finditer(_COMMENT.sub("", text).replace("\\\n", " ")):
        keyword, rest = statement.groups()
        if keyword == "f":
            if context is None:
                part = found.parts.setdefault(name, len(found.parts))
                context = part, material, len(found.vertices), len(found.places)
            found.faces.append(rest)
            found.contexts.append(context)
            continue
        context = None
        if keyword == "v":
            found.vertices.append(rest or "v")
        elif keyword == "vt":
            found.places.append(f"{rest} 0 0")
        elif keyword == "o":
            thing = rest.strip()
            name = thing or UNNAMED
        elif keyword == "g":
            name = "/".join(dict.fromkeys(filter(None, [thing, rest.strip()]))) or UNNAMED
        elif keyword == "usemtl":
            material = found.materials.setdefault(rest.strip(), len(found.materials))
        elif keyword == "mtllib":
            found.libraries += [rest.strip(), *rest.split()]
    return found


def _indices(text: str, before: Indices, sizes: Indices) -> Indices:
    """OBJ counts from 1, or backwards from the face if negative. A 0 becomes -1."""
    try:
        stated = np.array(text.split(), np.int64)
    except ValueError:
        word = next((word for word in text.split() if not re.fullmatch(r"[-+]?\d+", word)), "")
        raise MeshFileError(f"is damaged: a face has the corner {word[:30]!r}") from None
    return np.where(stated < 0, stated + np.repeat(before, sizes), stated - 1)


def _texture_places(found: _Statements, before: Indices, sizes: Indices) -> Floats:
    """Where each corner is in its texture, or NaN."""
    stated = (f"{corner}//".split("/")[1] or "0" for face in found.faces for corner in face.split())
    indices = _indices(" ".join(stated), before, sizes)
    places = np.vstack([numbers(found.places, range(2)) * (1, -1), [np.nan, np.nan]])
    chosen: Floats = places[indices.clip(-1, len(places) - 1)]
    return chosen


def _materials(mesh: Path, libraries: list[str]) -> tuple[dict[str, Colours], dict[str, Path]]:
    """Each material's colour and texture. The shape is whole without those that cannot be read."""
    tints, textures = {}, {}
    for path in dict.fromkeys(filter(None, (linked_file(mesh, name) for name in libraries))):
        name = ""
        try:
            for keyword, rest in _STATEMENT.findall(_COMMENT.sub("", read_text(path))):
                if keyword == "newmtl":
                    name = rest.strip()
                elif keyword.lower() == "kd":
                    tints[name] = as_colours(numbers([f"{rest} " * 3 + "?"], range(3))[0])
                elif keyword.lower() == "map_kd" and rest:
                    # Options may come before the file's name.
                    file = rest.split()[-1] if rest.startswith("-") else rest.strip()
                    if texture := linked_file(mesh, f"{path.parent}/{file}"):
                        textures[name] = texture
        except (InputError, MeshFileError):
            continue
    return tints, textures
