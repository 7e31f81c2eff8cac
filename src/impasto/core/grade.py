"""A grade: one metric's scores for one episode, as stored."""

from datetime import UTC, datetime

from pydantic import BaseModel, Field


class Scale(BaseModel, frozen=True):
    """How to read one score."""

    label: str
    low: float | None = 0.0
    high: float | None = 1.0
    higher_is_better: bool | None = True
    """None for a figure that describes rather than ranks, such as a count of views."""
    listed: bool | None = None
    """Whether the summary's tables have a column for it. By default they do if it ranks."""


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
    graded_at: datetime = Field(default_factory=lambda: datetime.now(UTC))
