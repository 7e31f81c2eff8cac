"""Reading one mark of a batch. This is plain Python, since a model class a mark is too slow."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from impasto.core.action import Arguments, RefusalError
from impasto.core.values import Rgb, from_json_text, to_colour, to_number
from impasto.errors import suggest
from impasto.media.pencil.spelling import (
    STYLE_SPELLINGS,
    Coordinates,
    Fields,
    join_channels,
    take,
    take_box,
    take_centre,
    take_points,
)

NO_FILLS = "there are no fills; shade the area with hatching."


class Style(NamedTuple):
    color: Rgb = (48, 48, 48)
    width: float = 4
    pressure: float = 0.6

    def __str__(self) -> str:
        return (
            f"Your pencil is #{bytes(self.color).hex()}, "
            f"with a tip of {self.width:g} px and a pressure of {self.pressure:g}."
        )

    def changed_by(self, arguments: Arguments, max_width: float) -> "Style":
        """With whichever of the colour, width and pressure the arguments give."""
        given = {name: getattr(arguments, name, None) for name in self._fields}
        style = self._replace(**{name: value for name, value in given.items() if value is not None})
        if style.width > max_width:
            raise RefusalError(f"`width` may be at most {max_width:g}.")
        return style


class PencilMark(NamedTuple):
    kind: str
    coordinates: Coordinates
    """For a rectangle or an ellipse, two opposite corners of its box."""
    color: Rgb
    width: float
    pressure: float


def read_mark(given: Any, style: Style, max_width: float) -> PencilMark:
    """Raise `ValueError` with a sentence that says what is wrong."""
    fields = _fields(given)
    kind = _take_kind(fields)
    coordinates = _GEOMETRY[kind](fields)
    color, width, pressure = style
    if fields:
        if not _STYLE_NAMES.issuperset(fields):
            if fields.pop("closed", False) in (True, "true") and kind in ("stroke", "curve"):
                coordinates += coordinates[:2]
            fields = _only_style(fields, kind)
        if "color" in fields:
            color = take(fields, "color", _to_colour)
        if "width" in fields:
            width = take(fields, "width", to_number)
        if "pressure" in fields:
            pressure = take(fields, "pressure", to_number)
        if not 0 < width <= max_width:
            raise ValueError(f"the tip must be over 0 and at most {max_width:g} px, not {width:g}.")
        if not 0 <= pressure <= 1:
            raise ValueError(f"`pressure` must be from 0 to 1, not {pressure:g}.")
    return PencilMark(kind, coordinates, color, width, pressure)


def _fields(given: Any) -> Fields:
    if type(given) is not dict:
        try:
            given = from_json_text(given)
        except ValueError as error:
            raise ValueError(f"it {error}.") from None
        if isinstance(given, list):
            return {"points": given}
        if not isinstance(given, dict):
            raise ValueError('it must be an object, such as {"type": "dot", "points": [[5, 5]]}.')
    if None in given.values():
        return {name: value for name, value in given.items() if value is not None}
    return dict(given)


def _take_kind(fields: Fields) -> str:
    for name in "type", "kind", "shape":
        if name in fields:
            given = str(fields.pop(name)).strip().lower()
            if given in _KINDS:
                return _KINDS[given]
            hint = NO_FILLS if "fill" in given else suggest(given[:40], _GEOMETRY)
            raise ValueError(f"there is no type {given[:40]!r}; {hint}")
    if "points" in fields:
        return "stroke"
    raise ValueError(f"`type` is missing; choose from {', '.join(_GEOMETRY)}.")


def _only_style(fields: Fields, kind: str) -> Fields:
    style: Fields = {}
    for given, value in join_channels(fields).items():
        name = STYLE_SPELLINGS.get(given, given)
        if name in ("fill", "filled", "fill_color"):
            if value not in (False, "none", "false", ""):
                raise ValueError(f"`{given}` is not possible: {NO_FILLS}")
        elif name not in _STYLE_NAMES:
            raise ValueError(f"`{given[:40]}` has no meaning in this {kind}; remove it.")
        elif style.setdefault(name, value) != value:
            raise ValueError(f"its {name} is given twice.")
    return style


def _to_colour(value: Any) -> Rgb:
    if type(value) is not str or len(value) > 40:
        return to_colour(value)
    if _is_hex_code(value):
        red, green, blue = bytes.fromhex(value[1:])
        return red, green, blue
    return _named_colour(value)


_is_hex_code = re.compile("#[0-9a-fA-F]{6}").fullmatch
_named_colour = lru_cache(maxsize=1024)(to_colour)


def _path(fewest: int) -> Callable[[Fields], Coordinates]:
    def take_path(fields: Fields) -> Coordinates:
        coordinates = take_points(fields)
        if coordinates is None or len(coordinates) < 2 * fewest:
            raise ValueError(f"it needs `points`, at least {fewest} of them.")
        return coordinates

    return take_path


def _rectangle(fields: Fields) -> Coordinates:
    if corners := take_box(fields):
        return corners
    raise ValueError("it needs `points`: two opposite corners.")


def _ellipse(fields: Fields) -> Coordinates:
    if "x" in fields and ("h" in fields or "height" in fields):
        raise ValueError("`x`, `y` could be its centre or its corner; give cx, cy, rx and ry.")
    place = take_centre(fields)
    if place is None or len(place) not in (2, 4):
        raise ValueError("it needs cx, cy, rx and ry.")
    if len(place) == 4:
        return place
    rx = ry = _take_radius(fields)
    if rx is None or ry is None:
        rx, ry = take(fields, "rx", _to_radius), take(fields, "ry", _to_radius)
    return [place[0] - rx, place[1] - ry, place[0] + rx, place[1] + ry]


def _dot(fields: Fields) -> Coordinates:
    places = take_centre(fields)
    if not places:
        raise ValueError("it needs `points`, at least 1 of them.")
    if (radius := _take_radius(fields)) is not None:
        fields["width"] = 2 * radius
    return places


def _take_radius(fields: Fields) -> float | None:
    name = "r" if "r" in fields and "g" not in fields else "radius"
    return take(fields, name, _to_radius) if name in fields else None


def _to_radius(value: Any) -> float:
    if (radius := to_number(value)) < 0:
        raise ValueError("must not be negative")
    return radius


_STYLE_NAMES = frozenset(Style._fields)
_GEOMETRY: dict[str, Callable[[Fields], Coordinates]] = {
    "stroke": _path(1),
    "curve": _path(2),
    "line": _path(2),
    "rectangle": _rectangle,
    "ellipse": _ellipse,
    "polygon": _path(3),
    "dot": _dot,
}
_KINDS = {
    **{kind: kind for kind in _GEOMETRY},
    **dict.fromkeys(("freehand", "polyline", "path"), "stroke"),
    **dict.fromkeys(("circle", "oval"), "ellipse"),
    **dict.fromkeys(("point", "dots"), "dot"),
    "spline": "curve",
    "rect": "rectangle",
}

_NUMBER = {"type": "number"}
POINTS_SCHEMA: dict[str, Any] = {
    "type": "array",
    "items": {"type": "array", "items": _NUMBER, "minItems": 2, "maxItems": 2},
}
MARK_SCHEMA: dict[str, Any] = {
    "type": "object",
    "properties": {
        "type": {
            "type": "string",
            "enum": list(_GEOMETRY),
            "description": "A stroke joins its `points` with straight lines. A curve passes "
            "smoothly through its `points`. For a line, `points` are its two ends. For a "
            "rectangle, they are two opposite corners. For a polygon, they are all its corners. "
            "A dot is drawn at each of its `points`. An ellipse has no `points`: give its centre "
            "(cx, cy) and its radii, rx and ry.",
        },
        "points": POINTS_SCHEMA | {"description": "Each point is [x, y]."},
        **dict.fromkeys(("cx", "cy", "rx", "ry"), _NUMBER),
        "color": {"type": "string", "description": "The colour of this mark only."},
        "width": _NUMBER | {"description": "The width of the tip for this mark only."},
        "pressure": _NUMBER | {"description": "The pressure for this mark only, from 0 to 1."},
    },
    "required": ["type"],
}
