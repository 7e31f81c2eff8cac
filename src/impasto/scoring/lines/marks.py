"""Strokes as evenly spaced points: the true ones, and those in an episode's journal."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from impasto.core.episode import Episode
from impasto.core.events import Step
from impasto.core.task import Task
from impasto.media.ink.strokes import STROKES, Path
from impasto.media.pencil.actions import Draw, Erase
from impasto.media.pencil.batch import Batch
from impasto.media.pencil.marks import Style
from impasto.media.pencil.options import pencil_options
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
    task = episode.task
    if task.medium not in ("ink", "pencil"):
        return None
    marks: list[Mark] = []
    for number, step in enumerate(episode.steps(), 1):
        if len(marks) >= MAX_MARKS:
            break
        if not step.refused:
            for mark in _taken_back(step, [mark for mark in marks if mark.kept]):
                mark.kept = False
            marks += [Mark.along(path, task, number) for path in _paths(step, task)]
    return marks[:MAX_MARKS]


def _paths(step: Step, task: Task) -> Iterator[Path]:
    if step.tool in STROKES:
        yield STROKES[step.tool].parse(step.args).path()
    elif step.tool == Draw.tool and step.changed:
        # Only the paths matter here, and the finest tip keeps dots within the batch's limits.
        batch = Batch(Draw.parse(step.args).marks, Style(width=1), pencil_options(task), task.size)
        yield from np.split(batch.points, batch.ends[1:-1])


def _taken_back(step: Step, standing: list[Mark]) -> list[Mark]:
    if step.tool == Erase.tool:
        erase = Erase.parse(step.args)
        low, high = np.sort([(erase.x1, erase.y1), (erase.x2, erase.y2)], axis=0)
        inside = (((low <= m.points) & (m.points <= high)).all(axis=1).mean() for m in standing)
        return [mark for mark, share in zip(standing, inside, strict=True) if share > 0.5]
    return {"undo": standing[-1:], "reset": standing, "clear_canvas": standing}.get(step.tool, [])
