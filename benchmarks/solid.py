"""A call to the solid medium, with its render."""

import random
from functools import partial

from manifold3d import Manifold, OpType

from benchmarks.measure import Comparison, side_by_side
from impasto import Easel, Task
from impasto.media.solid.actions import SHAPES
from impasto.media.solid.shapes import solids_of

SIDE = 512


def random_calls(count):
    """Boxes, spheres, rods and rings, of which every tenth is a hole through the one before."""
    chance = random.Random(0)

    def point(reach):
        return [round(chance.uniform(-reach, reach), 1) for _ in range(3)]

    calls = []
    while len(calls) < count:
        at, radius = point(40), chance.uniform(3, 9)
        calls += [
            ("add_box", {"center": at, "size": [2 * radius, 12, 8], "rotation": point(90)}),
            ("add_sphere", {"center": at, "radius": 5, "cut": True}),
        ][: 1 + (len(calls) % 10 == 8)]
        calls += [
            ("add_sphere", {"center": point(40), "radius": radius}),
            ("add_cylinder", {"start": point(40), "end": point(40), "radius": radius / 3}),
            ("add_torus", {"center": point(40), "radius": radius + 3, "tube_radius": 2}),
        ]
    return calls[:count]


def model_of(count):
    easel = Easel(Task.from_prompt("a benchmark", "solid", size=SIDE, max_actions=10**6))
    for call in random_calls(count):
        assert not easel.call(*call).error
    return easel


def add_and_look(easel):
    easel.call("add_sphere", {"center": [5, -30, 10], "radius": 8})
    easel.view("canvas")
    easel.call("undo")


def union_of(count):
    """What a harness that merges its shapes must do before it can render."""
    tools = {action.tool: action for action in SHAPES}
    solids = [
        solid for tool, args in random_calls(count) for solid in solids_of(tools[tool].parse(args))
    ]
    return Manifold.batch_boolean(solids, OpType.Add).to_mesh()


def comparisons():
    small, large = partial(add_and_look, model_of(50)), partial(add_and_look, model_of(500))
    work = "A solid call on 50 parts, with its 512² PNG"
    ours, union = side_by_side(small, partial(union_of, 50))
    yield Comparison(work, "Budget", ours, 0.030, 1)
    yield Comparison(work, "manifold3d's union of them, with no render", ours, union, 1)
    yield Comparison("The same on 500 parts", "on 50", *side_by_side(large, small), 10)
