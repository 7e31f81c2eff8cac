"""What a metric provides."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from impasto.core.agent_spec import AgentSpec
from impasto.core.canvas import Verdict
from impasto.core.caps import Caps
from impasto.core.episode import Episode
from impasto.core.events import Server
from impasto.core.grade import Scale


@dataclass(frozen=True)
class Grader:
    """What the user chose for a grading."""

    judge: AgentSpec | None = None
    editor: AgentSpec | None = None
    """The model that proposes the editability probe's edits, if any."""
    rubric: Path | None = None
    """A rubric's file, or a folder of them."""
    caps: Caps = field(default_factory=Caps)
    batch_size: int | None = None
    """The most criteria that a judge is asked about in one request."""
    servers: Mapping[str, Server | None] = field(default_factory=dict)
    """What serves each judge and editor, by its name in grades."""


@dataclass(frozen=True)
class Measurement:
    """What `Metric.measure` returns. `scores` has a value for each of the metric's scales."""

    scores: Mapping[str, float | None]
    details: Any = None
    """JSON for reports, kept as details.json."""
    error: str | None = None
    """Why some scores are missing, if grading again might supply them."""
    cost: float | None = 0.0
    verdict: Verdict | None = None
    served: Sequence[str] = ()
    """The names that a judge's or an editor's replies gave for their model."""


class Metric(ABC):
    """Computes scores from a stored episode."""

    name: str
    version: int = 1
    """Raise it whenever the same episode would get other scores."""
    scales: Mapping[str, Scale]
    """How to read each score, by its name."""
    automatic: bool = False
    """Whether every run computes it without `--metric`. A plug-in also needs a short name."""
    always_reported: bool = False
    """Whether every row of results names its scores, as null where it has none."""

    def for_episode(self, episode: Episode) -> "Metric":
        """Override if the version or the scales depend on the episode's medium."""
        return self

    def applies(self, episode: Episode, grader: Grader) -> bool:
        """Whether this episode should get a grade."""
        return True

    def basis(self, episode: Episode, grader: Grader) -> dict[str, str]:
        """Grades with different bases, such as two judges', are kept side by side."""
        return {}

    def estimate(self, episode: Episode, grader: Grader, folder: Path) -> float | None:
        """The dollars that `measure` would still spend, or None if the price is unknown."""
        return 0.0

    def is_complete(self, folder: Path) -> bool:
        """Override if a grade that was stored without an error may still have work left."""
        return True

    @abstractmethod
    def measure(self, episode: Episode, grader: Grader, folder: Path) -> Measurement:
        """Runs in a worker thread. `folder` is the grade's own, for pictures and caches."""
