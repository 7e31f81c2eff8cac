"""Pictures go round the SDKs, which would copy and scan every megabyte of them several times.

An SDK is given a few bytes in each picture's place. The body that it builds is then sent in
pieces, with the pictures encoded into it on the way out.
"""

import base64
import math
import re
from collections.abc import AsyncIterator
from functools import lru_cache

import httpx2

_MARK = "ImpastoAttachedPicture"
_MARKED = re.compile(rb'%s(\d{6})(?=")' % _MARK.encode())


def stand_in(number: int) -> bytes:
    """Bytes whose base64 is a mark that names a picture."""
    return base64.b64decode(f"{_MARK}{number:06}")


class Body(httpx2.AsyncByteStream):
    """A JSON body with its stand-ins replaced by the pictures."""

    def __init__(self, json: bytes, pictures: list[bytes]) -> None:
        parts = _MARKED.split(json)
        self._texts = parts[::2]
        self._pictures = [pictures[int(number)] for number in parts[1::2]]
        if len(self._pictures) != len(pictures):
            raise ValueError("the SDK left a picture out of the request")
        encoded = sum(4 * math.ceil(len(picture) / 3) for picture in self._pictures)
        self.length = sum(map(len, self._texts)) + encoded

    async def __aiter__(self) -> AsyncIterator[bytes]:
        for text, picture in zip(self._texts, self._pictures, strict=False):
            yield text
            yield _encoded(picture)
        yield self._texts[-1]


@lru_cache(maxsize=16)
def _encoded(picture: bytes) -> bytes:
    """A target is sent again on every turn."""
    return base64.b64encode(picture)
