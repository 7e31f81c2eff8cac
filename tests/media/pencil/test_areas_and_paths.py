"""Hatching, the soft lead, working along paths, and the limits on long calls."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from skimage.measure import points_in_poly

from impasto import Easel, Task
from impasto.core import interruption
from impasto.core.action import Call
from impasto.core.caps import PausedError
from impasto.core.episode import Episode
from impasto.core.medium import find_medium
from tests.media.pencil.test_pencil import PAGE, call, darkness, new_easel, shade
from tests.models.support import LOCAL, a_task, draw, isolate
from tests.servers import ModelServer, Say

SHEET = [[0, 0], [128, 0], [128, 128], [0, 128]]
NOTCHED = [[10.2, 10], [118, 12], [116, 110], [64, 50.4], [12, 120]]
ACROSS = [[20, 64], [108, 64]]


@pytest.mark.parametrize("angle", [-45, 0, 2, 90, 200])
@pytest.mark.parametrize("polygon", [NOTCHED, SHEET])
def test_hatching_covers_its_polygon_and_nothing_else(polygon, angle):
    args = {"points": polygon, "angle": angle, "width": 10, "pressure": 1, "soft": True}
    drawn = darkness(call(new_easel(), "hatch", args)).ravel() > 0
    inside = points_in_poly(np.indices((128, 128))[::-1].reshape(2, -1).T + 0.5, polygon)
    assert not drawn[~inside].any()
    assert drawn[inside].mean() > 0.998


def test_lines_have_the_angle_and_the_spacing_asked_for():
    def lines(**args):
        easel = new_easel()
        call(easel, "hatch", {"areas": [{"points": SHEET} | args], "spacing": 16, "width": 2})
        return darkness(easel.pixels())

    assert np.flatnonzero(lines(angle=0).mean(axis=1) > 20)[1::2].tolist() == [*range(8, 128, 16)]
    assert (lines(angle=90, spacing=32).mean(axis=0) > 20).sum() == 2 * 4
    rising = lines()
    along, across = rising[5:, :-5] * rising[:-5, 5:], rising[5:, 5:] * rising[:-5, :-5]
    assert along.sum() > 5 * across.sum()


@pytest.mark.slow
def test_many_areas_are_one_action_and_each_has_its_own_style():
    left, right, away = ([[x, 0], [x + 60, 0], [x + 60, 128], [x, 128]] for x in (0, 68, 500))
    easel = new_easel()
    pixels = call(
        easel, "hatch", {"areas": [left, {"points": right, "color": "blue"}, away], "color": "red"}
    )
    assert [pixels[:, x].mean(axis=0).argmax() for x in (30, 90)] == [0, 2]
    assert "areas[2]" in easel.steps[-1].text
    assert easel.actions_left == 199


@pytest.mark.parametrize("under", ["gold", "white", "crimson"])
def test_one_soft_layer_is_near_black_on_full_paper(under):
    darkest = {}
    for soft in False, True:
        easel = new_easel()
        for _ in range(8):
            shade(easel, under, 1)
        args = {"points": SHEET, "color": "black", "pressure": 1, "soft": soft}
        darkest[soft] = call(easel, "hatch", args).max(axis=2).mean()
    assert darkest[True] < 12
    assert darkest[False] > 50


def test_a_pale_soft_lead_does_not_paint_over_black():
    easel = new_easel()
    call(easel, "hatch", {"points": SHEET, "color": "black", "pressure": 1, "soft": True})
    args = {"points": SHEET, "color": "white", "pressure": 1, "soft": True}
    assert call(easel, "hatch", args).mean() < 60


@pytest.mark.parametrize("args", [{"paths": [ACROSS]}, {"paths": ACROSS}, {"points": ACROSS}])
def test_the_eraser_lifts_a_band(args):
    easel = new_easel()
    before = shade(easel, "navy", 1)
    after = call(easel, "erase_path", args | {"width": 10})
    assert after[59:69, 20:108].min() == 255
    after[59:69, 15:113] = before[59:69, 15:113]
    assert (after == before).all()


def test_a_light_dab_lifts_only_some():
    easel = new_easel()
    before = darkness(shade(easel, "black", 0.7))[60:68, 60:68].mean()
    after = call(easel, "erase_path", {"paths": [[[64, 64]]], "width": 20, "strength": 0.5})
    assert 0.4 * before < darkness(after)[60:68, 60:68].mean() < 0.7 * before


def test_the_stump_blends_only_along_its_path():
    easel = new_easel()
    marks = [[[x, 0], [x, 128]] for x in (40, 50, 60)]
    before = call(easel, "draw", {"marks": marks, "color": "red", "pressure": 1})
    after = call(easel, "smudge_path", {"paths": [ACROSS], "width": 30, "strength": 1})
    assert darkness(before)[64, 45] == 0 < darkness(after)[64, 45]
    assert 0.95 < darkness(after).sum() / darkness(before).sum() < 1.005
    after[49:79] = before[49:79]
    assert (after == before).all()


@pytest.mark.parametrize(
    ("tool", "args", "cause"),
    [
        ("hatch", {"areas": []}, "1 to 200"),
        ("hatch", {"areas": [SHEET] * 201}, "1 to 200"),
        ("hatch", {"areas": [SHEET, ACROSS]}, "`areas[1].points` must hold 3 or more"),
        ("hatch", {"areas": [SHEET, {"points": SHEET, "width": 17}]}, "at most 16"),
        ("hatch", {"areas": [SHEET] * 20, "spacing": 1}, "wider tip or spacing"),
        ("hatch", {"points": SHEET * 5_001}, "20,004 points"),
        ("erase_path", {"paths": [[]]}, "1 or more points"),
        ("erase_path", {"paths": [ACROSS], "width": 65}, "64"),
        ("erase_path", {"paths": [ACROSS * 1_200]}, "pixels of length"),
        ("smudge_path", {"paths": [[[5, 5]] * 20_001]}, "20,001 points"),
    ],
)
def test_a_bad_call_changes_nothing(tool, args, cause):
    easel = new_easel()
    before = shade(easel, "navy", 0.5)
    assert cause in easel.call(tool, args).error
    assert (easel.pixels() == before).all()


def far(count):
    return np.random.default_rng(0).uniform(-1e6, 1e6, (count, 2)).round().tolist()


@pytest.mark.parametrize(
    ("tool", "args"),
    [
        ("draw", {"marks": [{"type": "curve", "points": far(10)}] * 2_000}),
        ("draw", {"marks": [{"type": "curve", "points": far(20_000)}]}),
        ("draw", {"marks": [{"type": "circle", "cx": 0, "cy": 0, "r": 1e6}] * 2_000}),
        ("hatch", {"points": [[x / 20, x % 2 * 1e6 - 9] for x in range(20_000)], "spacing": 1}),
        ("erase_path", {"points": far(20_000)}),
    ],
)
def test_huge_marks_are_refused_in_little_memory(tool, args):
    easel = Easel(Task.from_prompt("far", "pencil"))
    easel.call(tool, args)
    tracemalloc.start()
    error = easel.call(tool, args).error
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "pixels of length" in error
    assert peak < 20e6


@pytest.mark.parametrize(
    ("tool", "args"),
    [
        ("smudge", PAGE),
        ("smudge_path", {"paths": [ACROSS]}),
        ("erase_path", {"paths": [ACROSS] * 9}),
        ("hatch", {"areas": [SHEET] * 9}),
    ],
)
def test_an_interrupted_call_leaves_no_trace(tool, args):
    easel, calm, polls = new_easel(), new_easel(), iter(range(7))
    shade(easel, "navy", 0.5)
    shade(calm, "navy", 0.5)
    with interruption.checked_by(lambda: next(polls)), pytest.raises(StopIteration):
        easel.call(tool, args)
    assert (call(easel, tool, args) == call(calm, tool, args)).all()


@pytest.mark.slow
def test_a_reply_of_200_smudges_pauses_at_once_and_is_not_paid_for_again(tmp_path, monkeypatch):
    isolate(monkeypatch)
    task, polls = a_task("pencil"), iter(range(100))

    def check():
        if next(polls, None) is None:
            raise PausedError("It was interrupted.")

    with ModelServer([Say(calls=[("smudge", PAGE)] * 200)]) as server:
        with interruption.checked_by(check), pytest.raises(PausedError):
            draw(LOCAL, server, task, tmp_path)
        assert 0 < len(list(Episode(tmp_path).steps())) < 10
        easel, _ = draw(LOCAL, server, task, tmp_path)
    assert (easel.result.status, easel.result.actions, len(server.requests)) == ("finished", 200, 1)


NUMBERS = st.integers(-50, 200) | st.floats(-1e12, 1e12)


@pytest.mark.slow
@settings(max_examples=120, deadline=None, derandomize=True, database=None)
@given(st.lists(st.tuples(NUMBERS, NUMBERS), min_size=3, max_size=6), NUMBERS, st.floats(1, 1e12))
def test_any_polygon_or_path_is_safe(points, angle, spacing):
    easel = new_easel()
    call(easel, "hatch", {"points": points, "angle": angle, "spacing": spacing})
    assert easel.steps[-1].changed or easel.pixels().min() == 255
    for tool in "smudge_path", "erase_path":
        call(easel, tool, {"points": points})


def test_plans_count_as_notes():
    easel = new_easel(options={"max_consecutive_notes": 2})
    errors = [easel.call("plan", {"text": "Sky first."}).error for _ in range(3)]
    assert errors[:2] == [None, None]
    assert "too many notes" in errors[2]
    shade(easel, "navy", 0.5)
    call(easel, "plan", {"text": "Now the sea."})


def test_the_detectors_see_hatching_and_what_a_path_erased():
    calls = [
        Call("hatch", {"points": SHEET, "angle": 0, "spacing": 32}),
        Call("erase_path", {"points": [[0, 48], [128, 48]]}),
        Call("erase_path", {"points": [[0, 80], [128, 80]], "strength": 0.2}),
        Call("erase", {"x1": 0, "y1": 100, "x2": 100, "y2": 128}),
    ]
    strokes = find_medium("pencil").strokes(new_easel().task, enumerate(calls, 1), 99)
    kept = {stroke.points[0, 1]: stroke.kept for stroke in strokes}
    assert kept == {16: True, 48: False, 80: True, 112: False}
