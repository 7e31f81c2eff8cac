import pickle
import random
import re
from collections import Counter
from itertools import islice

import numpy as np
import pytest

from impasto import Easel, InputError
from impasto.core.suite import Selection
from impasto.files import digest_of
from impasto.media.ink.strokes import STROKES
from impasto.scoring.lines.match import StrokeMatcher
from impasto.suites.figures import SUITE, frame, shapes, training_task, training_tasks
from impasto.suites.figures.difficulty import Properties, measure
from impasto.suites.figures.sequence import figure_at
from impasto.suites.figures.sketch import Sketch
from impasto.suites.figures.suite import FigureSuite
from tests.figures import figure, first, frozen

PROBES = ("perception", "planning", "execution")


def strokes_of(task):
    return [stroke for part in task.key.parts for stroke in part.strokes]


def fingerprint(tasks):
    """Of all that stored work is matched on. The wording of a brief may change."""
    facts = [
        [t.id, t.max_actions, t.options, t.labels, t.key.model_dump(), digests(t)] for t in tasks
    ]
    return digest_of(facts)[:16]


def digests(task):
    return {role: picture.digest for role, picture in task.pictures().items()}


def test_the_frozen_lists_have_not_changed():
    """If this fails on purpose, raise the suite's version."""
    assert {task.suite for task in frozen()} == {"figures-v1"}
    assert fingerprint(frozen()) == "2d12e98349951a7d"
    assert fingerprint(task for probe in PROBES for task in first(15, probe)) == "ed81999104f5d065"
    assert all(task.built_in_wording == (task.brief,) for task in frozen())


def test_the_rule_for_a_ring_says_which_way_its_shapes_face():
    assert "turned about the ring's centre" in figure("ornaments", 2, "inpainting-hidden").brief


def test_every_family_meets_every_tier_equally():
    cells = Counter((task.labels["family"], task.labels["tier"]) for task in frozen())
    assert len(frozen()) == len({task.id for task in frozen()}) == 240
    assert len(cells) == 15 * 4
    assert set(cells.values()) == {4}


