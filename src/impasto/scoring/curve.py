"""An episode's likeness step by step, found by drawing it again."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from impasto.core.easel import Easel
from impasto.core.episode import Episode
from impasto.core.scorer import Scorer
from impasto.imaging import Pixels

PLATEAU = 0.95
"""The share of the peak at which a drawing has stopped getting much better."""
LEAST_HARM = 0.001
MAX_HARMS = 5


@dataclass(frozen=True)
class Harm:
    step: int
    drop: float
    changes: int
    """How many changes, ending with this step, share the blame. More than 1 only if sampled."""


class Curve:
    """Steps count from 1, and step 0 is the canvas before the first.

    `changes` lists the steps that changed the canvas, and `wanted` those that must be scored. A
    long episode is sampled evenly, then scored more closely around its peak and its worst falls.
    """

    def __init__(
        self,
        episode: Episode,
        scorer: Scorer,
        changes: Sequence[int],
        wanted: Iterable[int],
    ) -> None:
        self._episode, self._likeness = episode, scorer.likeness
        self._order = {step: index for index, step in enumerate([0, *changes])}
        self.points: dict[int, float] = {}
        self.peak_step = 0
        self.best: Pixels
        self._score({0, *wanted, *_spread(changes, scorer.curve_samples)})
        spans = self._telling_spans()
        between = [step for step in changes if any(a < step < b for a, b in spans)]
        self._score(set(_spread(between, scorer.curve_samples)))

    @property
    def peak(self) -> float:
        return self.points[self.peak_step]

    @property
    def final(self) -> float:
        return self.points[max(self.points)]

    @property
    def plateau_step(self) -> int:
        return min(step for step, score in self.points.items() if score >= PLATEAU * self.peak)

    def harms(self) -> list[Harm]:
        """The largest falls, worst first."""
        return [
            Harm(after, round(drop, 6), self._order[after] - self._order[before])
            for drop, before, after in self._falls()
        ]

    def _falls(self) -> list[tuple[float, int, int]]:
        falls = [(self.points[a] - self.points[b], a, b) for a, b in pairwise(self.points)]
        return [fall for fall in sorted(falls, reverse=True)[:MAX_HARMS] if fall[0] >= LEAST_HARM]

    def _telling_spans(self) -> list[tuple[int, int]]:
        """Where the peak or a culprit may lie between two samples."""
        falls = [(before, after) for _, before, after in self._falls()]
        if not falls and self.peak_step in (0, max(self.points)):
            return []
        return falls + [span for span in pairwise(self.points) if self.peak_step in span]

    def _score(self, steps: set[int]) -> None:
        if not steps:
            return
        easel = Easel(self._episode.task)
        journal = self._episode.steps()
        for step in range(max(steps) + 1):
            if step:
                easel.redo(next(journal))
            if step in steps:
                score = self.points[step] = self._likeness(easel.drawing)
                if (score, -step) >= (self.peak, -self.peak_step):
                    self.peak_step, self.best = step, easel.pixels().copy()
        self.points = dict(sorted(self.points.items()))


def _spread(steps: Sequence[int], most: int) -> Sequence[int]:
    """At most `most` of the steps, evenly spaced and ending with the last."""
    return steps[:: -max(1, math.ceil(len(steps) / most))]
