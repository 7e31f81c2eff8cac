"""STL, as text or binary."""

import re
from pathlib import Path

import numpy as np

from impasto.files import read_bytes, read_text
from impasto.media.solid.files.patch import (
    MAX_BYTES,
    NEUTRAL,
    UNNAMED,
    Colours,
    Floats,
    MeshFileError,
    Patch,
    as_colours,
    check_triangles,
    numbers,
)

_HEADER = 84
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("colour", "<u2")])
_SOLID = re.compile(r"^[ \t]*solid\b(.*)", re.IGNORECASE | re.MULTILINE)
_VERTEX = re.compile(r"vertex[ \t]+(\S.*)")


def read_stl(path: Path) -> list[Patch]:
    data = read_bytes(path, MAX_BYTES)
    count = int.from_bytes(data[_HEADER - 4 : _HEADER], "little")
    size = _HEADER + count * _FACET.itemsize
    # A binary file's header may start with "solid" too, but text has no zero in its count.
    is_utf_16 = data[:2] in (b"\xff\xfe", b"\xfe\xff")
    if len(data) != size and (is_utf_16 or b"\0" not in data[:_HEADER]):
        del data
        return _from_text(read_text(path, MAX_BYTES))
    check_triangles(count)
    if len(data) < size:
        raise MeshFileError(f"is cut short: it has {len(data):,} of its {size:,} bytes")
    if len(data) >= size + _FACET.itemsize and data[size:].strip(b"\0"):
        raise MeshFileError(f"is damaged: it holds more than the {count:,} triangles it states")
    facets = np.frombuffer(data, _FACET, count, _HEADER)
    corners = facets["corners"].reshape(-1, 3).astype(np.float64)
    return [_patch(UNNAMED, corners, _colours(data[: _HEADER - 4], facets["colour"]))]


def _colours(header: bytes, codes: np.typing.NDArray[np.uint16]) -> Colours:
    """Magics names a colour in the header. It and VisCAM disagree on each face's 16 bits."""
    channels = as_colours((codes[:, None] >> np.array([0, 5, 10], np.uint16) & 31) / 31)
    flagged = codes[:, None] >= 2**15
    if found := re.search(rb"COLOR=(...)", header, re.DOTALL):
        unset = flagged | ~codes.any()
        return np.where(unset, np.frombuffer(found[1], np.uint8), channels)
    return np.where(flagged, channels[:, ::-1], NEUTRAL)


def _from_text(text: str) -> list[Patch]:
    _, *solids = _SOLID.split(text)
    if not solids:
        raise MeshFileError("is not an STL file: it is neither binary nor has a line `solid`")
    bodies = [body.lower() for body in solids[1::2]]
    check_triangles(sum(body.count("endfacet") for body in bodies))
    patches = []
    for name, body in zip(solids[::2], bodies, strict=True):
        facets, ended, _ = body.partition("endsolid")
        if not ended:
            raise MeshFileError("is cut short: it has no line `endsolid`")
        corners = numbers(_VERTEX.findall(facets), range(3))
        if len(corners) != 3 * facets.count("endfacet"):
            raise MeshFileError("is damaged: a facet does not have three vertices")
        patches.append(_patch(name.strip() or UNNAMED, corners, NEUTRAL))
    return patches


def _patch(name: str, corners: Floats, colours: Colours) -> Patch:
    return Patch(name, corners, np.arange(len(corners)).reshape(-1, 3), colours)