def test_any_prefix_is_a_fair_sample():
    for length in range(1, 241):
        labels = [task.labels for task in frozen()[:length]]
        families = Counter(each["family"] for each in labels)
        tiers = Counter(each["tier"] for each in labels)
        copies = sum(each["kind"] == "replication" for each in labels)
        assert max(families.values()) <= -(-length // 15)
        assert all(abs(tiers[tier] - length / 4) <= 2 for tier in range(1, 5))
        assert abs(copies - length / 2) <= 2


def test_smoke_is_the_head_of_the_frozen_list_and_has_every_tier_and_kind():
    smoke = first(99, "smoke")
    assert smoke == first(99, subset="smoke") == frozen()[:8]
    assert len({task.labels["tier"] for task in smoke}) == 4
    assert len({task.labels["kind"] for task in smoke}) == 3


@pytest.mark.slow
def test_seeds_give_fresh_repeatable_tasks_and_go_on_when_a_limit_asks():
    fresh = first(250, seed=7, limit=250)
    assert len(fresh) == 250
    assert first(5, seed=7) == fresh[:5]
    others = [*frozen(), *first(30, seed=8), *islice(training_tasks(7), 30)]
    assert len({task.target.digest for task in fresh + others}) == len(fresh + others)


@pytest.mark.slow
def test_a_label_that_no_task_has_ends_an_endless_search():
    assert first(1, seed=1, limit=1, where={"family": "dragon"}) == []
    assert first(1, seed=1, limit=1, where={"family": "chair"})[0].labels["family"] == "chair"


def test_training_tasks_can_be_had_directly():
    task = training_task(3, 17, "pencil", 256)
    assert task == next(islice(training_tasks(3, "pencil", 256), 17, None))
    assert (task.medium, task.size) == ("pencil", (256, 256))


def test_listing_renders_nothing_and_tasks_travel_between_processes(monkeypatch):
    task = figure("face", 2, "inpainting-hidden")
    copy = pickle.loads(pickle.dumps(task))
    for role, picture in task.pictures().items():
        assert np.array_equal(getattr(copy, role).load(), picture.pixels)
    monkeypatch.setattr(frame, "_render", lambda *_: pytest.fail("It rendered a figure."))
    assert all(task.target.digest for task in first(16, seed=99))


@pytest.mark.parametrize("size", [64, 256, (900, 500), 4096])
def test_figures_scale_to_the_canvas(size):
    for small, usual in zip(first(15, size=size), frozen(), strict=False):
        points = np.concatenate(
            [STROKES[s["tool"]].parse(s["args"]).path() for s in strokes_of(small)]
        )
        assert (small.id, small.labels) == (usual.id, usual.labels)
        assert ((points > 0) & (points < small.size)).all()
        assert np.ptp(points, axis=0).max() > min(small.size) / 2


def test_a_canvas_that_is_too_small_is_refused():
    with pytest.raises(InputError, match="at least 64 px"):
        first(1, size=32)


@pytest.mark.slow
def test_fresh_figures_are_sound():
    for index in range(3000):
        found = figure_at(SUITE.families, "soundness", index)
        lap, place = divmod(index, 15)
        strokes = [shape.points for piece in found.sketch.pieces for shape in piece.shapes]
        points = np.concatenate(strokes)
        assert found.properties.tier == 1 + (lap + place) % 4, found.id
        assert ((points >= 8) & (points <= 1016)).all(), found.id
        assert max(map(len, strokes)) <= 64, found.id
        assert found.sketch.question.locations, found.id


def test_the_budget_leaves_room():
    for task in frozen():
        assert task.budget >= 2 * len(task.key.strokes_to_draw()) + 10


def test_what_is_missing_lies_under_the_mask():
    task = figure("house", 3, "inpainting-shown")
    lacking = (task.start.pixels != task.target.pixels).any(axis=2)
    assert lacking.any()
    assert (task.mask.pixels[lacking] == 255).all()
    assert task.mask.pixels.mean() < 128
    assert np.array_equal(Easel(task).pixels(), task.start.pixels)


def test_a_hidden_target_cannot_be_seen_and_repeats_what_is_given():
    hidden = [task for task in frozen() if task.labels["kind"] == "inpainting-hidden"]
    assert len(hidden) >= 30
    for task in hidden:
        given = {part.group for part in task.key.parts if part.given}
        assert {part.group for part in task.key.parts if not part.given} <= given - {None}
    easel = Easel(hidden[0])
    assert easel.task.target is None
    assert easel.call("view_target").error


def test_the_probes_pose_the_same_figures():
    for probe in PROBES:
        for posed, drawing in zip(first(20, probe), frozen(), strict=False):
            assert posed.labels == drawing.labels | {"kind": probe}
            assert strokes_of(posed) == strokes_of(drawing)
            assert posed.target_shown == (probe == "perception")


def test_a_question_gives_nothing_away():
    for task in first(30, "perception"):
        assert not re.search(r"\d", task.brief + task.title)
        assert task.budget == 1
        assert [tool.name for tool in Easel(task).tools] == ["answer", "view_target", "stop"]


def points_in(text):
    return [[float(x), float(y)] for x, y in re.findall(r"\(([\d.]+), ([\d.]+)\)", text)]


def test_following_the_dictation_gives_the_target():
    for task in first(15, "execution", size=300):
        easel = Easel(task)
        pattern = r"\d+\. A (\w+) (.*); colour (#\w+), width ([\d.]+)\."
        for kind, points, colour, width in re.findall(pattern, task.brief):
            args = {"points": points_in(points), "color": colour, "width": width}
            easel.call("draw_spline" if kind == "spline" else "draw_polyline", args)
        assert np.array_equal(easel.pixels(), task.target.pixels)


def test_following_the_description_gives_the_figure():
    [task] = first(1, "planning", size=800, where={"family": "graphs", "tier": "3"})
    easel = Easel(task)
    radius, centre = re.search(r"circle of radius ([\d.]+), centred on (.*)", task.brief).groups()
    moves = re.findall(r"moved ([\d.]+) (right|left) and ([\d.]+) (down|up)", task.brief)
    sign = {"right": 1, "down": 1, "left": -1, "up": -1}
    angles = np.linspace(0, 2 * np.pi, 40)
    ring = points_in(centre) + float(radius) * np.stack([np.cos(angles), np.sin(angles)], axis=1)
    for dx, across, dy, down in [(0, "right", 0, "down"), *moves]:
        shift = sign[across] * float(dx), sign[down] * float(dy)
        easel.call("draw_polyline", {"points": (ring + shift).tolist()})
    for ends in re.findall(r"a straight line (.*)", task.brief):
        easel.call("draw_polyline", {"points": points_in(ends)})
    assert StrokeMatcher(task)(easel.pixels()).f > 0.98


def test_difficulty_is_measured_from_the_strokes():
    sketch = Sketch(random.Random(0), 0)
    sketch.add("cross", "black", shapes.line((0, 0), (512, 512)), shapes.line((0, 512), (512, 0)))
    box = sketch.add("box", "black", shapes.rectangle((800, 100), 128, 64))
    sketch.repeat(box, [(0, 200), (0, 400)])
    measured = measure(sketch)
    assert measured == Properties(strokes=5, curvature=2.3, crossings=1, fineness=8, count=3)
    assert (measured.difficulty, measured.tier) == (4.09, 1)


def test_a_family_with_too_few_pieces_is_named():
    def dot(sketch):
        sketch.add("dot", "black", shapes.circle((512, 512), 20))

    with pytest.raises(InputError, match="'dot' must draw at least two"):
        next(FigureSuite("dots", "Dots.", [dot]).tasks(Selection()))
