"""The one reader of image files."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError

from impasto.errors import InputError
from impasto.files import read_bytes
from impasto.imaging import Pixels, Size
from impasto.imaging.svg.files import is_svg, read_svg, svg_size

FORMATS = ("PNG", "JPEG", "WEBP", "TIFF", "GIF", "BMP", "AVIF", "HEIF")
MAX_PIXELS = 150_000_000
MAX_BYTES = 512 * 2**20
MIN_SIDE, DEFAULT_SIDE, MAX_SIDE = 16, 1024, 4096


def read_image(source: Path | bytes, size: Size | None = None, *, name: str = "") -> Pixels:
    """Read a picture upright, in sRGB and over white, resized to `size` if one is given."""
    data, name = _content(source), _name_of(source, name)
    if is_svg(data):
        return read_svg(data, size or svg_size(data, DEFAULT_SIDE, name), name)
    with _opened(data, name) as image:
        if size and image.format in ("JPEG", "MPO"):
            # A JPEG can shrink while it is decoded, which keeps huge scans within memory.
            width, height = size[::-1] if _on_its_side(image) else size
            image.draft(None, (2 * width, 2 * height))
        image.load()
        ImageOps.exif_transpose(image, in_place=True)
        picture = _to_srgb(image)
        if size and picture.size != size:
            picture = picture.resize(size, Image.Resampling.LANCZOS, reducing_gap=3.0)
        return np.array(picture)


def as_pixels(image: Image.Image) -> Pixels:
    """What `read_image` gives for an image that is already open. The image is not changed."""
    try:
        return np.array(_to_srgb(ImageOps.exif_transpose(image)))
    except (OSError, SyntaxError, ValueError) as error:
        raise InputError(f"The picture is closed, truncated or damaged ({error}).") from None


def image_size(source: Path | bytes, *, name: str = "") -> Size:
    """The upright size of a picture, from its header alone. An SVG is 1024 px long."""
    data, name = _content(source), _name_of(source, name)
    if is_svg(data):
        return svg_size(data, DEFAULT_SIDE, name)
    with _opened(data, name) as image:
        width, height = image.size
        # Pillow reports a TIFF upright already, and decodes a whole PNG to look for late EXIF.
        if image.format == "TIFF" or (image.format == "PNG" and not _has_png_exif(data)):
            return width, height
        return (height, width) if _on_its_side(image) else (width, height)


def parse_size(text: str) -> int | Size:
    """Read `PX` (the long side) or `WxH`."""
    match = re.fullmatch(r"\s*(\d{1,9})\s*(?:[x×]\s*(\d{1,9}))?\s*(?:px)?\s*", text.lower())
    if not match:
        raise InputError(f"The size {text!r} is neither PX nor WxH, such as 1024 or 800x600.")
    size = (int(match[1]), int(match[2])) if match[2] else int(match[1])
    canvas_size(size)
    return size


def canvas_size(size: int | Size | None, shape: Size = (1, 1)) -> Size:
    """The canvas for a picture of some shape: `size` is its long side, or both its sides."""
    size = DEFAULT_SIDE if size is None else size
    sides = [size] if isinstance(size, int) else size
    if min(sides) < 1 or not MIN_SIDE <= max(sides) <= MAX_SIDE:
        raise InputError(
            f"A canvas of size {'x'.join(map(str, sides))} is not possible: "
            f"its long side must be from {MIN_SIDE} to {MAX_SIDE} px."
        )
    if isinstance(size, int):
        scale = size / max(shape)
        return max(1, round(shape[0] * scale)), max(1, round(shape[1] * scale))
    width, height = size
    return width, height


@contextmanager
def _opened(data: bytes, name: str) -> Iterator[Image.Image]:
    too_large = InputError(f"{name} is too large: the limit is {MAX_PIXELS:,} pixels.")
    if not data:
        raise InputError(f"{name} is an empty file.")
    _register_heic()
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=FORMATS)
        if image.width * image.height > MAX_PIXELS:
            raise too_large
        with image:
            yield image
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise InputError(
            f"{name} is not a PNG, JPEG, WebP, AVIF, HEIC, TIFF, GIF, BMP or SVG image, "
            "or its header is damaged."
        ) from None
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        raise InputError(f"{name} is a truncated or damaged image ({error}).") from None


@cache
def _register_heic() -> None:
    from pi_heif import register_heif_opener

    register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)


def _name_of(source: Path | bytes, name: str) -> str:
    return name or (str(source) if isinstance(source, Path) else "The picture")


def _content(source: Path | bytes) -> bytes:
    return read_bytes(source, MAX_BYTES) if isinstance(source, Path) else source


def _on_its_side(image: Image.Image) -> bool:
    return image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)


def _has_png_exif(data: bytes) -> bool:
    return any(sign in data for sign in (b"eXIf", b"profile type exif", b"tiff:Orientation"))


def _to_srgb(image: Image.Image) -> Image.Image:
    profile = image.info.get("icc_profile")
    if image.mode.startswith("I") or image.mode == "F":
        image = _to_eight_bits(image)
    alpha = None
    if image.has_transparency_data:
        image = image.convert("LA" if image.mode in ("1", "L", "LA") else "RGBA")
        alpha = image.getchannel("A")
        image = image.convert(image.mode[:-1])
    elif image.mode not in ("L", "RGB", "CMYK"):
        image = image.convert("RGB")
    if profile:
        # As in a browser, a profile that is broken or does not fit the picture is ignored.
        with suppress(ImageCms.PyCMSError, OSError):
            described = ImageCms.ImageCmsProfile(io.BytesIO(profile))
            srgb = ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, described, srgb, outputMode="RGB") or image
    if image.mode != "RGB":
        image = image.convert("RGB")
    if alpha:
        return Image.composite(image, Image.new("RGB", image.size, "white"), alpha)
    return image


def _to_eight_bits(image: Image.Image) -> Image.Image:
    """Scale deep grey, which Pillow's own conversion would clip to white."""
    values = np.nan_to_num(np.asarray(image, dtype=np.float32))
    peak = values.max()
    if image.mode.startswith("I;16") or peak > 255:
        white = max(65535.0, peak)
    else:
        white = 1.0 if image.mode == "F" and peak <= 1 else 255.0
    grey = np.rint(np.clip(values / white, 0, 1) * 255).astype(np.uint8)
    if "transparency" in image.info:
        grey[values == image.info["transparency"]] = 255
    return Image.fromarray(grey)
