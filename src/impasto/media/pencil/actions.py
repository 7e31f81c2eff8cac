"""The pencil's tools."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator, Field, PlainValidator, WithJsonSchema

from impasto.core.action import Action, Arguments
from impasto.core.values import Colour, Number, from_json_text
from impasto.imaging import Size
from impasto.imaging.box import PixelBox
from impasto.media.pencil.marks import MARK_SCHEMA, POINTS_SCHEMA
from impasto.media.pencil.spelling import (
    STYLE_SPELLINGS,
    Coordinates,
    join_channels,
    take_box,
    to_coordinates,
)

MAX_AREAS = 200
MAX_PATHS = 2_000
WIDEST_PATH = 64


def _as_list(given: Any) -> Any:
    marks = from_json_text(given)
    return [marks] if isinstance(marks, dict) else marks


def _as_areas(given: Any) -> Any:
    areas = _at_most(MAX_AREAS, _as_list(given))
    return [{"points": area} if isinstance(area, list) else area for area in areas]


def _as_paths(given: Any) -> Any:
    match paths := from_json_text(given):
        case [[int() | float(), _], *_] if all(_is_pair(point) for point in paths):
            return [paths]
    return [
        path["points"] if isinstance(path, dict) and path.keys() == {"points"} else path
        for path in _at_most(MAX_PATHS, paths)
    ]


def _is_pair(given: Any) -> bool:
    return isinstance(given, list) and len(given) == 2 and not isinstance(given[0], list | dict)


def _at_most(count: int, given: Any) -> list[Any]:
    if not isinstance(given, list) or not 1 <= len(given) <= count:
        raise ValueError(f"must be a list of 1 to {count:,} entries")
    return given


def _path(fewest: int) -> PlainValidator:
    def to_path(given: Any) -> Coordinates:
        coordinates = to_coordinates(given)
        if len(coordinates) < 2 * fewest:
            raise ValueError(f"must hold {fewest} or more points")
        return coordinates

    return PlainValidator(to_path)


Path = Annotated[Coordinates, _path(1), WithJsonSchema(POINTS_SCHEMA)]
Polygon = Annotated[Coordinates, _path(3), WithJsonSchema(POINTS_SCHEMA)]
# Marks are read one by one when they are drawn, so that a bad one does not spoil its batch.
Marks = Annotated[
    list[Any], BeforeValidator(_as_list), WithJsonSchema({"type": "array", "items": MARK_SCHEMA})
]


class SetColor(Action):
    """Set the colour of your pencil. This is free."""

    tool = "set_color"
    cost = 0
    spellings: ClassVar[Mapping[str, str]] = {**STYLE_SPELLINGS, "value": "color"}

    color: Colour
    """A hex code such as "#1e90ff", a CSS name, or "rgb(30, 144, 255)"."""

    @classmethod
    def respell(cls, given: dict[str, Any]) -> dict[str, Any]:
        return join_channels(given)


class SetBrush(Action):
    """Set the width of the pencil's tip. This is free."""

    tool = "set_brush"
    cost = 0
    spellings: ClassVar[Mapping[str, str]] = {**STYLE_SPELLINGS, "value": "width"}

    width: Number = Field(gt=0)
    """The width in pixels."""


class SetPressure(Action):
    """Set how hard you press. This is free."""

    tool = "set_pressure"
    cost = 0
    spellings: ClassVar[Mapping[str, str]] = {"value": "pressure"}

    pressure: Number = Field(ge=0, le=1)
    """From 0 to 1. One layer is faint at 0.2, a middle tone at 0.6, and nearly solid at 1."""


class Styled(Action):
    color: Colour | None = None
    """The colour for this call only. The default is your pencil's."""
    width: Number | None = Field(default=None, gt=0)
    """The width of the tip for this call only. The default is your pencil's."""
    pressure: Number | None = Field(default=None, ge=0, le=1)
    """The pressure for this call only, from 0 to 1. The default is your pencil's."""


class SoftChoice(Action):
    soft: bool = False
    """Use a soft lead for this call. It covers the colour under it instead of mixing with it.
    A dark soft lead at full pressure reaches near black, even on paper that is full."""


class PublishedDraw(Styled):
    """Draw a batch of marks, in order, for one action. Shapes are outlines and are not filled."""

    tool = "draw"
    spellings: ClassVar[Mapping[str, str]] = {
        **STYLE_SPELLINGS,
        **dict.fromkeys(("strokes", "shapes"), "marks"),
    }

    marks: Marks

    @classmethod
    def respell(cls, given: dict[str, Any]) -> dict[str, Any]:
        is_one_mark = "marks" not in given and not given.keys().isdisjoint(("type", "points"))
        return {"marks": [given]} if is_one_mark else join_channels(given)


