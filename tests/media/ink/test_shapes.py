"""Circles, ellipses, arcs, and several strokes in one call."""

import json
import math
import tracemalloc

import numpy as np
import pytest

from impasto.core import interruption
from impasto.core.action import Call
from impasto.core.medium import find_medium
from impasto.media.ink.curves import direction
from tests.media.ink.test_ink import LINE, darkness, drawn, page

CIRCLE = {"cx": 50, "cy": 50, "radius": 30}
STROKES = [
    {"type": "line"} | LINE,
    {"type": "circle", "color": "red"} | CIRCLE,
    {"type": "spline", "points": [[5, 5], [60, 30], [20, 90]], "width": 6},
]


def test_sine_and_cosine_are_right():
    for degrees in [*np.linspace(-800, 800, 1237), 0.0, 45.0, 90.0]:
        angle = math.radians(degrees)
        assert direction(degrees) == pytest.approx((math.cos(angle), math.sin(angle)), abs=1e-14)


@pytest.mark.parametrize(("cx", "radius"), [(50.3, 30.5), (50, 4), (-2950, 3000)])
def test_a_circle_is_true_to_a_twentieth_of_a_pixel(cx, radius):
    y, x = np.indices((100, 100)) + 0.5
    expected = np.clip(2 - np.abs(np.hypot(x - cx, y - 50) - radius), 0, 1)
    circle = {"cx": cx, "cy": 50, "radius": radius, "width": 3}
    assert np.abs(darkness(drawn("draw_circle", circle)) - expected).max() < 0.055


def test_an_ellipse_turns_clockwise():
    ellipse = {"cx": 50, "cy": 50, "rx": 40, "ry": 10, "width": 3}
    level, turned = (darkness(drawn("draw_ellipse", ellipse | {"rotation": a})) for a in (0, 45))
    assert level[50, 90] == level[60, 50] == turned[78, 78] == turned[43, 57] == 1
    assert turned[22, 78] == level[50, 50] == 0


@pytest.mark.parametrize(
    ("start", "end", "inked"),
    [
        (-10, 10, "right"),
        (350, 10, "right"),
        (10, 350, "down left up"),
        (170, 100, "right down left up"),
        (190, 10, "right up"),
        (20, 1e9, "right down left up"),
        (360, 0, "right down left up"),
    ],
)
def test_an_arc_runs_clockwise_from_start_to_end(start, end, inked):
    ink = darkness(drawn("draw_arc", CIRCLE | {"start_angle": start, "end_angle": end}))
    places = {"right": (50, 80), "down": (80, 50), "left": (50, 20), "up": (20, 50)}
    assert [name for name, place in places.items() if ink[place] > 0.5] == inked.split()


def test_r_is_a_radius_unless_it_comes_with_g_and_b():
    red = drawn("draw_circle", CIRCLE | {"color": "red"})
    assert (drawn("draw_circle", {"center": [50, 50], "r": 30, "colour": "red"}) == red).all()
    assert (drawn("draw_circle", CIRCLE | {"r": 255, "g": 0, "b": 0}) == red).all()


def test_a_list_is_drawn_charged_and_undone_stroke_by_stroke():
    together, apart, before = page(), page(), []
    for stroke in STROKES:
        before.append(apart.png())
        args = {"color": "navy"} | stroke
        apart.call(f"draw_{args.pop('type')}", args)
    reply = together.call("draw_strokes", {"strokes": STROKES, "color": "navy"})
    assert reply.text == "Drew 3 strokes. Actions left: 197."
    assert together.png() == apart.png()
    while before:
        together.call("undo")
        assert together.png() == before.pop()
    assert "no stroke" in together.call("undo").error


def test_a_list_may_hold_whole_calls_and_come_as_text():
    strokes = json.dumps([{"tool": "draw_line", "args": LINE}])
    assert (drawn("draw_strokes", {"strokes": strokes}) == drawn("draw_line", LINE)).all()


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (STROKES[0] | {"color": "white"}, "erase"),
        (STROKES[0] | {"width": 33}, "at most 32"),
        (STROKES[0] | {"radius": 3}, "no argument `radius`"),
        ({"type": "polyline", "points": [[1, 2]] * 65}, "at most 64"),
        ({"type": "arc", "start_angle": 5, "end_angle": 5} | CIRCLE, "equal angles"),
        ({"type": "cirle"} | CIRCLE, "did you mean 'circle'"),
        ({"type": "strokes", "strokes": STROKES}, "no type"),
        ({"tool": "draw_line", "args": 7}, "arguments"),
        (LINE, "`type`"),
    ],
)
def test_one_bad_stroke_refuses_the_whole_list(bad, cause):
    easel = page()
    error = easel.call("draw_strokes", {"strokes": [*STROKES, bad]}).error
    assert "strokes[3]" in error
    assert cause in error
    assert (easel.pixels().min(), easel.actions_left) == (255, 200)
    assert "no stroke" in easel.call("undo").error


def test_a_list_is_no_way_round_the_budget():
    easel = page(max_actions=2)
    assert "3 actions" in easel.call("draw_strokes", {"strokes": STROKES}).error
    assert "1 to 200" in easel.call("draw_strokes", {"strokes": []}).error
    assert "1 to 200" in easel.call("draw_strokes", {"strokes": STROKES * 67}).error
    assert easel.pixels().min() == 255
    easel.call("draw_strokes", {"strokes": STROKES[:2]})
    assert easel.done


def test_an_interrupted_list_leaves_no_trace():
    easel, polls = page(), iter(range(2))
    with interruption.checked_by(lambda: next(polls)), pytest.raises(StopIteration):
        easel.call("draw_strokes", {"strokes": STROKES})
    assert (easel.pixels().min(), easel.steps) == (255, [])


def test_huge_shapes_and_endless_points_take_little_memory():
    far = [[(-1) ** n * 1e12, n * 1e10] for n in range(64)]
    strokes = [{"type": "spline", "points": far}, {"type": "circle"} | CIRCLE | {"radius": 1e12}]
    easel = page()
    easel.call("draw_strokes", {"strokes": strokes})
    tracemalloc.start()
    assert "missed the page" in easel.call("draw_strokes", {"strokes": strokes * 50}).text
    assert "split" in easel.call("draw_spline", {"points": "[" + "0," * 99_999 + "0]"}).error
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5e6


def test_the_detectors_see_every_stroke():
    calls = [Call("draw_circle", CIRCLE), Call("draw_strokes", {"strokes": STROKES}), Call("undo")]
    strokes = find_medium("ink").strokes(page().task, enumerate(calls, 1), 99)
    assert [(s.step, s.kept) for s in strokes] == [(1, True), (2, True), (2, True), (2, False)]
    assert np.hypot(*(strokes[2].points - 50).T) == pytest.approx(30)
