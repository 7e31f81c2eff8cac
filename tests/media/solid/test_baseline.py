import numpy as np
import pytest

from impasto.core.answer_key import Part
from impasto.core.easel import Easel
from impasto.core.medium import scorer_for
from impasto.media.solid.baseline import calls
from impasto.media.solid.tasks import mesh_of, task_from_parts

SHAPES = {
    "add_torus": {"center": [-20, 0, 10], "radius": 24, "tube_radius": 6, "axis": "y"}
    | {"color": "red"},
    "add_box": {"center": [35, 10, -15], "size": [30, 20, 50], "color": "blue"},
}


def carved(size, **fields):
    parts = [Part(name=t, strokes=[{"tool": t, "args": args}]) for t, args in SHAPES.items()]
    task = task_from_parts(parts, size, id="ring", **fields)
    easel = Easel(task)
    for call in calls(easel):
        assert easel.call(*call).error is None
    return easel, scorer_for(task).likeness(easel.drawing)


@pytest.mark.slow
def test_it_carves_holes_and_keeps_colours():
    easel, likeness = carved((400, 300))
    assert likeness > 0.75
    mesh = mesh_of(easel.drawing)
    assert np.linalg.norm(mesh.vertices - (-20, 0, 10), axis=1).min() > 12
    x = mesh.vertices[mesh.faces][:, 0, 0]
    assert set(mesh.colours[x < 0].argmax(axis=1)) == {0}
    assert set(mesh.colours[x > 25].argmax(axis=1)) == {2}


@pytest.mark.slow
def test_it_keeps_to_a_small_budget_and_repeats_itself():
    (first, likeness), (second, _) = carved(128, max_actions=8), carved(128, max_actions=8)
    assert (first.result.actions, first.result.status) == (8, "finished")
    assert likeness > 0.1
    assert first.drawing.files() == second.drawing.files()
