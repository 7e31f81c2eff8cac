"""Positions from 0 to 1000, in which some models answer whatever the size of the picture."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from impasto.core.easel import Easel
from impasto.core.events import HINT, Remark, Step
from impasto.core.medium import find_medium, scorer_for
from impasto.core.task import Task
from impasto.core.values import from_json_text, to_number
from impasto.imaging import Size

THOUSAND = 1000
_AXIS = re.compile(r"(?:[cr]|cent(?:er|re)_|radius_|start_|end_)?([xy])_?(?:\d|min|max)?")
_EDGES = {"left": 0, "right": 0, "radius": 0, "top": 1, "bottom": 1, "height": 1, "h": 1}
_HOLDS_NO_POSITION = re.compile(r"colou?r|rgb|fill|text|note|plan|reason|source|focus|count|answer")
_DEEPEST = 12
_NOTICEABLE = 0.05
_POOR_LIKENESS = 0.5
_HINT = (
    "Its positions look like numbers from 0 to 1000, not pixels. "
    "For such a model, run with --coordinates 0-1000."
)


def to_pixels(args: Any, size: Size) -> Any:
    """A call's arguments, with positions and radii converted. Widths of lines stay in pixels."""
    return _mapped(args, lambda number, axis: round(number * size[axis] / THOUSAND, 2))


def to_thousandths(args: Any, size: Size) -> Any:
    return _mapped(args, lambda number, axis: round(number * THOUSAND / size[axis]))


def remark_on_coordinates(task: Task, easel: Easel) -> None:
    """Leave a hint in the results if the finished work seems to be drawn from 0 to 1000."""
    steps = [event for event in easel.events() if isinstance(event, Step) and not event.refused]
    if _looks_like_thousandths(task, easel, steps):
        easel.record(Remark(topic=HINT, data=_HINT))


def _looks_like_thousandths(task: Task, easel: Easel, steps: Sequence[Step]) -> bool:
    found: list[tuple[float, int]] = []
    _mapped([step.args for step in steps], lambda number, axis: found.append((number, axis)))
    is_alike = all(abs(side / THOUSAND - 1) < _NOTICEABLE for side in task.size)
    medium = find_medium(task.medium)
    if is_alike or not found or medium.source or not medium.pixel_coordinates:
        return False
    if not all(-THOUSAND * _NOTICEABLE <= number <= THOUSAND for number, _ in found):
        return False
    outside = sum(number > task.size[axis] * (1 + 2 * _NOTICEABLE) for number, axis in found)
    if outside >= len(found) / 4:
        return True
    # Positions that stay on the canvas give themselves away by fitting the target once converted.
    scorer = None if task.is_question else scorer_for(task)
    if scorer is None or (likeness := scorer.likeness(easel.drawing)) > _POOR_LIKENESS:
        return False
    converted = Easel(task)
    for step in steps:
        converted.call(step.tool, to_pixels(step.args, task.size))
    return scorer.likeness(converted.drawing) > 0.15 + 1.5 * max(0.0, likeness)


def _mapped(value: Any, change: Callable[[float, int], Any], depth: int = 0) -> Any:
    """Media share their names for positions: `x1`, `cy`, `radius`, and lists of pairs."""
    with suppress(ValueError):
        value = from_json_text(value)
    if depth > _DEEPEST:
        return value
    if isinstance(value, list):
        if len(value) % 2 == 0 and not any(isinstance(item, list | dict) for item in value):
            return [_number(item, at % 2, change) for at, item in enumerate(value)]
        return [_mapped(item, change, depth + 1) for item in value]
    if not isinstance(value, dict):
        return value
    mapped = {}
    for name, item in value.items():
        if (axis := _axis_of(name, value)) is not None:
            mapped[name] = _number(item, axis, change)
        elif _HOLDS_NO_POSITION.search(name):
            mapped[name] = item
        else:
            mapped[name] = _mapped(item, change, depth + 1)
    return mapped


def _axis_of(name: str, beside: dict[str, Any]) -> int | None:
    if match := _AXIS.fullmatch(name):
        return "xy".index(match[1])
    is_a_boxs_width = name in ("width", "w") and not beside.keys().isdisjoint(("height", "h"))
    return 0 if is_a_boxs_width or (name == "r" and "g" not in beside) else _EDGES.get(name)


def _number(value: Any, axis: int, change: Callable[[float, int], Any]) -> Any:
    try:
        return change(to_number(value), axis)
    except ValueError:
        return value
