"""What a medium provides: actions, a canvas that they change, and whatever else it has."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from impasto.core.action import Action, Call
from impasto.core.canvas import Canvas, Drawing
from impasto.core.options import MediumDefaults, Options, medium_defaults
from impasto.core.picture_scorer import PictureScorer
from impasto.core.scorer import Scorer
from impasto.core.task import Task
from impasto.core.views import View
from impasto.errors import InputError
from impasto.imaging import Pixels
from impasto.imaging.read import read_image
from impasto.templates import fill

Policy = Literal["stateless", "conversation"]


@dataclass(frozen=True)
class SourceFile:
    """The text that a canvas is rendered from. The medium has the tools in `source_actions`."""

    file: str
    """Its name among the canvas's files."""
    language: str
    """Its name in Pygments, which also knows the names that a fenced block may give it."""
    max_bytes: int


@dataclass
class DrawnStroke:
    """A line that an agent drew, as points in pixels."""

    points: NDArray[np.float64]
    step: int
    """Counted from 1."""
    kept: bool = True
    """False once it is undone, erased or cleared."""


@dataclass(frozen=True)
class _PictureDrawing(Drawing):
    picture: Pixels

    def pixels(self) -> Pixels:
        return self.picture


class Medium(MediumDefaults, ABC):
    """What an agent draws with: a set of actions, and a canvas that they change."""

    version: int | str
    """Change it whenever the same actions would give other pixels."""
    rules_version: int = 1
    """Raise it whenever the same work could get another `Canvas.verdict`."""
    bytes_per_pixel: int = 32
    """The most memory that an episode takes, which limits how many run at once."""
    pixel_coordinates: bool = True
    """Whether its tools give positions in the pixels of its pictures."""
    default_policy: Policy = "conversation"
    scorer: type[Scorer] = PictureScorer
    source: SourceFile | None = None
    baseline: str | None = None
    """The name of a module with a `VERSION` and a generator, `calls(easel)`."""
    panel: str | None = None
    """A module whose `panel(task, drawing)` gives a `MediumPanel` for an episode's page."""
    training_suite: str = "figures"
    """The suite whose `training_task` gives this medium's endless tasks."""

    @property
    def work_file(self) -> str | None:
        """The one of the canvas's files that is the work itself, if the picture is not."""
        return self.source.file if self.source else None

    @abstractmethod
    def actions(self, task: Task) -> Sequence[type[Action]]:
        """The medium's own actions, and those that it wants of `common_actions`."""

    @abstractmethod
    def instructions(self, task: Task) -> str:
        """How the medium works, for the agent."""

    @abstractmethod
    def canvas(self, task: Task) -> Canvas:
        """A new canvas, which holds `task.start` if there is one."""

    @abstractmethod
    def examples(self) -> Sequence[Call]:
        """Valid calls for `check_medium` on a 128 px canvas: one or more of each own action."""

    def check_task(self, task: Task) -> None:
        """Raise `InputError` for a task that this medium cannot do, before anything is spent."""

    def read_drawing(self, path: Path | bytes, target: Path | bytes, options: Options) -> Drawing:
        """Work that was made elsewhere, in the form that its scorer takes."""
        return _PictureDrawing(read_image(path))

    def briefing(self, task: Task) -> str:
        """All that the agent is told: the brief, the canvas, the budget and `instructions`."""
        own = "" if task.is_question else self.instructions(task)
        return fill(__package__, "briefing.md", task=task, medium=own, flat=self.pixel_coordinates)

    def views(self, task: Task) -> tuple[View, ...]:
        """The views that open a turn. The easel leaves out those of a hidden target."""
        return ("target", "canvas") if task.target else ("canvas",)

    def render_view(self, view: View, task: Task, canvas: Canvas) -> Pixels:
        """The picture for one of `views`, or for a view that an action shows."""
        return task.target.pixels if view == "target" and task.target else canvas.pixels()

    def is_one_shot(self, task: Task) -> bool:
        """Whether a model gives the whole `source` in one reply, without tools."""
        return False

    def oracle(self, task: Task, *, noisy: bool = False) -> Iterable[Call]:
        """The calls that draw the answer key. Raises `InputError` at once if there are none."""
        raise InputError(f"The oracle cannot draw in {task.medium}.")

    def strokes(
        self, task: Task, calls: Iterable[tuple[int, Call]], limit: int
    ) -> list[DrawnStroke] | None:
        """The first strokes of the accepted calls, or None if the medium does not draw lines."""
        return None


def find_medium(name: str) -> Medium:
    medium = medium_defaults(name)
    assert isinstance(medium, Medium)
    return medium


def scorer_for(task: Task) -> Scorer | None:
    """None for a task with no target, and for a question, where nothing is drawn."""
    scorer = find_medium(task.medium).scorer
    return scorer(task) if not task.is_question and scorer.applies(task) else None
