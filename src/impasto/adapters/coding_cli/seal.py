"""Showing the model the target without letting the CLI hold its pixels.

The CLI gets a small stand-in for each picture of the target. On the way to the model, outside the
sandbox, the stand-in is replaced by the real picture.
"""

import base64
import io
import json
import re
import secrets
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from PIL import Image

from impasto.imaging.png import encode_png
from impasto.models.pictures import media_type, sendable

MAX_REPEATED_CHARACTERS = 12_000_000
"""Of pictures that a request holds more than once. The CLI cannot know how heavy they are."""
_SIDE = 32
_LONGEST_STAND_IN = 20_000
_REPEATED = "(This picture of the target is the same as the one shown earlier.)"
_ENCODED = re.compile(rb"[A-Za-z0-9+/\\]{80,}")
_PIECE = re.compile(rb"[A-Za-z0-9]{24}")

Json = dict[str, Any]


class Seal:
    def __init__(self) -> None:
        self._stand_ins: dict[bytes, bytes] = {}
        self._pictures: dict[bytes, tuple[str, bytes]] = {}
        """The media type and base64 of each picture, by the pixels of its stand-in."""

    def stand_in_for(self, png: bytes) -> bytes:
        """Random pixels, which are recognised even if the CLI encodes them again."""
        if png not in self._stand_ins:
            noise, picture = secrets.token_bytes(_SIDE * _SIDE * 3), sendable(png)
            self._pictures[noise] = media_type(picture), base64.b64encode(picture)
            pixels = np.frombuffer(noise, np.uint8).reshape(_SIDE, _SIDE, 3)
            self._stand_ins[png] = encode_png(pixels)
        return self._stand_ins[png]

    def with_pictures(self, request: bytes) -> bytes:
        """Only what the model sees as a picture is replaced, since it could repeat any text."""
        try:
            body = json.loads(request)
        except ValueError:
            return request
        sent, repeated = set(), 0
        for block in _blocks_shown(body):
            if not (picture := self._pictures.get(_pixels_in(block))):
                continue
            kind, data = picture[0], picture[1].decode()
            repeated += len(data) if picture in sent else 0
            if picture in sent and repeated > MAX_REPEATED_CHARACTERS:
                text = {"type": block["type"].replace("image", "text"), "text": _REPEATED}
                block.clear()
                block.update(text)
            elif block["type"] == "image":
                block["source"] = {"type": "base64", "media_type": kind, "data": data}
            else:
                block["image_url"] = f"data:{kind};base64,{data}"
            sent.add(picture)
        return json.dumps(body).encode()

    def without_pictures(self, lines: bytes) -> bytes:
        """Some servers quote a request in their answer, most often in an error."""

        def checked(run: re.Match[bytes]) -> bytes:
            pieces = _PIECE.findall(run[0][:2000])[:4]
            is_quoted = any(
                piece in data for _, data in self._pictures.values() for piece in pieces
            )
            # A backslash at the end belongs to the quotation mark that follows it.
            return b"[picture]" + run[0][len(run[0].rstrip(b"\\")) :] if is_quoted else run[0]

        return _ENCODED.sub(checked, lines)


def _blocks_shown(body: Any) -> Iterator[Json]:
    """The parts of the user's messages and of tools' results, in Responses and in Messages."""
    for item in _objects_in(body, "input", "messages"):
        if item.get("role") == "user" or str(item.get("type")).endswith("_call_output"):
            for block in _objects_in(item, "content", "output"):
                is_result = block.get("type") == "tool_result"
                yield from _objects_in(block, "content") if is_result else [block]


def _objects_in(value: Any, *names: str) -> Iterator[Json]:
    for name in names:
        if isinstance(value, dict) and isinstance(items := value.get(name), list):
            yield from (item for item in items if isinstance(item, dict))


def _pixels_in(block: Json) -> bytes:
    """Empty unless the block holds a PNG of a stand-in's size."""
    match block:
        case {"type": "image", "source": {"data": str(data)}}:
            pass
        case {"type": "input_image", "image_url": str(address)}:
            data = address.rpartition(",")[2]
        case _:
            return b""
    if len(data) <= _LONGEST_STAND_IN:
        with suppress(OSError, ValueError, SyntaxError, Image.DecompressionBombError):
            image = Image.open(io.BytesIO(base64.b64decode(data)), formats=["PNG"])
            if image.size == (_SIDE, _SIDE):
                return image.convert("RGB").tobytes()
    return b""
