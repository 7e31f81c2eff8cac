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
    """Draw every stroke in the default colour and width."""
    ban_white: bool = True
    """Refuse white strokes, which would erase."""
    max_width: float = Field(default=32, ge=2, le=256)
    max_polyline_points: int = Field(default=64, ge=2, le=MOST_POINTS)
    max_spline_points: int = Field(default=64, ge=2, le=MOST_POINTS)


def ink_options(task: Task) -> InkOptions:
    return cast(InkOptions, task.settings)
