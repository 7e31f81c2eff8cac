"""SVG files among other pictures: telling them apart, and having the worker read them."""

import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from impasto.errors import InputError
from impasto.imaging import Pixels, Size
from impasto.imaging.svg.limits import TARGET_LIMITS, SvgError

Result = TypeVar("Result")

_HEAD_BYTES = 2**16
_START = re.compile(rb"[\s\xef\xbb\xbf\xff\xfe]*+<(\?xml|!--|!DOCTYPE\s+svg|(\w+:)?svg\b)", re.I)


def is_svg(data: bytes) -> bool:
    head = data[:_HEAD_BYTES]
    if head.startswith(b"\x1f\x8b"):
        with suppress(zlib.error):
            head = zlib.decompressobj(wbits=31).decompress(head, _HEAD_BYTES)
    # Without its zeros, UTF-16 reads as ASCII does.
    return bool(_START.match(head[:200].replace(b"\0", b""))) and b"svg" in head.replace(b"\0", b"")


def svg_size(data: bytes, long_side: int, name: str) -> Size:
    from impasto.imaging.svg.target import shape_of

    shape = _read(name, shape_of, data)
    width, height = (max(1, round(side * long_side / max(shape))) for side in shape)
    return width, height


def read_svg(data: bytes, size: Size, name: str) -> Pixels:
    from impasto.imaging.svg.target import picture_of

    return _read(name, picture_of, data, size).copy()


def _read(name: str, function: Callable[..., Result], data: bytes, *more: Any) -> Result:
    from impasto.imaging.svg.pool import in_worker

    if len(data) > TARGET_LIMITS.source_bytes:
        raise InputError(
            f"{name} is too large: an SVG may have {TARGET_LIMITS.source_bytes:,} bytes."
        )
    try:
        return in_worker(function, data, *more, limits=TARGET_LIMITS)
    except SvgError as error:
        where, cause = f" at line {error.line}" if error.line else "", str(error)
        raise InputError(f"{name} cannot be drawn{where}: {cause[0].lower()}{cause[1:]}") from None
