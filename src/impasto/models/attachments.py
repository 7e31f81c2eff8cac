"""Pictures go round the SDKs, which would copy and scan every megabyte of them several times.

An SDK is given a few bytes in each picture's place. The body that it builds is then sent in
pieces, with the pictures encoded into it on the way out.
"""

import base64
import math
import re
from collections.abc import AsyncIterator

import httpx2

_MARK = "ImpastoAttachedPicture"
_MARKED = re.compile(rb'(?:(?<=[^\\]")|(?<=;base64,))%s(\d{6})(?=")' % _MARK.encode())
_PIECE_BYTES = 3 * 2**16


def stand_in(number: int) -> bytes:
    """Bytes whose base64 is a mark that names a picture."""
    return base64.b64decode(f"{_MARK}{number:06}")


class Body(httpx2.AsyncByteStream):
    """A JSON body with its stand-ins replaced by the pictures."""

    def __init__(self, json: bytes, pictures: list[bytes]) -> None:
        parts = _MARKED.split(json)
        self._texts = parts[::2]
        self._pictures = [pictures[int(number)] for number in parts[1::2]]
        encoded = sum(4 * math.ceil(len(picture) / 3) for picture in self._pictures)
        self.length = sum(map(len, self._texts)) + encoded
        self.is_complete = len(self._pictures) == len(pictures)

    async def __aiter__(self) -> AsyncIterator[bytes]:
        waiting = self._texts[0]
        for picture, text in zip(self._pictures, self._texts[1:], strict=True):
            for at in range(0, len(picture), _PIECE_BYTES):
                waiting += base64.b64encode(memoryview(picture)[at : at + _PIECE_BYTES])
                if len(waiting) >= _PIECE_BYTES:
                    yield waiting
                    waiting = b""
            waiting += text
        yield waiting
