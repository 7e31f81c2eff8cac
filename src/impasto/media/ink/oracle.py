"""The answer key's strokes, which are ink calls already."""

from collections.abc import Iterator

from impasto.core.action import Call
from impasto.core.task import Task
from impasto.core.true_strokes import true_strokes
from impasto.errors import InputError
from impasto.media.ink.options import ink_options


def oracle_calls(task: Task, *, noisy: bool) -> Iterator[Call]:
    options = ink_options(task)
    limits = {
        "draw_polyline": options.max_polyline_points,
        "draw_spline": options.max_spline_points,
    }
    for stroke in task.key.strokes_to_draw():
        if len(stroke["args"].get("points", ())) > limits.get(stroke["tool"], 0):
            raise InputError(f"The oracle needs more points in a stroke than {task.id!r} allows.")
    return true_strokes(task, noisy=noisy)
