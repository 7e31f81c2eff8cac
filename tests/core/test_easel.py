import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from impasto import Easel, InputError, Task
from impasto.core.answer_key import AnswerKey, Part
from impasto.core.easel import MAX_IDLE_CALLS
from impasto.core.values import to_colour
from impasto.imaging.read import read_image

LINE = {"x1": 10, "y1": 50, "x2": 90, "y2": 50}


def page(medium="ink", **options):
    return Easel(Task.from_prompt("anything", medium, size=100, **options))


@pytest.mark.parametrize(
    ("tool", "args", "advice"),
    [
        ("draw_lin", LINE, "did you mean 'draw_line'"),
        (None, LINE, "no tool"),
        ("draw_line", '{"x1": 10,', "not valid JSON"),
        ("draw_line", "[1, 2, 3, 4]", "JSON object"),
        ("draw_line", {"x1": 1, "y1": 1, "x2": 5}, "`y2` is missing"),
        ("draw_line", LINE | {"x1": "left"}, "`x1` must be a finite number"),
        ("draw_line", LINE | {"x1": float("nan")}, "`x1` must be a finite number"),
        ("draw_line", LINE | {"x1": "inf"}, "`x1` must be a finite number"),
        ("draw_line", LINE | {"x1": 10**400}, "`x1` must be a finite number"),
        ("draw_line", LINE | {"x1": True}, "`x1` must be a finite number"),
        ("draw_line", LINE | {"x1": object()}, "not valid JSON"),
        ("draw_line", LINE | {"widht": 3}, "did you mean 'width'"),
        ("draw_line", LINE | {"width": 0}, "`width` should be greater than 0"),
        ("draw_line", LINE | {"color": "bleu"}, "`color` must be"),
        ("draw_line", LINE | {"r": 300, "g": 0, "b": 0}, "0 to 255"),
        ("draw_spline", {"points": [[1, 2]]}, "at least 2"),
        ("draw_spline", {"points": [[1, 2], [3]]}, "`points[1]` must be a point"),
        ("update_notes", {"notes": "\ud800"}, "not valid JSON"),
    ],
)
def test_a_bad_call_changes_nothing_and_says_how_to_mend_it(tool, args, advice, tmp_path):
    with Easel(Task.from_prompt("anything", size=100), tmp_path) as easel:
        assert advice in easel.call(tool, args).error
        assert (easel.pixels().min(), easel.actions_left) == (255, 200)
        assert [step.refused for step in easel.events()] == [True]


JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers(-50, 150) | st.text(max_size=6),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from("xyrgb"), inner),
    max_leaves=8,
)


@pytest.mark.slow
@pytest.mark.parametrize("medium", ["ink", "pencil"])
@settings(derandomize=True, deadline=None, max_examples=80)
@given(data=st.data())
def test_any_call_is_carried_out_or_refused_without_a_trace(medium, data):
    easel = page(medium)
    tool = data.draw(st.sampled_from(easel.tools))
    names = tool.parameters["properties"]
    args = data.draw(st.fixed_dictionaries(dict.fromkeys(names, st.integers(1, 30) | JSON)))
    reply = easel.call(tool.name, data.draw(st.sampled_from([args, json.dumps(args)])))
    assert reply.text
    if reply.error:
        assert (easel.pixels().min(), easel.result.actions) == (255, 0)


def test_numpy_numbers_and_doubly_encoded_json_are_understood():
    easel = page()
    assert easel.call("draw_spline", {"points": np.eye(2) * 50, "width": np.int64(3)}).error is None
    assert easel.call("draw_line", json.dumps(json.dumps(LINE))).error is None


@pytest.mark.parametrize(
    "colour",
    [
        *("#1e90ff", "1E90FF", "#1e90ffff", "DodgerBlue", "dodger blue", "rgb(30, 144, 255)"),
        *("rgb(30 144 255)", "rgba(30,144,255,1)", "30,144,255", "[30, 144, 255]"),
        *([30, "144", 255.0], {"r": 30, "g": 144, "b": 255}),
    ],
)
def test_colours(colour):
    assert to_colour(colour) == (30, 144, 255)


def test_the_budget_is_stated_and_ends_the_episode():
    easel = page(max_actions=2)
    assert "budget of 2 actions" in easel.instructions
    easel.call("update_notes", {"entry": "free"})
    assert "Actions left: 1" in easel.call("draw_line", LINE).text
    easel.call("draw_line", LINE)
    assert easel.result.status == "finished"
    assert "over" in easel.call("draw_line", LINE).error


def test_notes_are_appended_and_the_oldest_dropped():
    easel = page()
    easel.call("update_notes", {"notes": "first"})
    easel.call("update_notes", {"notes": "second"})
    assert easel.notes == "first\nsecond"
    assert "dropped" in easel.call("update_notes", {"notes": "x" * 79_993}).text
    assert easel.notes.startswith("second")


@pytest.mark.parametrize("call", [("update_notes", {"notes": "again"}), ("fly", {})])
def test_no_loop_of_free_or_refused_calls_runs_for_ever(call):
    easel = page()
    for _ in range(MAX_IDLE_CALLS):
        assert not easel.done
        easel.call(*call)
    assert easel.result.status == "forfeit"


def test_the_grid_is_only_in_what_the_agent_sees(target):
    easel = Easel(Task.from_image(target, size=128, grid=True))
    assert read_image(easel.call("view_canvas").images[0]).min() < 255
    assert easel.call("view_target").images[0] != easel.task.target.png
    assert read_image(easel.png()).min() == 255


def test_the_score_is_hidden_unless_feedback_is_set(target):
    def told(**options):
        return Easel(Task.from_image(target, size=128, **options)).call("view_canvas").text

    assert "likeness" not in told()
    assert "likeness to the target is 0.000" in told(feedback=True)


def test_an_easel_does_not_show_what_is_hidden(target):
    key = AnswerKey(parts=[Part(name="sun", strokes=[])])
    easel = Easel(replace(Task.from_image(target, size=64), target_shown=False, key=key))
    assert (easel.task.target, easel.task.key.parts) == (None, [])
    assert "no tool" in easel.call("view_target").error


def test_bad_tasks_are_refused(target):
    for arguments, cause in [
        ({"medium": "inc"}, "did you mean 'ink'"),
        ({"max_actions": 0}, "at least 1"),
        ({"gird": True}, "did you mean 'grid'"),
    ]:
        with pytest.raises(InputError, match=cause):
            Task.from_image(target, **arguments)
    with pytest.raises(InputError, match="prompt"):
        Task.from_prompt("  ")
