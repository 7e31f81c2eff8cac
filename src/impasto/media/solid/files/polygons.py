"""Cutting the polygons of an OBJ or a PLY file into triangles.

trimesh cuts each as a fan, which fills the notch of a concave one. It also misplaces an OBJ's
negative indices, and refuses a binary PLY that mixes triangles and quads, as Blender writes them.
"""

import re
import struct
from collections.abc import Iterator, Sequence
from itertools import pairwise

import manifold3d
import numpy as np

from impasto.media.solid.files.limits import MeshFileError, check_triangles

_Element = tuple[str, int, list[list[str]]]
"""Of a PLY: its name, its number of rows, and the words that declare each property."""
_PLY_TYPES = {"char": "b", "uchar": "B", "int": "i", "uint": "I", "float": "f"}
"""NumPy knows the other names."""
_PLAIN_FACE = re.compile(r"f( [1-9][\d/]*){3}")
_CUT_SHORT = "is cut short: it has fewer vertices or faces than its header states"


def obj_in_triangles(lines: list[str]) -> Iterator[str]:
    check_triangles(sum(line.count(" ") - 2 for line in lines if line.startswith("f ")))
    vertices, counts = [line for line in lines if line.startswith("v ")], {"v": 0, "vt": 0, "vn": 0}
    for line in lines:
        keyword, _, rest = line.partition(" ")
        if keyword in counts:
            counts[keyword] += 1
        if keyword != "f" or _PLAIN_FACE.fullmatch(line):
            yield line
            continue
        corners = rest.split()
        if "-" in rest:
            corners = [
                "/".join(
                    str(count + 1 + int(word)) if word.startswith("-") else word
                    for word, count in zip(corner.split("/"), counts.values(), strict=False)
                )
                for corner in corners
            ]
        points = _chosen(vertices, [int(corner.split("/")[0]) - 1 for corner in corners], 1)
        yield from (f"f {corners[a]} {corners[b]} {corners[c]}" for a, b, c in _triangles(points))


def ply_in_triangles(header: list[str], body: bytes | list[str]) -> bytes:
    elements: list[_Element] = []
    for keyword, *words in map(str.split, header):
        if keyword == "element":
            elements.append((words[0], int(words[1]), []))
        elif keyword == "property":
            elements[-1][2].append(words)
    if not (faces := sum(count for name, count, _ in elements if name == "face")):
        raise MeshFileError("has no faces; a point cloud or a set of lines must be meshed first")
    check_triangles(faces)
    if isinstance(body, bytes):
        size = sum(count * sum(map(_size_in_a_triangle, p)) for _, count, p in elements)
        if len(body) == size:
            return "\n".join([*header, ""]).encode() + body
        if len(body) < size and sum(" list " in line for line in header) == 1:
            raise MeshFileError(_CUT_SHORT)
        body = list(_as_text(elements, body, ">" if "big" in header[1] else "<"))

    tables, start = {}, 0
    for name, count, properties in elements:
        tables[name], start = (body[start : start + count], properties), start + count
    if len(body) != start:
        raise MeshFileError(_CUT_SHORT if len(body) < start else "has more rows than it states")
    (vertices, columns), (polygons, properties) = tables["vertex"], tables["face"]
    x = [words[-1] for words in columns].index("x")
    at = [words[-1].startswith("vertex_ind") for words in properties].index(True)
    # Later lists, such as places in a texture, are left out.
    rest = [] if any(words[0] == "list" for words in properties[at + 1 :]) else properties[at + 1 :]
    rows = []
    for polygon in polygons:
        words = polygon.split()
        end = at + 1 + int(words[at])
        if len(words) < end + len(rest):
            raise MeshFileError(_CUT_SHORT)
        corners, others = words[at + 1 : end], " ".join(words[end : end + len(rest)])
        points = _chosen(vertices, list(map(int, corners)), x) if len(corners) != 3 else None
        for a, b, c in [(0, 1, 2)] if points is None else _triangles(points):
            rows.append(f"3 {corners[a]} {corners[b]} {corners[c]} {others}")
        check_triangles(len(rows))
    lines = ["ply", "format ascii 1.0", f"element vertex {len(vertices)}"]
    # Text may hold more digits than the type that it states.
    lines += [f"property {'double' if name in 'xyz' else kind} {name}" for kind, name in columns]
    lines += [f"element face {len(rows)}", "property list uchar int vertex_indices"]
    lines += [f"property {kind} {name}" for kind, name in rest]
    return "\n".join([*lines, "end_header", *vertices, *rows]).encode()


def _codes(words: list[str]) -> list[str]:
    """The type of a property; or of a list's length, and then of its items."""
    return [np.dtype(_PLY_TYPES.get(kind, kind)).char for kind in words[:-1] if kind != "list"]


def _size_in_a_triangle(words: list[str]) -> int:
    sizes = [struct.calcsize(code) for code in _codes(words)]
    return sizes[0] + (6 if words[-1] == "texcoord" else 3) * sum(sizes[1:])


def _as_text(elements: list[_Element], data: bytes, order: str) -> Iterator[str]:
    offset = 0
    for _, count, properties in elements:
        codes = list(map(_codes, properties))
        for _ in range(count if codes else 0):
            values: list[float] = []
            for kinds in codes:
                for index, code in enumerate(kinds):
                    layout = struct.Struct(f"{order}{values[-1] if index else 1}{code}")
                    if offset + layout.size > len(data):
                        raise MeshFileError(_CUT_SHORT)
                    values += layout.unpack_from(data, offset)
                    offset += layout.size
            yield " ".join(map(str, values))


def _chosen(lines: list[str], indices: list[int], first_column: int) -> list[list[float]]:
    if len(indices) < 3 or not 0 <= min(indices) <= max(indices) < len(lines):
        raise MeshFileError("is damaged: a face lacks corners, or uses a vertex that is not there")
    return [list(map(float, lines[i].split()[first_column : first_column + 3])) for i in indices]


def _triangles(points: list[list[float]]) -> Sequence[Sequence[int]]:
    """A fan, unless one of its triangles faces backwards."""
    spokes = [[a - b for a, b in zip(point, points[0], strict=True)] for point in points]
    normals = [
        (ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx)
        for (ax, ay, az), (bx, by, bz) in pairwise(spokes[1:])
    ]
    facing = x, y, z = [sum(column) for column in zip(*normals, strict=True)]
    if not any(x * nx + y * ny + z * nz < 0 for nx, ny, nz in normals):
        return [(0, corner, corner + 1) for corner in range(1, len(points) - 1)]
    axis = int(np.abs(facing).argmax())
    across = [(axis + 1) % 3, (axis + 2) % 3][:: 1 if facing[axis] > 0 else -1]
    triangles: list[list[int]] = manifold3d.triangulate([np.array(spokes)[:, across]]).tolist()
    return triangles
