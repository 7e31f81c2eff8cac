"""Ink's strokes, and the path that each one follows."""

from abc import abstractmethod
from collections.abc import Mapping
from itertools import chain
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BeforeValidator, Field, model_validator
from pydantic.json_schema import SkipJsonSchema

from impasto.core.action import Action
from impasto.core.values import Colour, Number, Point, from_json_text, to_point

Path = NDArray[np.float64]
"""Points, n × 2."""

DEFAULT_COLOUR = (0, 0, 0)
DEFAULT_WIDTH = 2.0
MOST_POINTS = 1000
"""The highest limit on a stroke's points that an option may set."""


def _countable(given: Any) -> Any:
    points = from_json_text(given)
    if isinstance(points, list) and len(points) > MOST_POINTS:
        raise ValueError("holds far more points than one stroke may have, so split the stroke")
    return points


StrokePoints = Annotated[list[Point], BeforeValidator(_countable)]


def _as_path(points: list[tuple[float, float]]) -> Path:
    return np.fromiter(chain.from_iterable(points), np.float64, 2 * len(points)).reshape(-1, 2)


class Stroke(Action):
    spellings: ClassVar[Mapping[str, str]] = {"colour": "color"}

    color: Colour | None = None
    """A hex code such as "#1e90ff", or a CSS name. The default is black."""
    width: Number | None = Field(default=None, gt=0)
    """The width in pixels. The default is 2."""
    rounded: SkipJsonSchema[bool] = True

    @classmethod
    def respell(cls, given: dict[str, Any]) -> dict[str, Any]:
        if "color" in given or given.keys().isdisjoint("rgb"):
            return given
        if missing := [channel for channel in "rgb" if channel not in given]:
            raise ValueError(f"lack `{missing[0]}`; give all of r, g and b, or none")
        colour = [given.pop(channel) for channel in "rgb"]
        return given | {"color": colour}

    @abstractmethod
    def path(self) -> Path:
        """The stroke as a polyline, true to within a twentieth of a pixel."""


class DrawLine(Stroke):
    """Draw a straight line from (x1, y1) to (x2, y2)."""

    tool = "draw_line"

    x1: Number
    y1: Number
    x2: Number
    y2: Number

    def path(self) -> Path:
        return np.array(((self.x1, self.y1), (self.x2, self.y2)))


class DrawPolyline(Stroke):
    """Draw straight lines through the points in order. Repeat the first point to close a shape."""

    tool = "draw_polyline"

    points: StrokePoints = Field(min_length=2)
    """Each point is [x, y]."""

    def path(self) -> Path:
        return _as_path(self.points)


class DrawSpline(Stroke):
    """Draw a smooth curve that passes through the points. Repeat the first point to close it."""

    tool = "draw_spline"

    points: StrokePoints = Field(min_length=2)
    """Each point is [x, y]."""

    def path(self) -> Path:
        from impasto.media.ink.curves import flatten_beziers, spline_beziers

        return flatten_beziers(spline_beziers(_as_path(self.points)))


class DrawCurve(Stroke):
    """Draw a cubic Bézier curve from (x1, y1) to (x2, y2).

    Its control points are (cx1, cy1) and (cx2, cy2). It bends towards them without reaching them.
    """

    tool = "draw_curve"

    x1: Number
    y1: Number
    cx1: Number
    cy1: Number
    cx2: Number
    cy2: Number
    x2: Number
    y2: Number

    def path(self) -> Path:
        from impasto.media.ink.curves import flatten_beziers

        ends = (self.x1, self.y1), (self.x2, self.y2)
        controls = (self.cx1, self.cy1), (self.cx2, self.cy2)
        return flatten_beziers(np.array([(ends[0], *controls, ends[1])]))


class CentredStroke(Stroke):
    cx: Number
    cy: Number

    @classmethod
    def respell(cls, given: dict[str, Any]) -> dict[str, Any]:
        for name in "center", "centre":
            if name in given and given.keys().isdisjoint(("cx", "cy")):
                try:
                    given["cx"], given["cy"] = to_point(given.pop(name))
                except ValueError:
                    raise ValueError(f"have a `{name}` that is not [x, y]") from None
        # Without `g` and `b`, `r` is a radius and not red.
        if "r" in given and given.keys().isdisjoint(("g", "b", "radius")):
            given["radius"] = given.pop("r")
        return super().respell(given)


class DrawCircle(CentredStroke):
    """Draw the outline of a circle whose centre is (cx, cy)."""

    tool = "draw_circle"

    radius: Number = Field(gt=0)
    """The distance from the centre to the middle of the line, in pixels."""

    def path(self) -> Path:
        from impasto.media.ink.curves import flatten_arc

        return flatten_arc(self.cx, self.cy, self.radius, self.radius, 0.0, 0.0, 360.0)


class DrawEllipse(CentredStroke):
    """Draw the outline of an ellipse whose centre is (cx, cy)."""

    tool = "draw_ellipse"

    rx: Number = Field(gt=0)
    """Half of its width, before it is rotated."""
    ry: Number = Field(gt=0)
    """Half of its height, before it is rotated."""
    rotation: Number = 0.0
    """How far it is turned clockwise about its centre, in degrees."""

    def path(self) -> Path:
        from impasto.media.ink.curves import flatten_arc

        return flatten_arc(self.cx, self.cy, self.rx, self.ry, self.rotation, 0.0, 360.0)


class DrawArc(CentredStroke):
    """Draw part of a circle whose centre is (cx, cy), clockwise from start to end.

    Angles are in degrees: 0 is right, 90 is down, 180 is left, and 270 or -90 is up.
    So 0 to 180 is the lower half, 180 to 360 is the upper half, and 270 to 90 is the right half.
    """

    tool = "draw_arc"

    radius: Number = Field(gt=0)
    """The distance from the centre to the middle of the line, in pixels."""
    start_angle: Number
    end_angle: Number

    @model_validator(mode="after")
    def _has_length(self) -> Self:
        if self.start_angle == self.end_angle:
            raise ValueError("give two equal angles, so the arc has no length")
        return self

    def path(self) -> Path:
        from impasto.media.ink.curves import flatten_arc

        turn = self.end_angle - self.start_angle
        sweep = min(turn, 360.0) if turn > 0 else turn % 360 or 360.0
        return flatten_arc(self.cx, self.cy, self.radius, self.radius, 0.0, self.start_angle, sweep)


PUBLISHED_STROKES = DrawLine, DrawPolyline, DrawSpline, DrawCurve
"""Those that Printing Machines has."""
STROKES: dict[str, type[Stroke]] = {
    stroke.tool: stroke for stroke in (*PUBLISHED_STROKES, DrawCircle, DrawEllipse, DrawArc)
}
