"""A grade: one metric's scores for one episode, as stored."""

from datetime import UTC, datetime

from pydantic import BaseModel, Field

from impasto.core.canvas import Verdict
from impasto.core.events import Server

RULES = "rules"
"""The metric that checks stored work again when its medium's rules have changed."""


class Scale(BaseModel, frozen=True):
    """How to read one score."""

    label: str
    low: float | None = 0.0
    high: float | None = 1.0
    higher_is_better: bool | None = True
    """None for a figure that describes rather than ranks, such as a count of views."""
    listed: bool | None = None
    """Whether the summary's tables have a column for it. By default they do if it ranks."""

    @property
    def ranks(self) -> bool:
        return self.higher_is_better is not None

    @property
    def is_listed(self) -> bool:
        return self.ranks if self.listed is None else self.listed


class Grade(BaseModel, frozen=True):
    metric: str
    version: int
    basis: dict[str, str] = {}
    """What else the scores rest on, such as `judge` and `rubric`. Unequal bases never pool."""
    scales: dict[str, Scale]
    scores: dict[str, float | None]
    error: str | None = None
    """Why scores are missing. The next grading tries again."""
    cost: float | None = 0.0
    disqualified: bool = False
    """Whether the work broke its medium's rules then, so that it was not measured."""
    verdict: Verdict | None = None
    """Only in a grade of `RULES`."""
    server: Server | None = None
    """Where its judge or editor was, if not at a provider's own address."""
    served: list[str] = []
    """The names that this model's replies gave for it."""
    graded_at: datetime = Field(default_factory=lambda: datetime.now(UTC))

    @property
    def is_paid(self) -> bool:
        return not self.basis.keys().isdisjoint({"judge", "editor"})

    def as_disqualified(self) -> "Grade":
        """Work that breaks the rules scores 0, and has no distances."""
        scores = {
            name: (0.0 if scale.higher_is_better else None)
            if scale.ranks
            else self.scores.get(name)
            for name, scale in self.scales.items()
        }
        return self.model_copy(update={"scores": scores})
