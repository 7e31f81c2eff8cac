"""Small tasks, made without the suite."""

from impasto import Easel, Task
from impasto.core.answer_key import Part
from impasto.media.solid.tasks import task_from_parts

TOP = ("add_box", {"center": [0, 0, 27], "size": [100, 50, 6], "color": "peru", "name": "top"})
LEG = ("add_cylinder", {"start": [42, 18, -30], "end": [42, 18, 24], "radius": 4, "name": "legs"})
LEGS = [LEG, *(("mirror_part", {"name": "legs", "axis": axis}) for axis in "xy")]
TABLE = [TOP, *LEGS]


def part(name, calls, given=False):
    return Part(name=name, strokes=[{"tool": t, "args": a} for t, a in calls], given=given)


def table(size=64, top_is_given=False, **fields):
    parts = [part("top", [TOP], top_is_given), part("legs", LEGS)]
    return task_from_parts(parts, size, id="table", **fields)


def easel_after(*calls, task=None):
    easel = Easel(task or Task.from_prompt("anything", "solid", size=64, max_actions=10_000))
    for call in calls:
        assert easel.call(*call).error is None
    return easel
