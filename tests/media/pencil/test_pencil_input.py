"""What `draw` accepts, what it refuses, and what it says."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.ndimage import label

from impasto import Easel, Task

LINE = {"type": "line", "points": [[10, 20], [90, 70]]}
RECTANGLE = {"type": "rectangle", "points": [[10, 20], [90, 70]]}
CIRCLE = {"type": "ellipse", "cx": 50, "cy": 40, "rx": 30, "ry": 30}
DOT = {"type": "dot", "points": [[50, 40]], "width": 8}
TRIANGLE = [[10, 10], [90, 20], [40, 80]]


def new_easel(**options):
    return Easel(Task(id="test", medium="pencil", size=(100, 100), options=options))


def drawn(args):
    easel = new_easel()
    reply = easel.call("draw", args)
    assert reply.text.startswith("Drew 1 mark:"), reply.text
    return easel.pixels()


@pytest.mark.parametrize(
    ("usual", "other"),
    [
        (LINE, {"kind": "Line", "x1": 10, "y1": 20, "x2": "90", "y2": 70.0}),
        (LINE, {"shape": "line", "x0": 10, "y0": 20, "x1": 90, "y1": 70, "color": None}),
        (LINE, {"type": "line", "from": [10, 20], "to": {"x": 90, "y": 70}}),
        (LINE, {"type": "freehand", "points": "[[10, 20], [90, 70]]"}),
        (LINE, {"type": "polyline", "points": [10, 20, 90, 70]}),
        (LINE, {"points": [{"x": 10, "y": 20}, {"x": 90, "y": 70}]}),
        (LINE, json.dumps(LINE)),
        (RECTANGLE, {"type": "rect", "x": 10, "y": 20, "w": 80, "h": 50, "fill": False}),
        (RECTANGLE, {"type": "rect", "x": 10, "y": 20, "width": 80, "height": 50, "size": 4}),
        (RECTANGLE, {"type": "rectangle", "x1": 90, "y1": 20, "x2": 10, "y2": 70}),
        (CIRCLE, {"type": "circle", "cx": 50, "cy": 40, "r": 30}),
        (CIRCLE, {"type": "circle", "x": 50, "y": 40, "radius": 30}),
        (CIRCLE, {"type": "oval", "center": [50, 40], "rx": 30, "ry": 30}),
        (CIRCLE, {"type": "ellipse", "x1": 80, "y1": 70, "x2": 20, "y2": 10}),
        (DOT, {"type": "point", "x": 50, "y": 40, "size": 8}),
        (DOT, {"type": "dot", "cx": 50, "cy": 40, "r": 4}),
        ({"points": [*TRIANGLE, TRIANGLE[0]]}, {"points": TRIANGLE, "closed": True}),
    ],
)
def test_other_spellings_draw_the_same(usual, other):
    assert (drawn({"marks": [usual]}) == drawn({"strokes": [other]})).all()


@pytest.mark.parametrize(
    "colour",
    [
        {"color": "#1E90FF"},
        {"colour": "dodgerblue"},
        {"color": "rgb(30, 144, 255)"},
        {"color": [30, 144, 255]},
        {"r": 30, "g": 144, "b": 255},
    ],
)
def test_colours_work_in_a_mark_a_batch_and_a_setter(colour):
    easel = new_easel()
    easel.call("set_color", colour)
    easel.call("draw", {"marks": [LINE]})
    assert "#1e90ff" in easel.state
    assert (drawn({"marks": [LINE | colour]}) == easel.pixels()).all()
    assert (drawn({"marks": [LINE]} | colour) == easel.pixels()).all()


@pytest.mark.parametrize("mark", [RECTANGLE, CIRCLE, {"type": "polygon", "points": TRIANGLE}])
def test_shapes_are_closed_outlines(mark):
    regions, _ = label(drawn(mark | {"pressure": 1}).min(axis=2) == 255)
    assert 0 != regions[40, 50] != regions[0, 0]


def test_a_curve_passes_through_its_points_smoothly():
    curve, stroke = (drawn({"type": kind, "points": TRIANGLE}) for kind in ("curve", "stroke"))
    assert curve[19:22, 88:91].min() < 220
    assert np.abs(curve.astype(int) - stroke).max() > 80


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (RECTANGLE | {"fill": "red"}, "no fills"),
        (RECTANGLE | {"type": "filled_rect"}, "no fills"),
        (LINE | {"type": "elipse"}, "did you mean 'ellipse'"),
        (LINE | {"color": "blurple"}, "`color`"),
        (LINE | {"width": 40}, "at most 16"),
        (LINE | {"width": 3, "size": 5}, "twice"),
        (LINE | {"pressure": 7}, "`pressure`"),
        (LINE | {"opacity": 1}, "`opacity`"),
        (LINE | {"points": [[1, 2], [3, float("nan")]]}, "index 1"),
        (LINE | {"points": [[1, 2], [3, 10**400]]}, "index 1"),
        (LINE | {"points": [[1, 2]]}, "at least 2"),
        ({"x1": 1, "y1": 2, "x2": 3, "y2": 4}, "`type` is missing"),
        ({"type": "line", "x1": 1, "y1": 2, "x2": 3}, "`y2` is missing"),
        ({"type": "ellipse", "x": 1, "y": 2, "w": 30, "h": 40}, "centre or its corner"),
        ({"type": "dot", "x": 1, "y": 2, "r": 30}, "at most 16"),
        (CIRCLE | {"rx": -3}, "`rx`"),
        (7, "must be an object"),
    ],
)
def test_a_bad_mark_is_named_and_the_rest_are_drawn(bad, cause):
    easel, clean = new_easel(), new_easel()
    reply = easel.call("draw", {"marks": [LINE, bad, CIRCLE]})
    clean.call("draw", {"marks": [LINE, CIRCLE]})
    assert reply.text.startswith("Drew 2 of 3 marks: 1 line, 1 ellipse. Skipped marks[1]: ")
    assert cause in reply.text
    assert easel.png() == clean.png()
    assert cause in easel.call("draw", {"marks": [bad]}).error
    assert easel.actions_left == clean.actions_left


def test_the_reply_accounts_for_every_mark_and_stays_short():
    away = {"type": "dot", "x": -500, "y": 5}
    text = new_easel().call("draw", {"marks": [LINE, away, *[7] * 1000, LINE, 7]}).text
    assert "Drew 2 of 1004 marks: 2 lines. Off the page or without pressure: marks[1]." in text
    assert "marks[10-1001, 1003]" in text
    assert len(text) < 1200


@pytest.mark.parametrize(
    ("marks", "cause"),
    [
        ([], "empty"),
        ([DOT] * 2_001, "2,001 marks, and the limit is 2,000"),
        ([[[5, 5]] * 20_001], "20,001 points, and the limit is 20,000"),
        ([[[0, 0], [100, 0]] * 1_002], "200,300 pixels of length, and the limit is 200,000"),
    ],
)
def test_a_batch_beyond_a_limit_is_refused_whole(marks, cause):
    easel = new_easel()
    assert cause in easel.call("draw", {"marks": marks}).error
    assert easel.pixels().min() == 255
    assert "2,000 marks, with at most 20,000 points and 200,000 pixels" in easel.instructions


def test_the_tip_cannot_become_a_fill():
    easel = new_easel(max_width=8)
    assert "at most 8" in easel.call("set_brush", {"width": 9}).error
    assert "at most 8" in easel.call("draw", {"marks": [LINE], "width": 9}).error
    assert "tip of 4 px" in easel.state


def test_a_line_from_far_away_is_clipped():
    page = drawn({"type": "line", "points": [[-1e12, 50], [1e12, 50]], "pressure": 1})
    assert (page[50].min(axis=1) < 255).all()
    assert page[:45].min() == 255


def test_schemas_are_plain():
    text = json.dumps([tool.parameters for tool in new_easel().tools])
    assert not [word for word in ("anyOf", "oneOf", "$ref", "discriminator") if word in text]


NUMBERS = st.integers(-200, 300) | st.floats(-2e12, 2e12) | st.floats(-1, 20)
VALUES = NUMBERS | st.none() | st.text(max_size=3) | st.lists(st.lists(NUMBERS, max_size=2))
NAMES = ["points", "x", "y", "w", "h", "r", "rx", "ry", "width", "color", "closed", "fill"]
KINDS = st.sampled_from(["stroke", "curve", "rect", "ellipse", "polygon", "dot"])
PATHS = st.lists(st.tuples(NUMBERS, NUMBERS), max_size=4)


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(KINDS, PATHS, st.dictionaries(st.sampled_from(NAMES), VALUES, max_size=2))
def test_any_mark_is_drawn_or_refused(kind, points, fields):
    easel = new_easel()
    reply = easel.call("draw", {"marks": [{"type": kind, "points": points} | fields]})
    assert reply.text.startswith("Drew 1") or easel.pixels().min() == 255
