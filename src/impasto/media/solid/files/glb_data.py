"""The container of a GLB file: its JSON, and the arrays and pictures that the JSON points to."""

import base64
import json
import struct
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

from impasto.files import read_bytes
from impasto.imaging import Pixels
from impasto.media.solid.files.linked import linked_file, read_texture
from impasto.media.solid.files.patch import MAX_BYTES, MAX_TRIANGLES, Floats, MeshFileError

Json = dict[str, Any]

_TYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
_UNDERSTOOD = ("KHR_mesh_quantization", "EXT_mesh_gpu_instancing")
_ONLY_FOR_LOOKS = ("KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_")


class GlbData:
    def __init__(self, path: Path) -> None:
        self._path = path
        data = memoryview(read_bytes(path, MAX_BYTES))
        if bytes(data[:4]) != b"glTF" or len(data) < 20:
            raise MeshFileError("is not a GLB file: it does not have a GLB's header")
        version, size, json_size = struct.unpack_from("<3I", data, 4)
        if version != 2:
            raise MeshFileError(f"is glTF version {version}, and only version 2 can be read")
        if len(data) < size:
            raise MeshFileError(f"is cut short: it has {len(data):,} of its {size:,} bytes")
        self.json: Json = json.loads(bytes(data[20 : 20 + json_size]).rstrip(b"\0"))
        for name in self.json.get("extensionsRequired", []):
            if name not in _UNDERSTOOD and not name.startswith(_ONLY_FOR_LOOKS):
                raise MeshFileError(
                    f"needs the extension {name[:60]!r}, which cannot be read; "
                    "export it without compression or that extension"
                )
        self._chunk = data[28 + json_size : size]
        self._spare_bytes = MAX_BYTES - len(data)
        self._buffers: dict[int, memoryview] = {}
        self._textures: dict[int, Pixels | None] = {}
        # Many primitives may share one long list of vertices.
        self.array = lru_cache(maxsize=8)(self._array)

    def get(self, kind: str, index: int) -> Json:
        if not 0 <= index < len(self.json.get(kind, [])):
            raise MeshFileError(f"is damaged: it uses entry {index} of its {kind}, which it lacks")
        entry: Json = self.json[kind][index]
        return entry

    def _array(self, index: int) -> Floats:
        """An accessor's values, a row for each."""
        accessor = self.get("accessors", index)
        shape = accessor["count"], _WIDTHS[accessor["type"]]
        kind = np.dtype(_TYPES[accessor["componentType"]])
        if shape[0] > 3 * MAX_TRIANGLES:
            raise MeshFileError(f"has more than the limit of {3 * MAX_TRIANGLES:,} vertices")
        values = self._rows(accessor, shape, kind) if "bufferView" in accessor else np.zeros(shape)
        if sparse := accessor.get("sparse"):
            index_kind = np.dtype(_TYPES[sparse["indices"]["componentType"]])
            rows = self._rows(sparse["indices"], (sparse["count"], 1), index_kind).astype(np.int64)
            values[rows[:, 0]] = self._rows(sparse["values"], (len(rows), shape[1]), kind)
        if accessor.get("normalized") and kind.kind != "f":
            values = np.maximum(values / np.iinfo(kind).max, -1)
        return values

    def texture(self, index: int) -> Pixels | None:
        texture = self.get("textures", index)
        source = (texture | texture.get("extensions", {}).get("EXT_texture_webp", {})).get("source")
        if source is not None and source not in self._textures:
            image = self.get("images", source)
            data = self._named(image["uri"]) if "uri" in image else bytes(self._view(image))
            self._textures[source] = read_texture(data)
        return self._textures.get(source)

    def _rows(self, user: Json, shape: tuple[int, int], kind: np.dtype[Any]) -> Floats:
        stride = self.get("bufferViews", user["bufferView"]).get("byteStride")
        strides = stride or shape[1] * kind.itemsize, kind.itemsize
        # NumPy checks that the rows lie within the view.
        rows = np.ndarray(shape, kind, self._view(user)[user.get("byteOffset", 0) :], 0, strides)
        return rows.astype(np.float64)

    def _view(self, user: Json) -> memoryview:
        view = self.get("bufferViews", user["bufferView"])
        start, size = view.get("byteOffset", 0), view["byteLength"]
        data = self._buffer(view["buffer"])[start : start + size]
        if len(data) != size or not size:
            raise MeshFileError("is damaged: its buffer is shorter than it states")
        return data

    def _buffer(self, index: int) -> memoryview:
        uri = self.get("buffers", index).get("uri")
        if uri is None:
            return self._chunk
        if index not in self._buffers:
            source = self._named(uri)
            if source is None:
                raise MeshFileError(f"needs {uri[:80]!r}, which is not a file in its folder")
            data = source if isinstance(source, bytes) else read_bytes(source, self._spare_bytes)
            self._spare_bytes -= len(data)
            self._buffers[index] = memoryview(data)
        return self._buffers[index]

    def _named(self, uri: str) -> bytes | Path | None:
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        return linked_file(self._path, unquote(uri))
