"""The pencil canvas: a layer of pigment, and the pencil in hand."""

import math

import numpy as np

from impasto.core.action import Action, RefusalError
from impasto.core.canvas import Canvas, Outcome
from impasto.core.task import Task
from impasto.imaging import Pixels
from impasto.imaging.picture import white_page
from impasto.media.pencil.actions import (
    ClearCanvas,
    Draw,
    Erase,
    SetBrush,
    SetColor,
    SetPressure,
    Smudge,
)
from impasto.media.pencil.batch import Batch
from impasto.media.pencil.kernel import lay_marks
from impasto.media.pencil.marks import Style
from impasto.media.pencil.options import pencil_options
from impasto.media.pencil.paper import tooth
from impasto.media.pencil.pigment import layer_of, show
from impasto.media.pencil.stump import smudge


class PencilCanvas(Canvas):
    def __init__(self, task: Task) -> None:
        self._task = task
        self._options = pencil_options(task)
        self._style = Style()
        self._clear()

    def pixels(self) -> Pixels:
        if self._stale[2]:
            show(self._layer, self._pixels, *self._stale)
            self._stale[:] = *self._task.size, 0, 0
        return self._pixels

    def state(self) -> str:
        return str(self._style)

    def apply(self, action: Action) -> Outcome:
        match action:
            case SetColor() | SetBrush() | SetPressure():
                self._style = self._restyled(action)
                return Outcome(self.state())
            case Draw():
                return self._draw(action)
            case Smudge() | Erase():
                return self._rework(action)
        assert isinstance(action, ClearCanvas)
        self._clear()
        return Outcome("The canvas is as it started.", changed=True)

    def _clear(self) -> None:
        start, (width, height) = self._task.start, self._task.size
        self._pixels = start.pixels.copy() if start else white_page(self._task.size)
        self._layer = layer_of(self._pixels) if start else np.zeros((height, width, 4), np.float32)
        self._stale = np.array([width, height, 0, 0])
        self._marks_drawn = 0

    def _restyled(self, action: Action) -> Style:
        given = {name: getattr(action, name, None) for name in Style._fields}
        style = self._style._replace(**{k: v for k, v in given.items() if v is not None})
        if style.width > self._options.max_width:
            raise RefusalError(f"`width` may be at most {self._options.max_width:g}.")
        return style

    def _draw(self, action: Draw) -> Outcome:
        batch = Batch(action.marks, self._restyled(action), self._options, self._task.size)
        marks = batch.points, batch.steps, batch.ends, batch.styles
        landed = np.zeros(len(batch.styles), bool)
        lay_marks(self._layer, tooth(), self._stale, *marks, landed, self._marks_drawn)
        self._marks_drawn += int(landed.sum())
        return Outcome(batch.report(landed.tolist()), changed=bool(landed.any()))

    def _rework(self, action: Smudge | Erase) -> Outcome:
        left, right = _span(action.x1, action.x2, self._task.size[0])
        top, bottom = _span(action.y1, action.y2, self._task.size[1])
        if left >= right or top >= bottom:
            return Outcome("The rectangle holds none of the page, so nothing changed.")
        if isinstance(action, Smudge):
            smudge(self._layer, left, top, right, bottom, action.strength)
        else:
            self._layer[top:bottom, left:right] = 0
        show(self._layer, self._pixels, left, top, right, bottom)
        done = "Smudged" if isinstance(action, Smudge) else "Erased"
        return Outcome(f"{done} from ({left}, {top}) to ({right}, {bottom}).", changed=True)


def _span(one: float, other: float, side: int) -> tuple[int, int]:
    return max(math.floor(min(one, other)), 0), min(math.ceil(max(one, other)), side)
