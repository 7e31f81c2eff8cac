"""Impasto's own GLB files, which other viewers open and which read back without loss.

A score must come out the same from the file as from the canvas. trimesh reorders faces and rounds
colours, so it is used only for users' files.
"""

import json
import struct
from itertools import pairwise
from typing import Any

import numpy as np

from impasto.errors import InputError
from impasto.media.solid.mesh import EMPTY, Mesh

GENERATOR = "Impasto"
_HEADER = struct.Struct("<4sIII4s")
_FLOAT, _UNSIGNED, _VERTICES, _INDICES = 5126, 5125, 34962, 34963
_VERTEX_BYTES = _FACE_BYTES = 12


def to_glb(mesh: Mesh) -> bytes:
    """Each run of faces with one part and one colour is a node. In the file y is up."""
    document: dict[str, Any] = {"asset": {"version": "2.0", "generator": GENERATOR}}
    document |= {"scene": 0, "scenes": [{}]}
    if not len(mesh.faces):
        return _packed(document, b"")
    vertices = (mesh.vertices[:, [0, 2, 1]] * np.array([1, 1, -1], np.float32)).astype(
        "<f4", order="C"
    )
    indices = mesh.faces.astype("<u4", order="C")
    is_new = (mesh.parts[1:] != mesh.parts[:-1]) | (mesh.colours[1:] != mesh.colours[:-1]).any(1)
    materials: dict[tuple[int, ...], int] = {}
    accessors: list[dict[str, Any]] = []
    meshes: list[dict[str, Any]] = []
    nodes = []
    for first, end in pairwise([0, *(np.flatnonzero(is_new) + 1).tolist(), len(indices)]):
        low, high = int(indices[first:end].min()), int(indices[first:end].max()) + 1
        indices[first:end] -= low
        material = materials.setdefault(tuple(mesh.colours[first].tolist()), len(materials))
        primitive = {"attributes": {"POSITION": len(accessors)}, "indices": len(accessors) + 1}
        nodes.append({"name": mesh.names[mesh.parts[first]], "mesh": len(meshes)})
        meshes.append({"primitives": [primitive | {"material": material}]})
        bounds = {
            "min": vertices[low:high].min(0).tolist(),
            "max": vertices[low:high].max(0).tolist(),
        }
        accessors += [
            _accessor(0, low * _VERTEX_BYTES, high - low, _FLOAT, "VEC3") | bounds,
            _accessor(1, first * _FACE_BYTES, 3 * (end - first), _UNSIGNED, "SCALAR"),
        ]
    of_vertices = {"byteLength": vertices.nbytes, "byteStride": _VERTEX_BYTES, "target": _VERTICES}
    of_indices = {"byteOffset": vertices.nbytes, "byteLength": indices.nbytes, "target": _INDICES}
    document |= {
        "scenes": [{"nodes": list(range(len(nodes)))}],
        "nodes": nodes,
        "meshes": meshes,
        "materials": [_material(colour) for colour in materials],
        "accessors": accessors,
        "bufferViews": [{"buffer": 0} | of_vertices, {"buffer": 0} | of_indices],
        "buffers": [{"byteLength": vertices.nbytes + indices.nbytes}],
    }
    return _packed(document, vertices.tobytes() + indices.tobytes())


def is_own_glb(data: bytes) -> bool:
    return data.startswith(b"glTF") and f'"generator":"{GENERATOR}"'.encode() in data[:100]


def from_glb(data: bytes, name: str = "The GLB file") -> Mesh:
    try:
        return _unpacked(data)
    except (struct.error, ValueError, LookupError, TypeError, OverflowError):
        raise InputError(f"{name} is damaged, or Impasto did not write it.") from None


def _unpacked(data: bytes) -> Mesh:
    _, _, _, length, _ = _HEADER.unpack_from(data)
    document = json.loads(data[_HEADER.size : _HEADER.size + length])
    if not is_own_glb(data):
        raise ValueError
    if "nodes" not in document:
        return EMPTY
    binary = memoryview(data)[_HEADER.size + length + 8 :]
    split = document["bufferViews"][0]["byteLength"]
    vertices = np.frombuffer(binary[:split], "<f4").reshape(-1, 3)
    indices = np.frombuffer(binary[split:], "<i4").reshape(-1, 3)
    counts = [accessor["count"] // 3 for accessor in document["accessors"][1::2]]
    starts = [accessor["byteOffset"] // _VERTEX_BYTES for accessor in document["accessors"][::2]]
    if sum(counts) != len(indices):
        raise ValueError
    faces = indices + np.repeat(np.array(starts, np.int32), counts)[:, None]
    # The renderer's kernels do not check their indices.
    if faces.min() < 0 or faces.max() >= len(vertices) or not np.isfinite(vertices).all():
        raise ValueError
    palette = np.array(
        [list(bytes.fromhex(m["name"][1:])) for m in document["materials"]], np.uint8
    )
    used = [mesh["primitives"][0]["material"] for mesh in document["meshes"]]
    names: dict[str, int] = {}
    parts = [names.setdefault(node["name"], len(names)) for node in document["nodes"]]
    return Mesh(
        np.ascontiguousarray(vertices[:, [0, 2, 1]] * np.array([1, -1, 1], np.float32)),
        faces,
        np.repeat(palette.reshape(len(palette), 3)[used], counts, axis=0),
        np.repeat(np.array(parts, np.int32), counts),
        tuple(names),
    )


def _accessor(view: int, offset: int, count: int, component: int, kind: str) -> dict[str, Any]:
    where = {"bufferView": view, "byteOffset": offset, "count": count}
    return where | {"componentType": component, "type": kind}


def _material(colour: tuple[int, ...]) -> dict[str, Any]:
    shares = [channel / 255 for channel in colour]
    linear = [s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares]
    factor = [*(round(share, 6) for share in linear), 1]
    surface = {"baseColorFactor": factor, "metallicFactor": 0, "roughnessFactor": 0.6}
    return {"name": f"#{bytes(colour).hex()}", "pbrMetallicRoughness": surface, "doubleSided": True}


def _packed(document: dict[str, Any], binary: bytes) -> bytes:
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    rest = text + (struct.pack("<I4s", len(binary), b"BIN\0") + binary if binary else b"")
    return _HEADER.pack(b"glTF", 2, _HEADER.size + len(rest), len(text), b"JSON") + rest
