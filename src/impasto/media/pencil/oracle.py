"""The answer key's ink strokes as pencil marks."""

from collections.abc import Iterator

from impasto.core.action import Call
from impasto.core.task import Task
from impasto.core.true_strokes import true_strokes
from impasto.media.ink.strokes import DEFAULT_COLOUR, DEFAULT_WIDTH, STROKES
from impasto.media.pencil.options import pencil_options


def oracle_calls(task: Task, *, noisy: bool) -> Iterator[Call]:
    return (_in_pencil(call, task) for call in true_strokes(task, noisy=noisy))


def _in_pencil(call: Call, task: Task) -> Call:
    stroke = STROKES[call.tool].parse(call.args)
    mark = {
        "type": "curve" if call.tool == "draw_spline" else "stroke",
        "points": call.args.get("points") or stroke.path().round(1).tolist(),
        "color": f"#{bytes(stroke.color or DEFAULT_COLOUR).hex()}",
        "width": min(stroke.width or DEFAULT_WIDTH, pencil_options(task).max_width),
        "pressure": 1,
    }
    return Call("draw", {"marks": [mark]})
