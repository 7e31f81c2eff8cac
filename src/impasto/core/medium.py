"""What a medium provides: actions, and a canvas that they change."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel, PositiveInt

from impasto.core.action import Action, Arguments, Call
from impasto.core.plugins import MEDIA, as_instance
from impasto.imaging import Pixels

if TYPE_CHECKING:
    from impasto.core.task import Task

View = Literal["canvas", "target"]
Policy = Literal["stateless", "conversation"]


class Options(Arguments):
    """The options of every medium. A medium with more of its own subclasses this."""

    grid: bool = False
    """Lay a labelled grid over what the agent sees."""
    feedback: bool = False
    """Tell the agent its likeness whenever it sees the canvas."""
    actions_per_turn: PositiveInt | None = None
    """How many actions a model may spend in one reply."""
    max_consecutive_notes: PositiveInt | None = None
    """Refuse more notes than this in a row."""


@dataclass(frozen=True)
class Outcome:
    """What came of an action."""

    text: str
    changed: bool = False
    """Whether the picture may now differ."""
    show: tuple[View, ...] = ()
    undo: Callable[[], None] | None = None


class Verdict(BaseModel, frozen=True):
    """A medium's check of finished work."""

    disqualified: str | None = None
    """Why the work breaks the medium's rules, if it does."""
    details: dict[str, Any] = {}


class Canvas(ABC):
    """One picture in progress. The same actions always give the same pixels."""

    @abstractmethod
    def apply(self, action: Action) -> Outcome:
        """Carry out an action, or raise `RefusalError` having changed nothing."""

    @abstractmethod
    def pixels(self) -> Pixels:
        """The picture now. The array may be reused, so callers copy what they keep."""

    def state(self) -> str:
        """What an agent with no memory must be told besides the picture, such as its colour."""
        return ""

    def remarks(self) -> str:
        """What to tell an agent along with the picture. A replay never asks for it."""
        return ""

    def verdict(self) -> Verdict:
        return Verdict()

    def files(self) -> dict[str, str]:
        """Text files to keep in the episode's folder, by name."""
        return {}


class Medium(ABC):
    version: int | str
    """Change it whenever the same actions would give other pixels."""
    default_budget: int
    default_policy: Policy = "conversation"
    options: type[Options] = Options

    @abstractmethod
    def actions(self, task: "Task") -> Sequence[type[Action]]:
        """The medium's own actions, and those that it wants of `common_actions`."""

    @abstractmethod
    def instructions(self, task: "Task") -> str:
        """How the medium works, for the agent."""

    @abstractmethod
    def canvas(self, task: "Task") -> Canvas: ...

    @abstractmethod
    def examples(self) -> Sequence[Call]:
        """Valid calls that draw something on a 128 px canvas, for the conformance test."""

    def text_reader(self, task: "Task") -> Callable[[str], Sequence[Call]] | None:
        """If the task takes one reply in prose instead of tool calls, what turns it into calls."""
        return None


@cache
def find_medium(name: str) -> Medium:
    medium: Medium = as_instance(MEDIA.find(name), Medium, name)
    return medium
