from typing import cast

from pydantic import Field

from impasto.core.options import Options
from impasto.core.task import Task


class PencilOptions(Options):
    published_tools: bool = False
    """Offer only the tools of canvas-arena, for comparison with it."""
    max_width: float = Field(default=16, ge=4, le=32)
    """The widest tip, in pixels."""
    max_marks: int = Field(default=2_000, ge=1, le=20_000)
    """The most marks in one `draw`."""
    max_points: int = Field(default=20_000, ge=8, le=200_000)
    """The most points in one `draw`, `hatch`, `smudge_path` or `erase_path`."""
    max_length: int = Field(default=200_000, ge=100, le=2_000_000)
    """The greatest total length of the lines in one such call, in pixels."""


def pencil_options(task: Task) -> PencilOptions:
    return cast(PencilOptions, task.settings)
