"""The unambiguous spellings of geometry. A `take_` function removes the fields that it reads."""

from collections.abc import Callable
from typing import Any, TypeVar

from impasto.core.values import FARTHEST, from_json_text, to_number, to_point

Fields = dict[str, Any]
Coordinates = list[float]
"""x, y, x, y and so on."""

STYLE_SPELLINGS = {
    **dict.fromkeys(("colour", "hex", "rgb"), "color"),
    **dict.fromkeys(("size", "tip", "tip_width", "brush", "brush_size", "thickness"), "width"),
}

_ENDS = [("x1", "y1", "x2", "y2"), ("x0", "y0", "x1", "y1"), ("left", "top", "right", "bottom")]
_NUMBERS = (int, float)
_T = TypeVar("_T")


def take(fields: Fields, name: str, convert: Callable[[Any], _T]) -> _T:
    if (value := fields.pop(name, None)) is None:
        raise ValueError(f"`{name}` is missing.")
    try:
        return convert(value)
    except ValueError as error:
        raise ValueError(f"`{name}` {error}; it was {value!r:.60}.") from None


def to_coordinates(value: Any) -> Coordinates:
    points = value if type(value) is list else from_json_text(value)
    if not isinstance(points, list):
        raise ValueError("must be a list of points, such as [[10, 20], [30, 40]]")
    if points and len(points) % 2 == 0 and type(points[0]) in _NUMBERS:
        return [to_number(number) for number in points]
    coordinates: Coordinates = []
    for point in points:
        # Most of a batch is plain pairs, so they skip the general reader.
        if type(point) is list and len(point) == 2:
            x, y = point
            if type(x) in _NUMBERS and type(y) in _NUMBERS and abs(x) <= FARTHEST >= abs(y):
                coordinates += point
                continue
        try:
            coordinates += to_point(point)
        except ValueError:
            where = len(coordinates) // 2
            raise ValueError(f"must hold [x, y] in finite numbers at index {where}") from None
    return coordinates


def take_points(fields: Fields) -> Coordinates | None:
    """A list of points, or two ends."""
    if "points" in fields:
        return take(fields, "points", to_coordinates)
    for first, second in ("from", "to"), ("start", "end"):
        if first in fields:
            return [*take(fields, first, to_point), *take(fields, second, to_point)]
    for names in _ENDS:
        if names[0] in fields and (names[0] != "x1" or "x0" not in fields):
            return [take(fields, name, to_number) for name in names]
    return None


def take_box(fields: Fields) -> Coordinates | None:
    """Two opposite corners, in any order."""
    for across, down in ("w", "h"), ("width", "height"):
        if down in fields:
            x, y, w, h = (take(fields, name, to_number) for name in ("x", "y", across, down))
            return [x, y, x + w, y + h]
    corners = take_points(fields)
    if corners is not None and len(corners) != 4:
        raise ValueError("`points` must be two opposite corners.")
    return corners


def take_centre(fields: Fields) -> Coordinates | None:
    for x, y in ("cx", "cy"), ("x", "y"):
        if x in fields:
            return [take(fields, x, to_number), take(fields, y, to_number)]
    for name in "center", "centre", "point":
        if name in fields:
            return [*take(fields, name, to_point)]
    return take_points(fields)


def join_channels(fields: Fields) -> Fields:
    """Turn `r`, `g` and `b` into `color`. Alone, `r` is a radius."""
    if "g" in fields and "r" in fields and "b" in fields and "color" not in fields:
        fields["color"] = [fields.pop(channel) for channel in "rgb"]
    return fields
