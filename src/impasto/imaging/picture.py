"""A picture that can be named and hashed without being decoded."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from impasto.errors import InputError
from impasto.files import read_bytes
from impasto.imaging import Pixels, Size
from impasto.imaging.png import encode_png
from impasto.imaging.read import MAX_BYTES, canvas_size, image_size, read_image


@dataclass(frozen=True)
class Picture:
    """Two pictures with the same digest and size have the same pixels.

    `load` must be picklable, so that tasks can travel to other processes.
    """

    digest: str
    size: Size
    load: Callable[[], Pixels] = field(compare=False, repr=False)

    @classmethod
    def from_file(cls, path: Path | bytes, size: int | Size | None = None) -> "Picture":
        """From a file or its content, whose SHA-256 is the digest."""
        if isinstance(path, bytes):
            fitted = canvas_size(size, image_size(path))
            return cls(hashlib.sha256(path).hexdigest(), fitted, partial(read_image, path, fitted))
        data = read_bytes(path, MAX_BYTES)
        fitted = canvas_size(size, image_size(data, name=str(path)))
        digest = hashlib.sha256(data).hexdigest()
        return cls(digest, fitted, partial(_read_unchanged, path.absolute(), digest, fitted))

    @classmethod
    def from_pixels(cls, pixels: Pixels) -> "Picture":
        height, width, _ = pixels.shape
        kept = np.array(pixels, np.uint8, order="C")
        return cls(hashlib.sha256(kept.data).hexdigest(), (width, height), partial(np.copy, kept))

    @property
    def pixels(self) -> Pixels:
        """Read-only."""
        return _pixels(self)

    @property
    def png(self) -> bytes:
        return _png(self)


def white_page(size: Size) -> Pixels:
    return np.full((size[1], size[0], 3), 255, np.uint8)


# The caches are shared and small, so that a sweep over thousands of tasks holds few pictures.
@lru_cache(maxsize=24)
def _pixels(picture: Picture) -> Pixels:
    pixels = picture.load()
    pixels.flags.writeable = False
    return pixels


@lru_cache(maxsize=24)
def _png(picture: Picture) -> bytes:
    return encode_png(picture.pixels)


def _read_unchanged(path: Path, digest: str, size: Size) -> Pixels:
    data = read_bytes(path, MAX_BYTES)
    if hashlib.sha256(data).hexdigest() != digest:
        raise InputError(f"{path} has changed since its task was made.")
    return read_image(data, size, name=str(path))
