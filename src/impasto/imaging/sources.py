"""Pictures as a Python program holds them."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from impasto.errors import InputError
from impasto.imaging.png import encode_png
from impasto.imaging.read import MAX_PIXELS, as_pixels

ImageSource = str | os.PathLike[str] | bytes | Image.Image | np.ndarray[Any, Any]


def path_or_bytes(source: ImageSource) -> Path | bytes:
    """A file or its content, so that every form is then read in the same way."""
    if isinstance(source, str | os.PathLike):
        return Path(source).expanduser()
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    image = source if isinstance(source, Image.Image) else _from_array(source)
    if not 0 < image.width * image.height <= MAX_PIXELS:
        raise InputError(f"A picture must have from 1 to {MAX_PIXELS:,} pixels.")
    return encode_png(as_pixels(image))


def _from_array(source: Any) -> Image.Image:
    if not hasattr(source, "__array__"):
        raise InputError(
            f"A picture is a path, bytes, a PIL image or an array, not {type(source).__name__}."
        )
    array = np.asarray(source)
    array = array[..., 0] if array.shape[2:] == (1,) else array
    if array.ndim != 2 and array.shape[2:] not in ((3,), (4,)):
        raise InputError(
            "A picture's array must have the shape (height, width) or "
            f"(height, width, 3 or 4), not {array.shape}."
        )
    top = 255 if array.dtype.kind in "iu" else 1
    # Arithmetic on floats leaves values just outside their range.
    if array.dtype.kind not in "iufb" or not ((array >= -1e-3) & (array <= top + 1e-3)).all():
        raise InputError(
            "A picture's array must hold integers from 0 to 255, or floats from 0 to 1."
        )
    if array.dtype != np.uint8:
        array = np.rint(array.astype(np.float32) * (255 / top)).clip(0, 255).astype(np.uint8)
    return Image.fromarray(array)
