"""Means, differences and correlations, with intervals bootstrapped over tasks."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean, stdev
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr, ndtr, ndtri, stdtr, stdtrit

CONFIDENCE = 0.95
RESAMPLES = 2000
MIN_TASKS = 6
"""With five, an agent would win on every task by luck more than one time in twenty."""
POWER = 0.8
MOST_TASKS = 10_000

Key = TypeVar("Key", bound=Hashable)
Item = TypeVar("Item")


@dataclass(frozen=True)
class Estimate:
    mean: float
    tasks: int
    interval: tuple[float, float] | None = None

    @property
    def sign(self) -> int:
        """1 or -1 if the interval lies wholly on one side of zero, and otherwise 0."""
        return 0 if self.interval is None else (self.interval[0] > 0) - (self.interval[1] < 0)


def grouped(pairs: Iterable[tuple[Key, Item]]) -> dict[Key, list[Item]]:
    groups = defaultdict(list)
    for key, item in pairs:
        groups[key].append(item)
    return dict(groups)


def task_means(values: Iterable[tuple[str, float | None]]) -> dict[str, float]:
    """Repeats of a task are averaged first, since they are not fresh evidence about tasks."""
    known = grouped((task, value) for task, value in values if value is not None)
    return {task: fmean(repeats) for task, repeats in sorted(known.items())}


def estimate(by_task: Mapping[str, float]) -> Estimate | None:
    if not by_task:
        return None
    values = np.array(list(by_task.values()))
    count = len(values)
    interval = percentiles(_draws(count) @ values / count, count) if count >= MIN_TASKS else None
    return Estimate(float(values.mean()), count, interval)


def rate(by_task: Mapping[str, float]) -> Estimate | None:
    """With Wilson's interval, since a bootstrap would be sure that the unseen never happens."""
    if (count := len(by_task)) < MIN_TASKS:
        return estimate(by_task)
    share, squared = fmean(by_task.values()), ndtri((1 + CONFIDENCE) / 2) ** 2 / count
    reach = math.sqrt(squared * share * (1 - share) + squared**2 / 4)
    low, high = ((share + squared / 2 + side) / (1 + squared) for side in (-reach, reach))
    return Estimate(share, count, (float(low), float(high)))


def paired(first: Mapping[str, float], second: Mapping[str, float]) -> Estimate | None:
    """How far the first is ahead, on the tasks that both have."""
    return estimate({task: first[task] - second[task] for task in first if task in second})


def p_value(differences: Sequence[float]) -> float:
    """Two-sided: the paired t-test, or McNemar's exact test if every score is 0 or 1."""
    if set(differences) <= {-1, 0, 1}:
        wins, losses = differences.count(1), differences.count(-1)
        return min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5)))
    error = stdev(differences) / math.sqrt(len(differences))
    return 2 * float(stdtr(len(differences) - 1, -abs(fmean(differences)) / error)) if error else 0


def holm(p_values: Sequence[float]) -> list[float]:
    """Each p-value, corrected for their number by Holm's method."""
    corrected, highest = list(p_values), 0.0
    for place, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min(1.0, (len(p_values) - place) * p_values[index]))
        corrected[index] = highest
    return corrected


def tasks_needed(differences: Sequence[float], pairs: int) -> int | None:
    """How many tasks in all would show this difference with `POWER`, among so many pairs.

    None if it is more than `MOST_TASKS`.
    """
    counts, tail = np.arange(len(differences) + 1, MOST_TASKS + 1), (1 - CONFIDENCE) / 2 / pairs
    reach = (stdtrit(counts - 1, 1 - tail) + stdtrit(counts - 1, POWER)) * stdev(differences)
    enough = abs(fmean(differences)) * np.sqrt(counts) > reach
    if set(differences) <= {-1, 0, 1}:
        enough &= 0.5 ** (counts * np.mean(np.abs(differences))) < tail
    return int(counts[enough][0]) if enough.any() else None


def rank_correlation(points: Sequence[tuple[str, float, float]]) -> Estimate | None:
    """Spearman's rho of (task, x, y) points. A task's points are resampled together."""
    tasks, task_of = np.unique([task for task, _, _ in points], return_inverse=True)
    if len(tasks) < MIN_TASKS:
        return None
    columns = np.array([point[1:] for point in points]).T
    levels = [np.unique(column, return_inverse=True)[1] for column in columns]
    rho = _weighted_rho(levels, np.ones(len(points)))
    if rho is None:
        return None
    again = (_weighted_rho(levels, draw[task_of]) for draw in _draws(len(tasks))[: RESAMPLES // 2])
    return Estimate(rho, len(tasks), percentiles([r for r in again if r is not None], len(tasks)))


def percentiles(
    resampled: Sequence[float] | NDArray[np.float64], units: int
) -> tuple[float, float]:
    """The expanded percentile interval, which makes up for a small sample's narrow bootstrap."""
    tail = ndtr(math.sqrt(units / (units - 1)) * stdtrit(units - 1, (1 - CONFIDENCE) / 2))
    low, high = np.quantile(resampled, [tail, 1 - tail])
    return float(low), float(high)


@lru_cache(maxsize=8)
def _draws(count: int) -> NDArray[np.float64]:
    """How often each task is drawn in each resample. Seeded, so that a rebuild agrees."""
    chance = np.random.default_rng(count)
    return chance.multinomial(count, np.full(count, 1 / count), RESAMPLES).astype(np.float64)


def _weighted_rho(levels: list[NDArray[np.intp]], weights: NDArray[np.float64]) -> float | None:
    centred = []
    for level in levels:
        tied = np.bincount(level, weights)
        centred.append((np.cumsum(tied) - tied / 2)[level] - weights.sum() / 2)
    x, y = centred
    spread = math.sqrt((weights @ x**2) * (weights @ y**2))
    return float(weights @ (x * y) / spread) if spread else None
