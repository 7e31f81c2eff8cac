"""The ink canvas: the rules of a stroke, and its undo."""

import threading
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial

import numpy as np
from numpy.typing import NDArray

from impasto.core import interruption
from impasto.core.action import Action, RefusalError
from impasto.core.canvas import Canvas, Outcome
from impasto.core.task import Task
from impasto.core.values import Rgb
from impasto.imaging import Pixels
from impasto.imaging.picture import white_page
from impasto.media.ink.kernel import lay_ink, lift_ink
from impasto.media.ink.options import ink_options
from impasto.media.ink.stroke_list import DrawStrokes, refusal_at
from impasto.media.ink.strokes import (
    DEFAULT_COLOUR,
    DEFAULT_WIDTH,
    DrawPolyline,
    DrawSpline,
    Stroke,
)

NEARLY_WHITE = 250


class _Scratch(threading.local):
    """The kernel's working space, which all canvases of a thread share."""

    def __init__(self) -> None:
        self._space = np.zeros(0, np.uint8), np.empty(0, np.uint32)

    def for_area(self, area: int) -> tuple[NDArray[np.uint8], NDArray[np.uint32]]:
        if len(self._space[0]) < area:
            self._space = np.zeros(area, np.uint8), np.empty(area, np.uint32)
        return self._space


_SCRATCH = _Scratch()


def _lift(pixels: Pixels, stroke: Stroke, width: float, former: Pixels) -> None:
    scratch = _SCRATCH.for_area(pixels.size // 3)
    lift_ink(pixels, *scratch, stroke.path(), width, stroke.rounded, former)


class InkCanvas(Canvas):
    def __init__(self, task: Task) -> None:
        self._options = ink_options(task)
        self._pixels = task.start.pixels.copy() if task.start else white_page(task.size)
        self._area = task.size[0] * task.size[1]

    def pixels(self) -> Pixels:
        return self._pixels

    def apply(self, action: Action) -> Outcome:
        if isinstance(action, DrawStrokes):
            return self._draw_all(action.styled())
        assert isinstance(action, Stroke)
        self._check_points(action)
        landed, undo = self._draw(action, *self._style(action))
        text = "Drawn." if landed else "The stroke missed the page, and left no mark."
        return Outcome(text, changed=landed, undo=undo)

    def _draw_all(self, strokes: list[Stroke]) -> Outcome:
        missed, undos = [], []
        with ExitStack() as unfinished:
            for index, stroke in enumerate(strokes):
                interruption.check()
                try:
                    self._check_points(stroke)
                    style = self._style(stroke)
                except RefusalError as refusal:
                    raise refusal_at(index, refusal) from None
                landed, undo = self._draw(stroke, *style)
                undos.append(unfinished.callback(undo))
                missed += [] if landed else [index]
            unfinished.pop_all()
        text = f"Drew {len(strokes)} stroke{'s' * (len(strokes) > 1)}."
        if missed:
            text += f" These missed the page, and left no mark: strokes{missed}."
        return Outcome(text, changed=len(missed) < len(strokes), undo=undos)

    def _draw(self, stroke: Stroke, colour: Rgb, width: float) -> tuple[bool, Callable[[], None]]:
        """Whether it touched the page, and how to take it back."""
        coverage, touched = _SCRATCH.for_area(self._area)
        path, rounded = stroke.path(), stroke.rounded
        former = lay_ink(self._pixels, coverage, touched, path, width, rounded, *colour)
        return len(former) > 0, partial(_lift, self._pixels, stroke, width, former)

    def _check_points(self, stroke: Stroke) -> None:
        if isinstance(stroke, DrawPolyline):
            limit = self._options.max_polyline_points
        elif isinstance(stroke, DrawSpline):
            limit = self._options.max_spline_points
        else:
            return
        if len(stroke.points) > limit:
            raise RefusalError(f"`points` may hold at most {limit} points; split the stroke.")

    def _style(self, stroke: Stroke) -> tuple[Rgb, float]:
        if self._options.fixed_style:
            return DEFAULT_COLOUR, DEFAULT_WIDTH
        colour, width = stroke.color or DEFAULT_COLOUR, stroke.width or DEFAULT_WIDTH
        if width > self._options.max_width:
            raise RefusalError(f"`width` may be at most {self._options.max_width:g}.")
        if self._options.ban_white and min(colour) >= NEARLY_WHITE:
            raise RefusalError("White ink would erase; choose a darker colour, or call `undo`.")
        return colour, width