class Draw(SoftChoice, PublishedDraw):
    __doc__ = PublishedDraw.__doc__


class HatchArea(Arguments):
    spellings: ClassVar[Mapping[str, str]] = {**STYLE_SPELLINGS, "polygon": "points"}

    points: Polygon
    """The corners of the polygon, each as [x, y]."""
    angle: Number | None = None
    spacing: Number | None = Field(default=None, ge=1)
    color: Colour | None = None
    width: Number | None = Field(default=None, gt=0)
    pressure: Number | None = Field(default=None, ge=0, le=1)


class Hatch(SoftChoice, Styled):
    """Shade polygons with parallel lines that stay inside them. One call uses one action.

    For a deeper and more even tone, list the same polygon again with another angle.
    """

    tool = "hatch"
    spellings: ClassVar[Mapping[str, str]] = {**STYLE_SPELLINGS, "polygons": "areas"}

    areas: Annotated[list[HatchArea], BeforeValidator(_as_areas)]
    """The polygons, in order. Each may have its own angle, spacing, color, width and pressure."""
    angle: Number = -45.0
    """The direction of the lines in degrees: 0 is horizontal, 90 is vertical, 45 is like \\
    and -45 is like /."""
    spacing: Number | None = Field(default=None, ge=1)
    """The distance between lines in pixels. The default, 0.8 of the tip's width, leaves no gaps."""

    @classmethod
    def respell(cls, given: dict[str, Any]) -> dict[str, Any]:
        for name in "points", "polygon":
            if name in given and "areas" not in given:
                given["areas"] = [{"points": given.pop(name)}]
        return given


class Rectangle(Action):
    x1: Number
    y1: Number
    x2: Number
    y2: Number

    @classmethod
    def respell(cls, given: dict[str, Any]) -> dict[str, Any]:
        if isinstance(nested := given.get("region"), dict):
            given = {name: value for name, value in given.items() if name != "region"} | nested
        try:
            box = take_box(given)
        except ValueError as error:
            raise ValueError(f"do not give a rectangle: {str(error).rstrip('.')}") from None
        return given | dict(zip(("x1", "y1", "x2", "y2"), box, strict=True)) if box else given

    def box(self, size: Size) -> PixelBox:
        return PixelBox.on_page(self.x1, self.y1, self.x2, self.y2, size)


class Smudge(Rectangle):
    """Blend the colours inside the rectangle with corners (x1, y1) and (x2, y2). It adds none."""

    tool = "smudge"
    spellings: ClassVar[Mapping[str, str]] = {"amount": "strength"}

    strength: Number = Field(default=0.6, ge=0, le=1)
    """How much to blend, from 0 to 1."""


class Erase(Rectangle):
    """Erase the rectangle with corners (x1, y1) and (x2, y2), leaving white paper."""

    tool = "erase"


class AlongPaths(Action):
    spellings: ClassVar[Mapping[str, str]] = {"size": "width", "amount": "strength"}

    paths: Annotated[list[Path], BeforeValidator(_as_paths)]
    """Each path is a list of [x, y] points, joined by straight lines. One point makes a dab."""

    @classmethod
    def respell(cls, given: dict[str, Any]) -> dict[str, Any]:
        for name in "points", "path":
            if name in given and "paths" not in given:
                given["paths"] = [given.pop(name)]
        return given


class SmudgePath(AlongPaths):
    """Blend the colours along one or more paths, to soften an edge. One call uses one action."""

    tool = "smudge_path"

    width: Number = Field(default=24, ge=4, le=WIDEST_PATH)
    """The width of the blended band, in pixels."""
    strength: Number = Field(default=0.6, ge=0, le=1)
    """How much to blend, from 0 to 1."""


class ErasePath(AlongPaths):
    """Erase along one or more paths, for highlights or corrections. One call uses one action."""

    tool = "erase_path"

    width: Number = Field(default=8, ge=1, le=WIDEST_PATH)
    """The width of the eraser in pixels. It is round, so it reaches past the ends of a path."""
    strength: Number = Field(default=1, ge=0, le=1)
    """The share of the colour that is removed, from 0 to 1. At 1 the paper is left white."""


class ClearCanvas(Action):
    """Return the canvas to how it started. This cannot be undone."""

    tool = "clear_canvas"
