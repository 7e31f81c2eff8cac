"""What is hidden from the agent: only scoring and the oracle are handed it."""

from typing import Any

from pydantic import BaseModel, Field

from impasto.core.action import Action
from impasto.core.values import Points
from impasto.files import digest_of


class Answer(Action):
    """Give your answer. This ends the task."""

    tool = "answer"

    count: int = Field(ge=0)
    """How many there are."""
    locations: Points = Field(default_factory=list, max_length=1000)
    """Where each one is, as [x, y] in pixels, in any order."""


class Part(BaseModel, frozen=True):
    """A named group of true strokes."""

    name: str
    strokes: list[dict[str, Any]]
    """Ink calls, as `{"tool": ..., "args": ...}`."""
    group: str | None = None
    """What it is one of, such as "petal", where the number of them matters."""
    given: bool = False
    """Whether the part is on the page from the start."""


class AnswerKey(BaseModel, frozen=True):
    parts: list[Part] = []
    """The strokes that the target is made of."""
    answer: dict[str, Any] | None = None
    """The right arguments for `answer`. A task that has them is a question, and offers no pen."""
    rubric: dict[str, Any] | None = None

    @property
    def digest(self) -> str:
        """Without the rubric, which changes how a drawing is judged but not what is drawn."""
        return digest_of(self.model_dump(mode="json", exclude_defaults=True, exclude={"rubric"}))[
            :16
        ]

    def strokes_to_draw(self) -> list[dict[str, Any]]:
        return [stroke for part in self.parts if not part.given for stroke in part.strokes]
