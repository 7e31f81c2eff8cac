"""A canvas: the work in progress, which a medium's actions change."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from impasto.core.action import Action
from impasto.core.views import View
from impasto.imaging import Pixels


@dataclass(frozen=True)
class Outcome:
    """What came of an action."""

    text: str
    changed: bool = False
    """Whether the picture may now differ."""
    show: tuple[View, ...] = ()
    undo: Callable[[], None] | Sequence[Callable[[], None]] | None = None
    """How to take it back. Each entry of a sequence takes one `undo`, starting from the last."""


class Verdict(BaseModel, frozen=True):
    """A medium's check of finished work."""

    disqualified: str | None = None
    """Why the work breaks the medium's rules, if it does."""
    evidence: str | None = None
    """The name of a picture among the canvas's files that shows why."""
    details: dict[str, Any] = {}
    version: int = 1
    """The medium's `rules_version`. The easel sets it."""


class Drawing(ABC):
    """What is scored: a canvas, or what an episode kept of one."""

    @abstractmethod
    def pixels(self) -> Pixels:
        """The picture now. The array may be reused, so callers copy what they keep."""

    def files(self) -> Mapping[str, str | bytes]:
        """Files to keep in the episode's folder beside the picture, by name."""
        return {}


class Canvas(Drawing):
    """The same actions always give the same pixels."""

    @abstractmethod
    def apply(self, action: Action) -> Outcome:
        """Carry out an action, or raise `RefusalError` having changed nothing."""

    def state(self) -> str:
        """What an agent with no memory must be told besides the picture, such as its colour."""
        return ""

    def remarks(self) -> str:
        """What to tell an agent along with the picture. A replay never asks for it."""
        return ""

    def verdict(self) -> Verdict:
        return Verdict()
