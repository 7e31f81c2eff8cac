"""Each detector, on a scripted agent that has the fault and on one that only seems to."""

from dataclasses import replace
from random import Random

import pytest

from impasto.agents.oracle import oracle_calls
from impasto.suites.figures.shapes import turned
from tests.figures import figure, first, frozen, graded, ink_calls, moved

FAMILIES = [
    "repeats",
    *(pytest.param(name, marks=pytest.mark.slow) for name in ("house", "graphs", "ornaments")),
]


@pytest.fixture
def faults(tmp_path_factory):
    def faults(task, calls):
        folder = tmp_path_factory.mktemp("episode")
        scores, details = graded(task, calls, folder, "failure-modes")
        found = {fault["mode"]: fault for fault in details["faults"]}
        assert {mode for mode, score in scores.items() if score} == set(found)
        return found

    return faults


def shaken(calls, by):
    """Each stroke is off by `by` pixels, in a direction of its own."""
    random = Random(0)
    return [moved(call, *turned((by, 0), (0, 0), random.uniform(0, 360))) for call in calls]


@pytest.mark.parametrize("medium", ["ink", "pencil"])
def test_faultless_work_has_no_fault(faults, medium):
    for task in first(2, medium=medium):
        assert faults(task, list(oracle_calls(task))[:-1]) == {}


@pytest.mark.slow
def test_the_oracle_has_no_fault_in_any_family_or_tier(faults):
    for task in frozen()[:60]:
        assert faults(task, list(oracle_calls(task))[:-1]) == {}, task.id


def test_spiralling_is_redrawing_without_progress(faults):
    task = figure("house", 2)
    calls = ink_calls(task.key.parts)
    found = faults(task, calls + shaken([calls[1]] * 6, 6))
    assert set(found) == {"spiralling"}
    assert found["spiralling"]["steps"] == list(range(len(calls) + 1, len(calls) + 7))
    assert "spiralling" in faults(task, [calls[0], ("undo",)] * 6 + calls)


def test_spiralling_in_pencil(faults):
    task = figure("flower", 2, medium="pencil")
    calls = list(oracle_calls(task))[:-1]
    assert set(faults(task, calls + [calls[1]] * 6)) == {"spiralling"}


def test_mending_strokes_is_not_spiralling(faults):
    task = figure("shapes", 2)
    calls = ink_calls(task.key.parts)
    mended = [step for call in calls[:6] for step in (moved(call, 14, 0), ("undo",), call)]
    assert faults(task, mended + calls[6:]) == {}


@pytest.mark.parametrize("family", FAMILIES)
def test_drift_is_an_error_that_grows(faults, family):
    task = figure(family, 3)
    calls = ink_calls(task.key.parts)
    found = faults(
        task, [moved(c, 40 * k / len(calls), -20 * k / len(calls)) for k, c in enumerate(calls)]
    )
    assert set(found) == {"drift"}
    assert "px right" in found["drift"]["evidence"]
    assert min(found["drift"]["steps"]) > len(calls) / 5


@pytest.mark.slow
@pytest.mark.parametrize("family", FAMILIES)
def test_imprecision_is_an_error_that_does_not(faults, family):
    task = figure(family, 3)
    calls = ink_calls(task.key.parts)
    assert set(faults(task, shaken(calls, 20))) == {"imprecision"}
    assert set(faults(task, [moved(call, 15, 15) for call in calls])) == {"imprecision"}
    assert faults(task, shaken(calls, 5)) == {}


@pytest.mark.parametrize("error", [-1, 2])
def test_a_flower_with_the_wrong_number_of_petals(faults, error):
    task = figure("flower", 2)
    petals = [part for part in task.key.parts if part.group == "petal"]
    [(tool, petal)] = ink_calls(petals[:1])
    heart = task.key.parts[0].strokes[0]["args"]["points"]
    centre = heart[0][0], heart[3][1]
    count = len(petals) + error
    ring = [
        (tool, petal | {"points": [turned(p, centre, 360 * k / count) for p in petal["points"]]})
        for k in range(count)
    ]
    rest = ink_calls(part for part in task.key.parts if part.group != "petal")
    evidence = faults(task, rest + ring)["wrong_count"]["evidence"]
    assert f"{count} of 'petal' where there should be {len(petals)}" in evidence


def test_a_window_too_many_is_counted_though_drawn_side_by_side(faults):
    task = figure("house", 1)
    calls = ink_calls(task.key.parts)
    corners = moved(calls[-1], 0, -560)[1]["points"]
    sides = [("draw_polyline", {"points": corners[k : k + 2]}) for k in range(4)]
    assert set(faults(task, calls + sides)) == {"wrong_count"}
    assert faults(task, calls[:-1] + [moved(side, 0, 560) for side in sides]) == {}


def test_the_count_includes_what_was_given(faults):
    task = figure("repeats", 4, "inpainting-hidden")
    missing = [part for part in task.key.parts if not part.given]
    evidence = faults(task, ink_calls(missing[1:]))["wrong_count"]["evidence"]
    assert f"has {len(task.key.parts) - 1} of" in evidence


def test_a_group_that_is_left_out_altogether_is_a_wrong_count(faults):
    task = next(task for task in frozen() if task.id == "mazes-v1-045-inpainting-shown")
    walls = ink_calls(part for part in task.key.parts if not part.given and not part.group)
    assert "5 of 'coin' where there should be 13" in faults(task, walls)["wrong_count"]["evidence"]


def test_a_group_that_is_most_of_the_figure_is_counted_if_the_rest_is_drawn(faults):
    task = figure("flower", 2)
    rest = ink_calls(part for part in task.key.parts if part.group != "petal")
    assert "0 of 'petal'" in faults(task, rest)["wrong_count"]["evidence"]


def test_stopping_early_is_by_choice(faults):
    task = figure("repeats", 3)
    third = ink_calls(task.key.parts[: len(task.key.parts) // 3])
    found = faults(task, third)
    assert set(found) == {"stopped_early"}
    assert found["stopped_early"]["steps"] == [len(third) + 1]
    assert faults(replace(task, max_actions=len(third)), third) == {}


def test_a_stroke_far_off_the_page_is_harmless(faults):
    task = figure("chair", 1)
    wild = "draw_line", {"x1": -1e12, "y1": -1e12, "x2": -1e11, "y2": 1e12}
    dot = "draw_line", {"x1": 5, "y1": 5, "x2": 5, "y2": 5}
    assert faults(task, [wild, dot, *ink_calls(task.key.parts)]) == {}
