"""The strokes that a series of calls leaves."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from impasto.core.action import Call
from impasto.core.medium import DrawnStroke
from impasto.core.task import Task
from impasto.media.pencil.actions import ClearCanvas, Draw, Erase, ErasePath, Hatch, SetBrush
from impasto.media.pencil.band import band
from impasto.media.pencil.batch import Batch
from impasto.media.pencil.hatch import hatched_areas
from impasto.media.pencil.kernel import Floats
from impasto.media.pencil.marks import Style
from impasto.media.pencil.options import pencil_options

_MOST_SAMPLES = 2_000


def drawn_strokes(task: Task, calls: Iterable[tuple[int, Call]], limit: int) -> list[DrawnStroke]:
    strokes: list[DrawnStroke] = []
    options, style = pencil_options(task), Style()
    for step, (tool, args) in calls:
        if len(strokes) >= limit:
            break
        if tool == SetBrush.tool:
            style = style.changed_by(SetBrush.parse(args), options.max_width)
        elif tool == Draw.tool:
            batch = Batch(Draw.parse(args).marks, style, options, task.size)
            strokes += [DrawnStroke(path, step) for path in batch.marks.paths()]
        elif tool == Hatch.tool:
            hatch = Hatch.parse(args)
            own = style.changed_by(hatch, options.max_width)
            areas = hatched_areas(hatch, own, options, task.size)
            strokes += [DrawnStroke(line, step) for area in areas for line in area.lines]
        elif tool in (Erase.tool, ErasePath.tool):
            action = Erase.parse(args) if tool == Erase.tool else ErasePath.parse(args)
            erased = _erased(action, task)
            for stroke in strokes:
                stroke.kept = stroke.kept and _share_in(erased, stroke.points) <= 0.5
        elif tool == ClearCanvas.tool:
            for stroke in strokes:
                stroke.kept = False
    return strokes[:limit]


def _erased(action: Erase | ErasePath, task: Task) -> NDArray[np.bool_]:
    """The pixels that lose most of their pigment."""
    erased = np.zeros(task.size[::-1], bool)
    if isinstance(action, Erase):
        action.box(task.size).crop(erased)[:] = True
    elif covered := band(action, pencil_options(task), task.size):
        box, bearing = covered
        box.crop(erased)[:] = action.strength * bearing > 0.5
    return erased


def _share_in(erased: NDArray[np.bool_], path: Floats) -> float:
    """Of the part of a path that is on the page."""
    travelled = np.concatenate([[0], np.hypot(*np.diff(path, axis=0).T).cumsum()])
    stops = np.linspace(0, travelled[-1], min(2 + int(travelled[-1]), _MOST_SAMPLES))
    x, y = (np.interp(stops, travelled, axis) for axis in path.T)
    on_page = (x >= 0) & (x < erased.shape[1]) & (y >= 0) & (y < erased.shape[0])
    return float(
        erased[y[on_page].astype(int), x[on_page].astype(int)].sum() / max(on_page.sum(), 1)
    )
