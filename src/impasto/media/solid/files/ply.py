"""PLY, as text or binary in either byte order."""

import re
import struct
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from impasto.files import read_bytes, read_text
from impasto.media.solid.files.patch import (
    MAX_BYTES,
    NEUTRAL,
    UNNAMED,
    MeshFileError,
    Patch,
    as_colours,
    check_triangles,
    numbers,
)
from impasto.media.solid.files.polygons import triangulated

_Columns = dict[str, NDArray[Any]]
"""Each property's values. A list's are end to end, and `NAME sizes` says how many each row has."""

_TYPES = {
    "char": "b",
    "uchar": "B",
    "short": "h",
    "ushort": "H",
    "int": "i",
    "uint": "I",
    "int8": "b",
    "uint8": "B",
    "int16": "h",
    "uint16": "H",
    "int32": "i",
    "uint32": "I",
    "int64": "q",
    "uint64": "Q",
    "float": "f",
    "double": "d",
    "float32": "f",
    "float64": "d",
}
_BINARY = re.compile(rb"format\s+binary_(little|big)_endian.*?end_header *\r?\n", re.DOTALL)
_CUT_SHORT = "is cut short: it has fewer vertices or faces than its header states"


@dataclass(frozen=True)
class _Property:
    name: str
    code: str
    size_code: str | None
    """The type of a list's length."""


@dataclass(frozen=True)
class _Element:
    name: str
    count: int
    properties: list[_Property] = field(default_factory=list)


def read_ply(path: Path) -> list[Patch]:
    data = read_bytes(path, MAX_BYTES)
    tables = {}
    if header := _BINARY.search(data, 0, 2**20):
        order, offset = "<" if header[1] == b"little" else ">", header.end()
        for element in _elements(data[:offset].decode(errors="replace")):
            tables[element.name], offset = _from_binary(element, data, offset, order)
    else:
        head, _, body = read_text(path, MAX_BYTES).partition("end_header")
        elements, offset = _elements(head), 0
        lines = list(filter(str.strip, body.split("\n")))
        for element in elements:
            tables[element.name] = _from_text(element, lines[offset : offset + element.count])
            offset += element.count
        if any(len(line.split()) > 3 for line in lines[offset:]) and "face" in tables:
            raise MeshFileError("is damaged: it has more vertices or faces than its header states")
    if "face" not in tables:
        return []

    vertex, face = tables["vertex"], tables["face"]
    vertices = np.column_stack([vertex[axis] for axis in "xyz"]).astype(np.float64)
    name = "vertex_index" if "vertex_index" in face else "vertex_indices"
    corners = face[name].astype(np.int64)
    triangles, polygon = triangulated(vertices, corners, face[f"{name} sizes"].astype(np.int64))
    colours = NEUTRAL
    if (shares := _shares(face)) is not None:
        colours = as_colours(shares[polygon])
    elif (shares := _shares(vertex)) is not None:
        colours = as_colours(shares[corners[triangles]].mean(axis=1))
    return [Patch(UNNAMED, vertices, corners[triangles], colours)]


def _elements(header: str) -> list[_Element]:
    """Those that have rows. A file without faces has none worth reading."""
    if not header.lstrip("\ufeff \t\r\n").lower().startswith("ply"):
        raise MeshFileError("is not a PLY file: it does not start with `ply`")
    elements: list[_Element] = []
    for line in header.split("\n"):
        match line.split():
            case ["element", name, count]:
                elements.append(_Element(name, int(count)))
                check_triangles(int(count) if name == "face" else 0)
            case ["property", "list", size, kind, name]:
                elements[-1].properties.append(_Property(name, _TYPES[kind], _TYPES[size]))
            case ["property", kind, name]:
                elements[-1].properties.append(_Property(name, _TYPES[kind], None))
    elements = [element for element in elements if element.count > 0]
    if any(element.name == "tristrips" for element in elements):
        raise MeshFileError("holds triangle strips, which cannot be read; save it with faces")
    return elements if any(element.name == "face" for element in elements) else []


def _from_binary(element: _Element, data: bytes, start: int, order: str) -> tuple[_Columns, int]:
    """The columns, and where they end."""
    if not element.properties:
        return {}, start
    # Mostly every row's lists are as long as the first row's, and NumPy can read them at once.
    first, end = _binary_rows(element, 1, data, start, order)
    if start + element.count * (end - start) <= len(data):
        layout = [(name, order + each.dtype.char, len(each)) for name, each in first.items()]
        rows = np.frombuffer(data, [(n, code, (k,)) for n, code, k in layout], element.count, start)
        if all((rows[name] == first[name]).all() for name in first if name.endswith(" sizes")):
            return {name: rows[name].ravel() for name in first}, start + rows.nbytes
    if not any(each.size_code for each in element.properties):
        raise MeshFileError(_CUT_SHORT)
    return _binary_rows(element, element.count, data, start, order)


def _binary_rows(
    element: _Element, count: int, data: bytes, offset: int, order: str
) -> tuple[_Columns, int]:
    columns = _no_rows(element)
    try:
        for _ in range(count):
            for each in element.properties:
                size = 1
                if each.size_code:
                    (size,) = struct.unpack_from(order + each.size_code, data, offset)
                    columns[f"{each.name} sizes"][1].append(size)
                    offset += struct.calcsize(order + each.size_code)
                layout = f"{order}{size}{each.code}"
                columns[each.name][1].extend(struct.unpack_from(layout, data, offset))
                offset += struct.calcsize(layout)
    except struct.error:
        raise MeshFileError(_CUT_SHORT) from None
    return {name: np.array(values, code) for name, (code, values) in columns.items()}, offset


def _from_text(element: _Element, lines: list[str]) -> _Columns:
    if len(lines) < element.count:
        raise MeshFileError(_CUT_SHORT)
    if not any(each.size_code for each in element.properties):
        table = numbers(lines, range(len(element.properties)))
        # Text may hold more digits than the type that it states.
        return {
            each.name: column if each.code in "fd" else column.astype(each.code)
            for each, column in zip(element.properties, table.T, strict=True)
        }
    columns = _no_rows(element)
    for line in lines:
        words, offset = line.split(), 0
        for each in element.properties:
            size = 1
            if each.size_code:
                size = int(words[offset])
                columns[f"{each.name} sizes"][1].append(size)
                offset += 1
            columns[each.name][1].extend(map(float, words[offset : offset + size]))
            offset += size
        if offset > len(words):
            raise MeshFileError(f"is damaged: the line {line.strip()[:60]!r} lacks numbers")
    return {
        name: np.array(values).astype("q" if name.endswith(" sizes") else code)
        for name, (code, values) in columns.items()
    }


def _no_rows(element: _Element) -> dict[str, tuple[str, list[float]]]:
    """Each column's type, and a list for its values, in the order of the file."""
    columns: dict[str, tuple[str, list[float]]] = {}
    for each in element.properties:
        if each.size_code:
            columns[f"{each.name} sizes"] = each.size_code, []
        columns[each.name] = each.code, []
    return columns


def _shares(columns: _Columns) -> NDArray[np.float64] | None:
    """Red, green and blue from 0 to 1, if the element has them."""
    for names in ("red green blue", "diffuse_red diffuse_green diffuse_blue", "r g b"):
        if columns.keys() >= set(names.split()):
            channels = np.column_stack([columns[name] for name in names.split()])
            top = channels.max()
            full = 65535 if top > 255 else 1 if channels.dtype.kind == "f" and top <= 1 else 255
            return channels.astype(np.float64) / full
    return None
