"""Removing what a camera or an editor wrote in an image file, such as where it was taken."""

import io
import re
from collections.abc import Iterator

from PIL import ExifTags, Image

from impasto.imaging.png import encode_png
from impasto.imaging.read import read_image

_PNG_CHUNKS = (b"IHDR", b"PLTE", b"tRNS", b"iCCP", b"sRGB", b"gAMA", b"cHRM", b"IDAT", b"IEND")
# Of a JPEG's application segments, these say what its colours mean.
_JPEG_APPLICATIONS = (b"JFIF\0", b"ICC_PROFILE\0", b"Adobe")
_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd8\xff]")
_START_OF_SCAN, _END_OF_IMAGE, _FIRST_APPLICATION = 0xDA, 0xD9, 0xE0


def without_metadata(data: bytes) -> bytes:
    """A sound JPEG or PNG file with the same pixels, and nothing else but its colour profile."""
    with Image.open(io.BytesIO(data)) as image:
        is_turned = image.getexif().get(ExifTags.Base.Orientation, 1) != 1
    if is_turned:
        return encode_png(read_image(data))
    return b"".join(_png_chunks(data) if data.startswith(b"\x89PNG") else _jpeg_segments(data))


def _png_chunks(data: bytes) -> Iterator[bytes]:
    yield data[: (at := 8)]
    kind = b""
    while at < len(data) and kind != b"IEND":
        end, kind = at + 12 + int.from_bytes(data[at : at + 4]), data[at + 4 : at + 8]
        if kind in _PNG_CHUNKS:
            yield data[at:end]
        at = end


def _jpeg_segments(data: bytes) -> Iterator[bytes]:
    """It stops at the first image's end: phones add a second image, or a video, after it."""
    yield data[: (at := 2)]
    while (marker := _MARKER.search(data, at)) and (kind := marker[0][1]) != _END_OF_IMAGE:
        start = marker.start()
        at = start + 2 + int.from_bytes(data[start + 2 : start + 4])
        if kind == _START_OF_SCAN:
            following = _MARKER.search(data, at)
            at = following.start() if following else len(data)
        if kind < _FIRST_APPLICATION or data.startswith(_JPEG_APPLICATIONS, start + 4):
            yield data[start:at]
    yield b"\xff\xd9"
