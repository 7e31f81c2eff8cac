"""What a task needs to know of its medium: the options and the default budget."""

from functools import cache

from pydantic import PositiveInt

from impasto.core.action import Arguments
from impasto.core.plugins import MEDIA, as_instance

DEFAULT_MEDIUM = "ink"


class Options(Arguments):
    """The options of every medium. A medium with more of its own subclasses this."""

    grid: bool = False
    """Lay a labelled grid over what the agent sees."""
    feedback: bool = False
    """Tell the agent its likeness whenever it sees the canvas."""
    actions_per_turn: PositiveInt | None = None
    """How many calls that use the budget a model may make in one reply."""
    max_consecutive_notes: PositiveInt | None = None
    """Refuse more notes than this in a row."""


class MediumDefaults:
    default_budget: int
    options: type[Options] = Options


@cache
def medium_defaults(name: str) -> MediumDefaults:
    found: MediumDefaults = as_instance(MEDIA.find(name), MediumDefaults, name, "Medium")
    return found
