"""A fast PNG encoder for the picture that is sent on every turn.

Pillow tries five filters on each row and compresses with zlib. One filter and ISA-L's deflate
are about ten times faster, for somewhat larger files.
"""

import struct

import numpy as np
from isal import isal_zlib

from impasto.imaging import Pixels

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_FILTER_UP = 2


def encode_png(pixels: Pixels) -> bytes:
    height, width, _ = pixels.shape
    rows = pixels.reshape(height, width * 3)
    filtered = np.empty((height, 1 + width * 3), np.uint8)
    filtered[:, 0] = _FILTER_UP
    filtered[0, 1:] = rows[0]
    np.subtract(rows[1:], rows[:-1], out=filtered[1:, 1:])
    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    # At level 1 the bytes sometimes vary, and a resumed conversation must send the same ones.
    data = isal_zlib.compress(filtered.data, 0)
    return _SIGNATURE + _chunk(b"IHDR", header) + _chunk(b"IDAT", data) + _chunk(b"IEND", b"")


def _chunk(kind: bytes, data: bytes) -> bytes:
    checksum = isal_zlib.crc32(data, isal_zlib.crc32(kind))
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", checksum)
