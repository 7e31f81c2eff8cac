"""Keeping pictures within what a provider passes to its model unchanged."""

import io
import math
import re
from dataclasses import dataclass
from typing import Any

from PIL import Image

from impasto.imaging import Size
from impasto.imaging.png import encode_png
from impasto.imaging.read import image_size, read_image

MAX_PICTURE_BYTES = 3_700_000
"""Under 5 MB as base64, which is the lowest limit of any host."""
TOKENS_OF_A_PICTURE = 1_400
"""A typical figure for estimates."""
_GEMINI_TOKENS = {"LOW": 280, "MEDIUM": 560, "HIGH": 1_120}


@dataclass(frozen=True)
class _Limit:
    long_side: int
    short_side: float = math.inf
    patches: float = math.inf
    patch: int = 32

    def allows(self, size: Size) -> bool:
        patches = math.prod(math.ceil(side / self.patch) for side in size)
        within_sides = max(size) <= self.long_side and min(size) <= self.short_side
        return within_sides and patches <= self.patches


# The first pattern that a model's name starts with applies, whoever serves the model.
_LIMITS = {
    r"claude-(3|(opus|sonnet|haiku)-4($|-\d{8}|[-.][0-6]\b))": _Limit(1568, patches=1568, patch=28),
    r"claude-": _Limit(2576, patches=4784, patch=28),
    r"gpt-(4\.1|5[.\d]*)-(mini|nano)|gpt-5\.[2-5]|o4": _Limit(2048, patches=1536),
    r"(chat)?gpt-4|gpt-5($|-|\.1)|o[13]($|-)": _Limit(2048, short_side=768),
    r"gpt-\d": _Limit(6000, patches=30_000),
    r"gemini-": _Limit(3072),
}
_FOR_OTHER_NAMES = {
    "anthropic": _Limit(1568, patches=1568, patch=28),
    "openai": _Limit(2048, patches=1536),
    "azure": _Limit(2048, patches=1536),
    "google": _Limit(3072),
}


def size_seen(kind: str, model: str, size: Size) -> Size:
    """The largest size of this shape, up to its own, that the provider is not known to shrink."""
    name = _plain_name(model)
    matches = (limit for pattern, limit in _LIMITS.items() if re.match(pattern, name))
    limit = next(matches, _FOR_OTHER_NAMES.get(kind))
    scales = (side / max(size) for side in range(max(size), 0, -1))
    sizes = ((max(1, round(size[0] * by)), max(1, round(size[1] * by))) for by in scales)
    return next(smaller for smaller in sizes if limit is None or limit.allows(smaller))


def media_resolution(model: str, extra_body: dict[str, Any]) -> str | None:
    """Gemini's setting for a picture's tokens. It is sent, in case the default changes."""
    chosen = extra_body.get("generationConfig") or extra_body.get("generation_config")
    if isinstance(chosen, dict) and (
        resolution := chosen.get("mediaResolution") or chosen.get("media_resolution")
    ):
        return str(resolution)
    return "MEDIA_RESOLUTION_HIGH" if _plain_name(model).startswith("gemini-") else None


def tokens_of_a_picture(model: str, extra_body: dict[str, Any]) -> int:
    level = (media_resolution(model, extra_body) or "").removeprefix("MEDIA_RESOLUTION_")
    return _GEMINI_TOKENS.get(level, TOKENS_OF_A_PICTURE)


def _plain_name(model: str) -> str:
    """Without what a router or a cloud adds, as in `us.anthropic.claude-opus-5-5`."""
    name = model.lower().removeprefix("ft:").rpartition("/")[2].partition("@")[0]
    return re.sub(r"^([a-z-]+\.)+(?=claude|gpt)", "", name)


def sendable(png: bytes, size: Size | None = None) -> bytes:
    """The picture at `size`, and as a JPEG if a PNG would be too heavy for a provider."""
    if size and size != image_size(png):
        png = encode_png(read_image(png, size))
    return _as_jpeg_if_over(png, MAX_PICTURE_BYTES, (95, 85, 60, 30, 5))


def within_bytes(png: bytes, limit: int) -> bytes:
    """The picture at its own size if a fair JPEG of it fits, and otherwise reduced."""
    smaller, (width, height), scale = png, image_size(png), 1.0
    while len(picture := _as_jpeg_if_over(smaller, limit, (95, 90, 80, 65, 50))) > limit:
        scale *= 0.95 * math.sqrt(limit / len(picture))
        size = max(1, round(width * scale)), max(1, round(height * scale))
        smaller = encode_png(read_image(png, size))
    return picture


def media_type(picture: bytes) -> str:
    return "image/png" if picture.startswith(b"\x89PNG") else "image/jpeg"


def _as_jpeg_if_over(png: bytes, limit: int, qualities: tuple[int, ...]) -> bytes:
    picture, image = png, Image.open(io.BytesIO(png))
    for quality in qualities:
        if len(picture) <= limit:
            break
        image.save(file := io.BytesIO(), "JPEG", quality=quality)
        picture = file.getvalue()
    return picture
