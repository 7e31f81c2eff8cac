"""Argument types that accept every unambiguous way in which models spell them."""

import json
import math
import re
from typing import Annotated, Any

from PIL import ImageColor
from pydantic import BeforeValidator, PlainValidator, WithJsonSchema

FARTHEST = 1e12

Rgb = tuple[int, int, int]

_PLAIN = {int, float}
_HEX_COLOUR = re.compile(r"#[0-9a-fA-F]{6}")


def to_number(value: Any) -> float:
    if type(value) in _PLAIN and -FARTHEST <= value <= FARTHEST:
        return float(value)
    try:
        number = float(value.strip().removesuffix("px")) if isinstance(value, str) else math.nan
    except ValueError:
        number = math.nan
    if not -FARTHEST <= number <= FARTHEST:
        raise ValueError("must be a finite number, such as 12 or 12.5")
    return number


def from_json_text(value: Any) -> Any:
    """Decode a list or an object that was sent as a string of JSON."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        try:
            return json.loads(value)
        except (ValueError, RecursionError):
            raise ValueError("is a string that does not hold valid JSON") from None
    return value


def to_point(value: Any) -> tuple[float, float]:
    if type(value) is list and len(value) == 2:  # The usual spelling, of which calls hold many.
        x, y = value
        is_plain = type(x) in _PLAIN and type(y) in _PLAIN
        if is_plain and -FARTHEST <= x <= FARTHEST and -FARTHEST <= y <= FARTHEST:
            return float(x), float(y)
    match from_json_text(value):
        case [x, y] | {"x": x, "y": y}:
            return to_number(x), to_number(y)
    raise ValueError('must be a point, as [x, y] or {"x": x, "y": y}')


def to_colour(value: Any) -> Rgb:
    if isinstance(value, str) and _HEX_COLOUR.fullmatch(value):
        red, green, blue = bytes.fromhex(value[1:])
        return red, green, blue
    match from_json_text(value):
        case [r, g, b] | {"r": r, "g": g, "b": b}:
            channels = [to_number(channel) for channel in (r, g, b)]
        case str(text):
            channels = _channels_in(text.strip().lower())
        case _:
            channels = []
    if len(channels) != 3 or not all(0 <= channel <= 255 for channel in channels):
        raise ValueError(
            'must be an opaque colour such as "#1e90ff", "navy", "rgb(30, 144, 255)" '
            "or [30, 144, 255], with channels from 0 to 255"
        )
    return round(channels[0]), round(channels[1]), round(channels[2])


def _channels_in(text: str) -> list[float]:
    if triple := re.fullmatch(r"(?:rgb)?\(?\s*([\d.]+)[\s,]+([\d.]+)[\s,]+([\d.]+)\s*\)?", text):
        return [to_number(channel) for channel in triple.groups()]
    if opaque := re.fullmatch(r"rgba\((.*),\s*1(?:\.0*)?\s*\)", text):
        return _channels_in(opaque[1])
    try:
        name = f"#{text}" if re.fullmatch(r"[0-9a-f]{6}", text) else text.replace(" ", "")
        channels = ImageColor.getrgb(name)
    except ValueError:
        return []
    return list(channels[:3] if channels[3:] == (255,) else channels)


_NUMBER = {"type": "number"}

Number = Annotated[float, BeforeValidator(to_number), WithJsonSchema(_NUMBER)]
Point = Annotated[
    tuple[float, float],
    PlainValidator(to_point),
    WithJsonSchema({"type": "array", "items": _NUMBER, "minItems": 2, "maxItems": 2}),
]
Points = Annotated[list[Point], BeforeValidator(from_json_text)]
Colour = Annotated[Rgb, PlainValidator(to_colour), WithJsonSchema({"type": "string"})]
