"""The pencil's tools."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator, Field, WithJsonSchema

from impasto.core.action import Action
from impasto.core.values import Colour, Number, from_json_text
from impasto.media.pencil.marks import MARK_SCHEMA
from impasto.media.pencil.spelling import STYLE_SPELLINGS, join_channels, take_box


def _as_list(given: Any) -> Any:
    marks = from_json_text(given)
    return [marks] if isinstance(marks, dict) else marks


# Marks are read one by one when they are drawn, so that a bad one does not spoil its batch.
Marks = Annotated[
    list[Any], BeforeValidator(_as_list), WithJsonSchema({"type": "array", "items": MARK_SCHEMA})
]


class SetColor(Action):
    """Pick up a pencil of another colour. Free."""

    tool = "set_color"
    cost = 0
    spellings: ClassVar[Mapping[str, str]] = {**STYLE_SPELLINGS, "value": "color"}

    color: Colour
    """A hex code such as "#1e90ff", a CSS name, or "rgb(30, 144, 255)"."""

    @classmethod
    def respell(cls, given: dict[str, Any]) -> dict[str, Any]:
        return join_channels(given)


class SetBrush(Action):
    """Set the width of the pencil's tip. Free."""

    tool = "set_brush"
    cost = 0
    spellings: ClassVar[Mapping[str, str]] = {**STYLE_SPELLINGS, "value": "width"}

    width: Number = Field(gt=0)
    """In pixels."""


class SetPressure(Action):
    """Set how hard you press. Free."""

    tool = "set_pressure"
    cost = 0
    spellings: ClassVar[Mapping[str, str]] = {"value": "pressure"}

    pressure: Number = Field(ge=0, le=1)
    """From 0 to 1: 0.2 is a faint grain, 0.5 a middle tone, and 1 nearly solid."""


class Draw(Action):
    """Draw a batch of marks, in order. Shapes are outlines; nothing is filled."""

    tool = "draw"
    spellings: ClassVar[Mapping[str, str]] = {
        **STYLE_SPELLINGS,
        **dict.fromkeys(("strokes", "shapes"), "marks"),
    }

    marks: Marks
    color: Colour | None = None
    """For this batch only, in place of the current colour."""
    width: Number | None = Field(default=None, gt=0)
    """For this batch only, in place of the current tip."""
    pressure: Number | None = Field(default=None, ge=0, le=1)
    """For this batch only, in place of the current pressure."""

    @classmethod
    def respell(cls, given: dict[str, Any]) -> dict[str, Any]:
        is_one_mark = "marks" not in given and not given.keys().isdisjoint(("type", "points"))
        return {"marks": [given]} if is_one_mark else join_channels(given)


class Region(Action):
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


class Smudge(Region):
    """Blend the rectangle with corners (x1, y1) and (x2, y2), like a stump. It adds no colour."""

    tool = "smudge"
    spellings: ClassVar[Mapping[str, str]] = {"amount": "strength"}

    strength: Number = Field(default=0.6, ge=0, le=1)
    """From 0 to 1."""


class Erase(Region):
    """Lift the rectangle with corners (x1, y1) and (x2, y2) to white paper."""

    tool = "erase"


class ClearCanvas(Action):
    """Return the canvas to how it started. This cannot be undone."""

    tool = "clear_canvas"
