"""Ink: opaque, anti-aliased pen strokes, one to an action."""

from collections.abc import Iterable, Sequence

from impasto.core.action import Action, Call
from impasto.core.canvas import Canvas
from impasto.core.common_actions import Reset, Stop, Undo, UpdateNotes, ViewCanvas, ViewTarget
from impasto.core.medium import DrawnStroke, Medium
from impasto.core.task import Task
from impasto.core.views import View
from impasto.core.zoom import Zoom, render_with_zoom
from impasto.imaging import Pixels
from impasto.media.ink.options import InkOptions, ink_options
from impasto.media.ink.stroke_list import DrawStrokes
from impasto.media.ink.strokes import PUBLISHED_STROKES, STROKES
from impasto.templates import fill


class Ink(Medium):
    version = 1
    default_budget = 200
    bytes_per_pixel = 40
    default_policy = "stateless"
    options = InkOptions
    baseline = f"{__name__}.baseline"

    def actions(self, task: Task) -> Sequence[type[Action]]:
        options = ink_options(task)
        notes = [UpdateNotes] if options.notes else []
        reset = [Reset] if options.reset else []
        common: list[type[Action]] = [*notes, Undo, *reset, ViewTarget, ViewCanvas]
        if options.published_tools:
            return [*PUBLISHED_STROKES, *common, Stop]
        return [*STROKES.values(), DrawStrokes, *common, Zoom, Stop]

    def instructions(self, task: Task) -> str:
        return fill(__package__, "instructions.md", options=ink_options(task))

    def canvas(self, task: Task) -> Canvas:
        from impasto.media.ink.canvas import InkCanvas

        return InkCanvas(task)

    def render_view(self, view: View, task: Task, canvas: Canvas) -> Pixels:
        return render_with_zoom(view, task, canvas)

    def examples(self) -> Sequence[Call]:
        curve = {"x1": 8, "y1": 99, "cx1": 40, "cy1": 0, "cx2": 90, "cy2": 0, "x2": 120, "y2": 99}
        arc = {"cx": 64, "cy": 64, "radius": 40, "start_angle": -30, "end_angle": 200}
        return [
            Call("draw_line", {"x1": -20, "y1": 10, "x2": 100, "y2": 60.5, "color": "navy"}),
            Call("draw_polyline", {"points": [[10, 110], [60, 70], [110, 110]], "width": 6}),
            Call("draw_curve", curve),
            Call("undo"),
            Call("update_notes", {"notes": "The roof is done."}),
            Call("draw_spline", {"points": [[5, 60], [40, 30], [80, 90], [140, 40]]}),
            Call("draw_arc", arc),
            Call("undo"),
            Call("draw_circle", {"cx": 30, "cy": 30, "radius": 20}),
            Call("draw_ellipse", {"cx": 90, "cy": 90, "rx": 50, "ry": 12, "rotation": 25}),
            Call("draw_strokes", {"strokes": [{"type": "curve"} | curve, {"type": "arc"} | arc]}),
            Call("zoom", {"picture": "canvas", "x1": 20, "y1": 20, "x2": 80, "y2": 60}),
        ]

    def oracle(self, task: Task, *, noisy: bool = False) -> Iterable[Call]:
        from impasto.media.ink.oracle import oracle_calls

        return oracle_calls(task, noisy=noisy)

    def strokes(
        self, task: Task, calls: Iterable[tuple[int, Call]], limit: int
    ) -> list[DrawnStroke]:
        from impasto.media.ink.drawn import drawn_strokes

        return drawn_strokes(task, calls, limit)


MEDIUM = Ink()
