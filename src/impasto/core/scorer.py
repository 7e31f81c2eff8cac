"""What a medium provides to compare a drawing with its task's target."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from types import MappingProxyType

from impasto.core.canvas import Drawing
from impasto.core.grade import Scale
from impasto.core.task import Task

LIKENESS = Scale(label="Likeness", listed=True)


class Scorer(ABC):
    """Grades, rewards and feedback all come from here. One serves many episodes and threads."""

    version: int = 1
    """Raise it whenever the same drawing would get other scores."""
    scales: Mapping[str, Scale] = MappingProxyType({"likeness": LIKENESS})
    curve_samples: int = 256
    """The most changes that a score curve samples in each pass. Lower it for a slow score."""

    def __init__(self, task: Task) -> None:
        self.task = task

    @classmethod
    def applies(cls, task: Task) -> bool:
        """Whether the task has something to compare a drawing with."""
        return True

    @abstractmethod
    def likeness(self, drawing: Drawing) -> float:
        """From 0 to 1."""

    def likeness_and_closeness(self, drawing: Drawing) -> tuple[float, float]:
        """Closeness is the score before its floor is taken off, so it rises where likeness is 0.

        It runs from 0 to 1, and gives training rewards their slope among poor drawings.
        """
        likeness = self.likeness(drawing)
        return likeness, likeness

    def scores(self, drawing: Drawing) -> Mapping[str, float | None]:
        """A value for each of `scales`."""
        return {"likeness": self.likeness(drawing)}
