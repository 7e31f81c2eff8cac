"""A planned stroke, and the rules that it must keep."""

from typing import NamedTuple

import numpy as np

from impasto.core.action import Call
from impasto.core.target_analysis import Floats, TargetAnalysis, hex_code
from impasto.core.task import Task
from impasto.media.ink.canvas import NEARLY_WHITE
from impasto.media.ink.options import ink_options
from impasto.media.ink.strokes import DEFAULT_WIDTH

PALEST = (NEARLY_WHITE - 1) / 255


class PlannedStroke(NamedTuple):
    """In the analysis's pixels."""

    points: Floats
    colour: Floats
    width: float
    worth: float


class Pen:
    def __init__(self, task: Task, analysis: TargetAnalysis) -> None:
        self._options = ink_options(task)
        self._scale = analysis.scale
        self.max_points = self._options.max_polyline_points
        self.fixed = self._options.fixed_style

    def width(self, wanted: float) -> float:
        """The nearest width that the rules allow."""
        if self.fixed:
            return DEFAULT_WIDTH / self._scale
        return min(wanted, self._options.max_width / self._scale)

    def call(self, stroke: PlannedStroke) -> Call:
        points = np.round(stroke.points.astype(float) * self._scale, 1).tolist()
        if self.fixed:
            return Call("draw_polyline", {"points": points})
        colour = hex_code(
            stroke.colour.clip(0, PALEST) if stroke.colour.min() > PALEST else stroke.colour
        )
        width = min(max(round(stroke.width * self._scale, 1), 0.3), self._options.max_width)
        return Call("draw_polyline", {"points": points, "color": colour, "width": width})
