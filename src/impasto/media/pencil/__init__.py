"""Coloured pencil: batches of translucent marks on toothed paper."""

from collections.abc import Iterable, Sequence

from impasto.core.action import Action, Call
from impasto.core.canvas import Canvas
from impasto.core.common_actions import Stop, ViewCanvas, ViewTarget, WritePlan
from impasto.core.medium import DrawnStroke, Medium
from impasto.core.task import Task
from impasto.core.views import View
from impasto.core.zoom import Zoom, render_with_zoom
from impasto.imaging import Pixels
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
from impasto.media.pencil.marks import Style
from impasto.media.pencil.options import PencilOptions, pencil_options
from impasto.templates import fill


class Pencil(Medium):
    version = 1
    default_budget = 200
    bytes_per_pixel = 80  # Smudging the whole page peaks at about 70.
    options = PencilOptions
    baseline = f"{__name__}.baseline"

    def actions(self, task: Task) -> Sequence[type[Action]]:
        free = WritePlan, ViewTarget, ViewCanvas, SetColor, SetBrush, SetPressure
        if pencil_options(task).published_tools:
            return [*free, PublishedDraw, Smudge, Erase, ClearCanvas, Stop]
        return [*free, Zoom, Draw, Hatch, Smudge, SmudgePath, Erase, ErasePath, ClearCanvas, Stop]

    def instructions(self, task: Task) -> str:
        return fill(__package__, "instructions.md", options=pencil_options(task), style=Style())

    def canvas(self, task: Task) -> Canvas:
        from impasto.media.pencil.canvas import PencilCanvas

        return PencilCanvas(task)

    def render_view(self, view: View, task: Task, canvas: Canvas) -> Pixels:
        return render_with_zoom(view, task, canvas)

    def examples(self) -> Sequence[Call]:
        marks = [
            {"type": "stroke", "points": [[-20, 10], [60, 70], [110, 20.5]]},
            {"type": "curve", "points": [[5, 60], [40, 30], [80, 90], [140, 40]], "width": 3},
            {"type": "rectangle", "points": [[100, 110], [20, 30]], "color": "gold"},
            {"type": "ellipse", "cx": 64, "cy": 64, "rx": 50, "ry": 30, "pressure": 1},
            {"type": "polygon", "points": [[10, 110], [60, 70], [110, 110]]},
            {"type": "dot", "points": [[64, 64]]},
        ]
        return [
            Call("plan", {"text": "Outlines first."}),
            Call("draw", {"marks": [{"type": "line", "points": [[0, 0], [128, 128]]}]}),
            Call("clear_canvas"),
            Call("set_color", {"color": "navy"}),
            Call("set_brush", {"width": 8}),
            Call("set_pressure", {"pressure": 0.8}),
            Call("draw", {"marks": marks}),
            Call("smudge", {"x1": 90, "y1": 140, "x2": 10, "y2": 50}),
            Call("erase", {"x1": -10, "y1": -10, "x2": 40, "y2": 40}),
            Call("hatch", {"areas": [{"points": [[-9, 9], [120, 40], [50, 99]]}], "angle": 20}),
            Call("draw", {"marks": marks[:2], "color": "black", "soft": True}),
            Call("smudge_path", {"paths": [[[20, 20], [100, 90]]], "width": 30}),
            Call("erase_path", {"paths": [[[10, 90], [140, 20]], [[64, 20]]], "strength": 0.8}),
            Call("zoom", {"picture": "canvas", "x1": 20, "y1": 20, "x2": 80, "y2": 60}),
        ]

    def oracle(self, task: Task, *, noisy: bool = False) -> Iterable[Call]:
        from impasto.media.pencil.oracle import oracle_calls

        return oracle_calls(task, noisy=noisy)

    def strokes(
        self, task: Task, calls: Iterable[tuple[int, Call]], limit: int
    ) -> list[DrawnStroke]:
        from impasto.media.pencil.drawn import drawn_strokes

        return drawn_strokes(task, calls, limit)


MEDIUM = Pencil()
