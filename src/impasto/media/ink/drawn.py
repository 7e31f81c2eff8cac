"""The strokes that a series of calls leaves."""

from collections.abc import Iterable

from impasto.core.action import Call
from impasto.core.medium import DrawnStroke
from impasto.core.task import Task
from impasto.media.ink.stroke_list import DrawStrokes
from impasto.media.ink.strokes import STROKES


def drawn_strokes(task: Task, calls: Iterable[tuple[int, Call]], limit: int) -> list[DrawnStroke]:
    strokes: list[DrawnStroke] = []
    for step, (tool, args) in calls:
        if len(strokes) >= limit:
            break
        if tool in STROKES:
            strokes.append(DrawnStroke(STROKES[tool].parse(args).path(), step))
        elif tool == DrawStrokes.tool:
            strokes += [DrawnStroke(each.path(), step) for each in DrawStrokes.parse(args).strokes]
        elif tool in ("undo", "reset"):
            kept = [stroke for stroke in strokes if stroke.kept]
            for stroke in kept[-1:] if tool == "undo" else kept:
                stroke.kept = False
    return strokes[:limit]
