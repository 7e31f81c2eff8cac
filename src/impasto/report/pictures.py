"""Pictures for the site, as WebP."""

import io
from pathlib import Path

from PIL import Image

from impasto.errors import InputError
from impasto.imaging import Pixels
from impasto.imaging.read import read_image

FULL, THUMBNAIL = 1280, 520
"""Long sides, in pixels."""
_LINE_ART_PAPER = 0.8


def webp(pixels: Pixels, long_side: int = FULL, quality: int = 84) -> bytes:
    image, file = Image.fromarray(pixels), io.BytesIO()
    image.thumbnail((long_side, long_side), Image.Resampling.LANCZOS)
    # Lossy WebP would blur the colours of thin lines.
    if long_side == FULL and (pixels[::8, ::8] == 255).mean() > _LINE_ART_PAPER:
        image.save(file, "WEBP", lossless=True, quality=10, method=1)
    else:
        image.save(file, "WEBP", quality=quality, method=2)
    return file.getvalue()


def own_file(folder: Path, name: str) -> Path:
    """A run may come from anyone, and a link in it must not publish a file from elsewhere."""
    path = folder / name
    if not path.resolve().is_relative_to(folder.resolve()):
        raise InputError(f"{name} lies outside its episode.")
    return path


def own_picture(folder: Path, name: str) -> Pixels | None:
    """None if it is missing or damaged."""
    try:
        return read_image(own_file(folder, name))
    except InputError:
        return None
