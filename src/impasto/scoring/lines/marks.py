"""Strokes as evenly spaced points: the true ones, and those in an episode's journal."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from impasto.core.action import Call
from impasto.core.episode import Episode
from impasto.core.task import Task
from impasto.media.ink.strokes import STROKES, Path
from impasto.scoring.lines import tolerance_of

MAX_MARKS = 1_000
_MAX_POINTS = 2_000


@dataclass(eq=False)
class Mark:
    points: Path
    length: float
    step: int = 0
    kept: bool = True
    """False once it is undone, erased or cleared."""

    @classmethod
    def along(cls, path: Path, task: Task, step: int = 0) -> Self:
        travelled = np.concatenate([[0], np.hypot(*np.diff(path, axis=0).T).cumsum()])
        count = min(2 + int(4 * travelled[-1] / tolerance_of(task)), _MAX_POINTS)
        stops = np.linspace(0, travelled[-1], count)
        points = np.stack([np.interp(stops, travelled, axis) for axis in path.T], axis=1)
        return cls(points, max(float(travelled[-1]), 1.0), step)

    @cached_property
    def centre(self) -> Path:
        return np.asarray(self.points.mean(axis=0))

    @cached_property
    def size(self) -> Path:
        """The logarithms of its length and its spread, which do not change as it moves or turns."""
        spread = np.sqrt(self.points.var(axis=0).sum())
        return np.log([self.length, max(spread, 1.0)])


def true_marks(task: Task) -> list[list[Mark]]:
    """For each part of the answer key."""
    return [
        [Mark.along(STROKES[s["tool"]].parse(s["args"]).path(), task) for s in part.strokes]
        for part in task.key.parts
    ]


def journal_marks(episode: Episode) -> list[Mark] | None:
    """The first `MAX_MARKS`, in order. None for a medium whose actions are not strokes."""
    task, steps = episode.task, enumerate(episode.steps(), 1)
    calls = ((number, Call(step.tool, step.args)) for number, step in steps if not step.refused)
    strokes = episode.medium.strokes(task, calls, MAX_MARKS) if episode.medium else None
    if strokes is None:
        return None
    return [replace(Mark.along(one.points, task, one.step), kept=one.kept) for one in strokes]
