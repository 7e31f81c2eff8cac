"""The pencil canvas: a layer of pigment, and the pencil in hand."""

import numpy as np

from impasto.core.action import Action
from impasto.core.canvas import Canvas, Outcome
from impasto.core.task import Task
from impasto.imaging import Pixels
from impasto.imaging.picture import white_page
from impasto.media.pencil.actions import (
    ClearCanvas,
    Draw,
    Erase,
    ErasePath,
    Hatch,
    PublishedDraw,
    SetBrush,
    SetColor,
    SetPressure,
    Smudge,
    SmudgePath,
)
from impasto.media.pencil.band import band
from impasto.media.pencil.batch import Batch, counted
from impasto.media.pencil.hatch import hatched_areas
from impasto.media.pencil.kernel import Stencil, lay_marks
from impasto.media.pencil.marks import Style
from impasto.media.pencil.options import pencil_options
from impasto.media.pencil.paper import tooth
from impasto.media.pencil.pigment import layer_of, show
from impasto.media.pencil.polylines import Polylines
from impasto.media.pencil.stump import rectangle_bearing, smudge

_NO_STENCIL = np.zeros((0, 0), np.bool_)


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
            case PublishedDraw():
                return self._draw(action)
            case Hatch():
                return self._hatch(action)
            case Smudge() | Erase():
                return self._rework_rectangle(action)
            case SmudgePath() | ErasePath():
                return self._rework_paths(action)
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
        return self._style.changed_by(action, self._options.max_width)

    def _draw(self, action: PublishedDraw) -> Outcome:
        batch = Batch(action.marks, self._restyled(action), self._options, self._task.size)
        landed = self._lay(batch.marks, _NO_STENCIL, soft=isinstance(action, Draw) and action.soft)
        return Outcome(batch.report(landed), changed=any(landed))

    def _hatch(self, action: Hatch) -> Outcome:
        size = self._task.size
        areas = hatched_areas(action, self._restyled(action), self._options, size)
        lines = [
            sum(self._lay(area.marks(), area.stencil(size), soft=action.soft)) for area in areas
        ]
        missed = [index for index, count in enumerate(lines) if not count]
        hatched = counted(len(areas) - len(missed), "area")
        text = f"Hatched {hatched} with {counted(sum(lines), 'line')}."
        if missed:
            text += f" Off the page, empty or without pressure: areas{missed}."
        return Outcome(text, changed=any(lines))

    def _lay(self, marks: Polylines, stencil: Stencil, *, soft: bool) -> list[bool]:
        """Which of the marks touched the paper."""
        landed = np.zeros(len(marks.styles), bool)
        lay_marks(
            self._layer, tooth(), stencil, self._stale, *marks, soft, landed, self._marks_drawn
        )
        self._marks_drawn += int(landed.sum())
        touched: list[bool] = landed.tolist()
        return touched

    def _rework_rectangle(self, action: Smudge | Erase) -> Outcome:
        left, top, right, bottom = box = action.box(self._task.size)
        if left >= right or top >= bottom:
            return Outcome("The rectangle holds none of the page, so nothing changed.")
        if isinstance(action, Smudge):
            smudge(box.crop(self._layer), rectangle_bearing(box, self._task.size), action.strength)
        else:
            box.crop(self._layer)[:] = 0
        show(self._layer, self._pixels, *box)
        done = "Smudged" if isinstance(action, Smudge) else "Erased"
        return Outcome(f"{done} from ({left}, {top}) to ({right}, {bottom}).", changed=True)

    def _rework_paths(self, action: SmudgePath | ErasePath) -> Outcome:
        if not (covered := band(action, self._options, self._task.size)):
            return Outcome("The paths miss the page, so nothing changed.")
        box, bearing = covered
        region = box.crop(self._layer)
        if isinstance(action, SmudgePath):
            smudge(region, bearing, action.strength)
        else:
            region *= (1 - action.strength * bearing)[..., None]
        show(self._layer, self._pixels, *box)
        done = "Smudged" if isinstance(action, SmudgePath) else "Erased"
        return Outcome(f"{done} along {counted(len(action.paths), 'path')}.", changed=True)
