from typing import cast

from pydantic import Field, PositiveInt

from impasto.core.options import Options
from impasto.core.task import Task
from impasto.media.ink.strokes import MOST_POINTS


class InkOptions(Options):
    actions_per_turn: PositiveInt | None = 1
    published_tools: bool = False
    """Offer only the tools of Printing Machines, for comparison with it."""
    notes: bool = True
    """Offer `update_notes`."""
    reset: bool = False
    """Offer `reset`."""
    fixed_style: bool = False
    """Draw every stroke black and 2 pixels wide."""
    ban_white: bool = True
    """Refuse a stroke whose three channels are all 250 or more, because it would erase."""
    max_width: float = Field(default=32, ge=2, le=256)
    """The widest stroke, in pixels."""
    max_polyline_points: int = Field(default=64, ge=2, le=MOST_POINTS)
    """The most points in a polyline."""
    max_spline_points: int = Field(default=64, ge=2, le=MOST_POINTS)
    """The most points in a spline."""


def ink_options(task: Task) -> InkOptions:
    return cast(InkOptions, task.settings)
