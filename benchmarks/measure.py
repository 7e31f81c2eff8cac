import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Comparison:
    """`ours` may be at most `goal` times `theirs`."""

    work: str
    beside: str
    ours: float
    theirs: float
    goal: float
    unit: str = "s"

    @property
    def ratio(self) -> float:
        return self.ours / self.theirs

    @property
    def is_missed(self) -> bool:
        return bool(self.ratio > self.goal)  # A ratio may be a NumPy number.


def side_by_side(
    ours: Callable[[], object],
    theirs: Callable[[], object],
    *,
    rounds: int = 9,
    clock: Callable[[], float] = time.process_time,
) -> tuple[float, float]:
    """The best time of each, after a warm-up. They take turns, so that both meet the same load."""
    times: tuple[list[float], list[float]] = ([], [])
    for _ in range(rounds + 1):
        for work, taken in zip((ours, theirs), times, strict=True):
            began = clock()
            work()
            taken.append(clock() - began)
    return min(times[0][1:]), min(times[1][1:])
