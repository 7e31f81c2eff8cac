"""What the votes add up to: a Bradley-Terry ranking, and each metric's agreement with it."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from impasto.judge.agreement import RaterAgreement, agreement
from impasto.report.boards import Board
from impasto.report.scores import Score
from impasto.report.statistics import MIN_TASKS, Estimate, percentiles, rate, task_means
from impasto.report.votes import Vote

RATING = Score("rating", "Rating", 0)
AGREEMENT = Score("agreement", "RaterAgreement, %", 0, factor=100)
_POINTS = 400 / math.log(10)
"""As in Elo ratings, a lead of 400 means odds of ten to one."""
_RESAMPLES = 400
_LEFT_SHARE = {"left": 1.0, "tie": 0.5, "right": 0.0}


class VotedPair(NamedTuple):
    task: str
    left: str
    right: str
    share: float
    """Of the win that goes to the left: 1, a half or 0."""


@dataclass(frozen=True)
class Preferences:
    board: Board
    votes: Counter[str]
    """By agent."""
    rankings: list[dict[str, Estimate]]
    """One for each group of agents that votes connect."""
    agreement: list[tuple[str, Estimate, int]]
    """A metric, how often it chose as the voters did, and in how many votes."""
    tasks: int

    rating, share = RATING, AGREEMENT


def preferences_of(board: Board, votes: Sequence[Vote]) -> Preferences | None:
    drawn = {e.row.id: (agent, e.row) for agent, own in board.agents.items() for e in own}
    votes = [vote for vote in votes if vote.left in drawn and vote.right in drawn]
    if not votes:
        return None
    matches = tuple(
        VotedPair(v.task, drawn[v.left][0], drawn[v.right][0], _LEFT_SHARE[v.choice]) for v in votes
    )
    metrics = []
    for name in board.listed:
        label, higher_is_better = board.scores[name].label, board.scores[name].higher_is_better
        agreed = []
        for vote in votes:
            left, right = (drawn[side][1].scores.get(name) for side in (vote.left, vote.right))
            if vote.choice != "tie" and left is not None and right is not None:
                prefers_left = (left > right) == higher_is_better
                agreed.append(
                    (
                        vote.task,
                        0.5 if left == right else float(prefers_left == (vote.choice == "left")),
                    )
                )
        if share := rate(task_means(agreed)):
            metrics.append((label, share, len(agreed)))
    return Preferences(
        board,
        Counter(agent for match in matches for agent in (match.left, match.right)),
        bradley_terry(matches),
        sorted(metrics, key=lambda each: -each[1].mean),
        len({match.task for match in matches}),
    )


def agreement_of_voters(votes: Sequence[Vote]) -> RaterAgreement:
    """Among those who gave a name. Of one voter's votes on a pair, the last counts."""
    choices: dict[str, dict[tuple[str, ...], float]] = {}
    for vote in sorted((vote for vote in votes if vote.voter), key=lambda v: v.at.timestamp()):
        share, pair = _LEFT_SHARE[vote.choice], tuple(sorted((vote.left, vote.right)))
        choices.setdefault(vote.voter, {})[pair] = share if pair[0] == vote.left else 1 - share
    return agreement(choices)


@lru_cache(maxsize=64)
def bradley_terry(matches: tuple[VotedPair, ...]) -> list[dict[str, Estimate]]:
    """Ratings about a mean of zero, best first, for each group of agents that have met."""
    groups: list[set[str]] = []
    for match in matches:
        pair = {match.left, match.right}
        joined = pair.union(*(group for group in groups if group & pair))
        groups = [*(group for group in groups if not group & pair), joined]
    return [
        _ratings(sorted(group), [m for m in matches if m.left in group])
        for group in groups
        if len(group) > 1
    ]


def _ratings(agents: list[str], matches: list[VotedPair]) -> dict[str, Estimate]:
    """A Bayesian bootstrap: each resample weights the tasks, and one imagined tie for each pair.

    The tie keeps an unbeaten agent's rating finite, and its interval wide. With few tasks, single
    votes are weighted instead, and the intervals speak only of those tasks.
    """
    tasks, unit_of = np.unique([match.task for match in matches], return_inverse=True)
    if len(tasks) < MIN_TASKS:
        unit_of = np.arange(len(matches))
    units = int(unit_of.max()) + 1
    left, right = np.array([(agents.index(m.left), agents.index(m.right)) for m in matches]).T
    shares = np.array([match.share for match in matches])
    met = np.zeros((len(agents), len(agents)))
    met[left, right] = met[right, left] = 1

    def fit(weights: NDArray[np.float64], imagined: NDArray[np.float64]) -> NDArray[np.float64]:
        import choix

        wins = met * imagined
        np.add.at(wins, (left, right), weights * shares)
        np.add.at(wins, (right, left), weights * (1 - shares))
        strengths: NDArray[np.float64] = choix.ilsr_pairwise_dense(wins, max_iter=5000, tol=1e-3)
        return _POINTS * strengths

    chance = np.random.default_rng(0)
    ratings = fit(np.ones(len(matches)), np.full(met.shape, 0.5))
    resampled = np.array(
        [
            fit(chance.exponential(size=units)[unit_of], 0.01 + chance.gamma(0.5, size=met.shape))
            for _ in range(_RESAMPLES if units >= MIN_TASKS else 0)
        ]
    )
    return {
        agents[i]: Estimate(
            float(ratings[i]),
            len(tasks),
            percentiles(resampled[:, i], units) if resampled.size else None,
        )
        for i in np.argsort(-ratings)
    }
