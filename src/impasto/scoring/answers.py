"""The answer to a question, against the right one. No answer scores 0.

details.json holds `expected` and `given` (null without an answer), each with a `count` and
`locations`; `pairs`, the indices [given, expected] of the locations that match; and the
`tolerance` in pixels.
"""

from pathlib import Path
from types import MappingProxyType

import numpy as np

from impasto.core.answer_key import Answer
from impasto.core.episode import Episode
from impasto.core.grade import Scale
from impasto.core.metric import Grader, Measurement, Metric

TOLERANCE = 0.03
"""As a share of the picture's shorter side."""


class AnswerScores(Metric):
    name = "answers"
    automatic = True
    scales = MappingProxyType(
        {
            "count_correct": Scale(label="Count correct"),
            "count_error": Scale(label="Count off by", high=None, higher_is_better=False),
            "location_f": Scale(label="Location F"),
        }
    )

    def applies(self, episode: Episode, grader: Grader) -> bool:
        return episode.task.is_question

    def measure(self, episode: Episode, grader: Grader, folder: Path) -> Measurement:
        expected, tolerance = (
            Answer.parse(episode.task.key.answer),
            TOLERANCE * min(episode.task.size),
        )
        steps = (step for step in episode.steps() if step.tool == Answer.tool and not step.refused)
        given = next((Answer.parse(step.args) for step in steps), None)
        pairs = _pairs(given, expected, tolerance) if given else []
        named = len(expected.locations) + (len(given.locations) if given else 0)
        scores = {
            "count_correct": float(given is not None and given.count == expected.count),
            "count_error": min(abs(given.count - expected.count), 10**6) if given else None,
            "location_f": 2 * len(pairs) / named if expected.locations else None,
        }
        details = {
            "expected": dict(expected),
            "given": dict(given) if given else None,
            "pairs": pairs,
            "tolerance": tolerance,
        }
        return Measurement(scores, details)


def _pairs(given: Answer, expected: Answer, tolerance: float) -> list[list[int]]:
    """As many one-to-one matches as there can be, and of those the closest."""
    from scipy.optimize import linear_sum_assignment

    said, true = (np.reshape(answer.locations, (-1, 2)) for answer in (given, expected))
    distances = np.linalg.norm(said[:, None] - true, axis=2)
    close = distances <= tolerance
    chosen = linear_sum_assignment(np.where(close, distances, tolerance * (1 + len(true))))
    return [[int(i), int(j)] for i, j in zip(*chosen, strict=True) if close[i, j]]


METRIC = AnswerScores()
