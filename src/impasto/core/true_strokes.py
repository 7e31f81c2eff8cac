"""The answer key's strokes as the oracle draws them: exactly, or with an unsteady hand."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain
from random import Random
from typing import Any

from impasto.core.action import Call
from impasto.core.task import Task
from impasto.errors import InputError

LANDING_ERROR, TRAVEL_ERROR = 0.003, 0.002
"""The noisy hand's error on each axis, as shares of the page: for a stroke, and a page crossed."""


def true_strokes(task: Task, *, noisy: bool) -> Iterator[Call]:
    if not (strokes := task.key.strokes_to_draw()):
        raise InputError(
            f"The oracle cannot draw {task.id!r}, which has no true strokes; "
            "try a suite such as figures."
        )
    calls = (Call(**stroke) for stroke in strokes)
    return map(NoisyHand(task).redraw, calls) if noisy else calls


class NoisyHand:
    """It never looks back at the page, so its error adds up from stroke to stroke."""

    def __init__(self, task: Task) -> None:
        self._random = Random(task.id)
        self._side = min(task.size)
        self._at = [side / 2 for side in task.size]
        self._error = [0.0, 0.0]

    def follow(self, points: Iterable[list[float]]) -> list[list[float]]:
        self._slip(LANDING_ERROR * self._side)
        return [self._reach(point) for point in points]

    def redraw(self, call: Call) -> Call:
        args: dict[str, Any] = dict(call.args)
        if "points" in args:
            args["points"] = self.follow(args["points"])
        else:
            pairs = (("x1", "y1"), ("cx1", "cy1"), ("cx2", "cy2"), ("x2", "y2"), ("cx", "cy"))
            names = [(x, y) for x, y in pairs if x in args]
            points = self.follow([args[x], args[y]] for x, y in names)
            args |= zip(chain(*names), chain(*points), strict=True)
        return Call(call.tool, args)

    def _reach(self, point: list[float]) -> list[float]:
        self._slip(TRAVEL_ERROR * math.sqrt(math.dist(self._at, point) * self._side))
        self._at = point
        return [round(aim + error, 1) for aim, error in zip(point, self._error, strict=True)]

    def _slip(self, spread: float) -> None:
        self._error = [error + self._random.gauss(0, spread) for error in self._error]
