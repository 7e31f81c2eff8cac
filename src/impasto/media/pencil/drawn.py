"""The strokes that a series of calls leaves."""

from collections.abc import Iterable

import numpy as np

from impasto.core.action import Call
from impasto.core.medium import DrawnStroke
from impasto.core.task import Task
from impasto.media.pencil.actions import ClearCanvas, Draw, Erase
from impasto.media.pencil.batch import Batch
from impasto.media.pencil.marks import Style
from impasto.media.pencil.options import pencil_options


def drawn_strokes(task: Task, calls: Iterable[tuple[int, Call]], limit: int) -> list[DrawnStroke]:
    strokes: list[DrawnStroke] = []
    for step, (tool, args) in calls:
        if len(strokes) >= limit:
            break
        if tool == Draw.tool and (marks := Draw.parse(args).marks):
            # Only the paths matter here, and the finest tip keeps dots within the batch's limits.
            batch = Batch(marks, Style(width=1), pencil_options(task), task.size)
            paths = np.split(batch.points, batch.ends[1:-1])
            strokes += [DrawnStroke(path, step) for path in paths if len(path)]
        elif tool == Erase.tool:
            erase = Erase.parse(args)
            low, high = np.sort([(erase.x1, erase.y1), (erase.x2, erase.y2)], axis=0)
            for stroke in strokes:
                points = np.linspace(stroke.points[:-1], stroke.points[1:], 9).reshape(-1, 2)
                points = points if len(points) else stroke.points
                stroke.kept &= bool(((low <= points) & (points <= high)).all(axis=1).mean() <= 0.5)
        elif tool == ClearCanvas.tool:
            for stroke in strokes:
                stroke.kept = False
    return strokes[:limit]
