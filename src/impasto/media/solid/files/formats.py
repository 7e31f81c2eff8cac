"""What is checked and mended in each format before trimesh reads it.

Counts are checked here because trimesh keeps to no limit. It also reads some damaged or unusual
files without complaint, and gives a wrong mesh.
"""

import json
import re
import struct
from pathlib import Path
from typing import Any

import numpy as np

from impasto.files import read_text
from impasto.media.solid.files.colours import to_srgb
from impasto.media.solid.files.limits import (
    MAX_BYTES,
    MAX_NODES,
    MAX_TRIANGLES,
    MeshFileError,
    check_triangles,
)
from impasto.media.solid.files.polygons import obj_in_triangles, ply_in_triangles

_STL_HEADER, _STL_FACET = 84, 50
_BINARY_PLY = re.compile(rb"format\s+binary_.*?end_header *\r?\n", re.DOTALL)
# A file's normals are not used, and exporters write words such as -1.#IND for those of slivers.
_STL_NORMAL = re.compile(r"facet[ \t]+normal([ \t]+\S+){3}", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"^[ \t]*(v |vertex |(?=[-\d]))[-+.eE\d \t]*\d,\d", re.MULTILINE)
_HARMLESS_EXTENSIONS = ("KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_")
_TRIANGLES, _FAN = 4, 6


def checked_stl(data: bytes, path: Path) -> bytes:
    count = int.from_bytes(data[_STL_HEADER - 4 : _STL_HEADER], "little")
    size = _STL_HEADER + count * _STL_FACET
    # A binary file's header may start with "solid" too, but text has no zero in its count.
    is_utf_16 = data[:2] in (b"\xff\xfe", b"\xfe\xff")
    if len(data) != size and (is_utf_16 or b"\0" not in data[:_STL_HEADER]):
        check_triangles(data.count(b"endfacet"))
        text = read_text(path, MAX_BYTES).strip()
        if text[:5].lower() != "solid":
            raise MeshFileError("is not an STL file: it is not binary, and does not start `solid`")
        if "endsolid" not in text[-300:].lower().rpartition("endfacet")[2]:
            raise MeshFileError("is cut short: it does not end with `endsolid`")
        _check_decimals(text)
        return _STL_NORMAL.sub("facet normal 0 0 1", text).encode()
    if count > MAX_TRIANGLES and len(data) < size:
        raise MeshFileError(f"is damaged or not an STL file: it states {count:,} triangles")
    check_triangles(count)
    _check_length(data, size)
    if len(data) >= size + _STL_FACET and data[size:].strip(b"\0"):
        raise MeshFileError(f"is damaged: it holds more than the {count:,} triangles it states")
    return data[:size]


def checked_obj(data: bytes, path: Path) -> bytes:
    check_triangles(data.count(b"\nf "))
    text = re.sub(r"#(?<!\S#).*", "", read_text(path, MAX_BYTES)).replace("\\\n", " ")
    lines = ["vn 0 0 1" if line.startswith("vn ") else line for line in _tidy_lines(text)]
    if not any(line.startswith("v ") for line in lines):
        raise MeshFileError("is not an OBJ mesh: it has no vertices")
    _check_decimals(text)
    return "\n".join(obj_in_triangles(lines)).encode()


def checked_ply(data: bytes, path: Path) -> bytes:
    body: bytes | list[str]
    if binary := _BINARY_PLY.search(data, 0, 2**20):
        head, body = data[: binary.end()].decode("utf-8-sig", "replace"), data[binary.end() :]
    else:
        head, end, text = read_text(path, MAX_BYTES).partition("end_header")
        _check_decimals(text)
        head, body = head + end, _tidy_lines(text)
    header = [line for line in _tidy_lines(head) if not line.startswith(("comment", "obj_info"))]
    if header[0].lower() != "ply" or header[-1] != "end_header":
        raise MeshFileError("is not a PLY file: it does not have a PLY's header")
    return ply_in_triangles(header, body)


def checked_glb(data: bytes, path: Path) -> bytes:
    if data[:8] != b"glTF\2\0\0\0":
        raise MeshFileError("is not a GLB file of version 2")
    size, json_size = struct.unpack_from("<2I", data, 8)
    _check_length(data, size)
    scene = json.loads(data[20 : 20 + json_size])
    nodes, accessors = scene.get("nodes", []), scene.get("accessors", [])

    required = set(scene.get("extensionsRequired", [])) - {"KHR_mesh_quantization"}
    unread = [name for name in sorted(required) if not name.startswith(_HARMLESS_EXTENSIONS)]
    unread += [n for node in nodes for n in node.get("extensions", {}) if "instancing" in n]
    counts = np.zeros(len(scene.get("meshes", [])), object)
    for index, mesh in enumerate(scene.get("meshes", [])):
        for each in mesh["primitives"]:
            mode, vertices = each.get("mode", _TRIANGLES), accessors[each["attributes"]["POSITION"]]
            corners = (accessors[each["indices"]] if "indices" in each else vertices)["count"]
            counts[index] += corners // 3 if mode == _TRIANGLES else corners * (mode > _TRIANGLES)
            unread += [
                f"{kind} vertices" for kind in ("sparse", "normalized") if vertices.get(kind)
            ]
            unread += ["triangle fans"] * (mode == _FAN)
    if unread:
        raise MeshFileError(
            f"uses {unread[0][:60]}, which cannot be read; export it as plain triangles, "
            "without compression"
        )
    check_triangles(sum(counts[node["mesh"]] for node in nodes if "mesh" in node))
    stated = sum(view["byteLength"] for view in scene.get("bufferViews", []))
    if stated > MAX_BYTES or sum(each["count"] for each in accessors) > 20 * MAX_TRIANGLES:
        raise MeshFileError(f"unpacks to more than the limit of {MAX_BYTES:,} bytes")
    if len(nodes) > MAX_NODES:
        raise MeshFileError(f"has more than the limit of {MAX_NODES:,} nodes")
    children = [child for node in nodes for child in node.get("children", [])]
    if len(set(children)) < len(children):
        raise MeshFileError("is damaged: one of its nodes has two parents")
    return _with_plain_materials(scene, data[20 + json_size : size])


def _with_plain_materials(scene: dict[str, Any], later_chunks: bytes) -> bytes:
    """The GLB, with its materials' colours in sRGB: trimesh keeps 8 bits, too few for light."""
    for material in scene.get("materials", []):
        # trimesh would decode this old extension's textures, of any size and format.
        material.get("extensions", {}).pop("KHR_materials_pbrSpecularGlossiness", None)
        if "baseColorFactor" in (paint := material.get("pbrMetallicRoughness", {})):
            paint["baseColorFactor"] = to_srgb(np.clip(paint["baseColorFactor"], 0, 1)).tolist()
    text = json.dumps(scene).encode()
    text += b" " * (-len(text) % 4)
    size = 20 + len(text) + len(later_chunks)
    return struct.pack("<4s3I4s", b"glTF", 2, size, len(text), b"JSON") + text + later_chunks


def _check_decimals(text: str) -> None:
    if "," in text and _DECIMAL_COMMA.search(text):
        raise MeshFileError("has commas in its numbers; export it with a point as the decimal mark")


def _check_length(data: bytes, size: int) -> None:
    if len(data) < size:
        raise MeshFileError(f"is cut short: it has {len(data):,} of its {size:,} bytes")


def _tidy_lines(text: str) -> list[str]:
    return [" ".join(words) for line in text.split("\n") if (words := line.split())]
