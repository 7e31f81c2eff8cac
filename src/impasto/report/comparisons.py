"""Paired comparisons of agents, corrected for their number."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from impasto.report import statistics
from impasto.report.statistics import CONFIDENCE, MIN_TASKS, MOST_TASKS, Estimate
from impasto.text import counted


@dataclass
class Comparison:
    first: str
    second: str
    leads: dict[str, float]
    """By task, how much better the first scored."""
    p: float | None = None
    """After Holm's correction. None with too few tasks."""
    pairs: int = 1
    """How many comparisons it was corrected for."""

    @cached_property
    def lead(self) -> Estimate | None:
        return statistics.estimate(self.leads)

    @property
    def winner(self) -> str | None:
        if self.p is None or self.p >= 1 - CONFIDENCE:
            return None
        return self.first if sum(self.leads.values()) > 0 else self.second

    @property
    def is_tied(self) -> bool:
        return self.p is not None and self.winner is None

    @cached_property
    def more_tasks(self) -> int | None:
        """How many more would probably separate a tied pair, if their difference is real."""
        leads = list(self.leads.values())
        needed = statistics.tasks_needed(leads, self.pairs) if self.is_tied else None
        return needed and needed - len(leads)

    @property
    def verdict(self) -> str:
        if not self.leads:
            return "no shared task"
        if self.p is None:
            return "too few tasks to tell"
        return f"{self.winner} is ahead" if self.winner else "cannot be told apart"

    @property
    def advice(self) -> str:
        if not self.is_tied:
            return ""
        if self.more_tasks is None:
            return f"A difference this small would take over {MOST_TASKS:,} tasks to show."
        more = counted(self.more_tasks, "more task")
        return f"If the difference is real, about {more} would show it."

    @property
    def sentence(self) -> str:
        return f"{self.first} and {self.second}: {self.verdict}. {self.advice}".strip()


def compare(
    pairs: Sequence[tuple[str, str]], means: Mapping[str, Mapping[str, float]], sign: int
) -> list[Comparison]:
    """One family of comparisons. `sign` is -1 if a lower score is better."""
    family = [
        Comparison(a, b, {t: sign * (means[a][t] - means[b][t]) for t in means[a] if t in means[b]})
        for a, b in pairs
    ]
    tested = [each for each in family if len(each.leads) >= MIN_TASKS]
    p_values = [statistics.p_value(list(each.leads.values())) for each in tested]
    for each, p in zip(tested, statistics.holm(p_values), strict=True):
        each.p, each.pairs = p, len(tested)
    return family
