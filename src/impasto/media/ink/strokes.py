"""Ink's four strokes, and the path that each one follows."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from impasto.core.action import Action
from impasto.core.values import Colour, Number, Points

Path = NDArray[np.float64]
"""Points, n × 2."""

DEFAULT_COLOUR = (0, 0, 0)
DEFAULT_WIDTH = 2.0


class Stroke(Action):
    spellings: ClassVar[Mapping[str, str]] = {"colour": "color"}

    color: Colour | None = None
    """A hex code such as "#1e90ff", or a CSS name. Black by default."""
    width: Number | None = Field(default=None, gt=0)
    """In pixels; 2 by default."""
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
        return np.array([(self.x1, self.y1), (self.x2, self.y2)])


class DrawPolyline(Stroke):
    """Draw straight lines through the points in order. Repeat the first point to close a shape."""

    tool = "draw_polyline"

    points: Points = Field(min_length=2)
    """Each point is [x, y]."""

    def path(self) -> Path:
        return np.array(self.points)


class DrawSpline(Stroke):
    """Draw a smooth curve that passes through the points. Repeat the first point to close it."""

    tool = "draw_spline"

    points: Points = Field(min_length=2)
    """Each point is [x, y]."""

    def path(self) -> Path:
        from impasto.media.ink.curves import flatten_spline

        return flatten_spline(np.array(self.points))


class DrawCurve(Stroke):
    """Draw a cubic Bézier from (x1, y1) to (x2, y2), pulled towards (cx1, cy1) and (cx2, cy2)."""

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


STROKES: dict[str, type[Stroke]] = {
    stroke.tool: stroke for stroke in (DrawLine, DrawPolyline, DrawSpline, DrawCurve)
}
