import hashlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from impasto import Easel, Task
from impasto.core.medium import find_medium
from impasto.media.ink.strokes import STROKES

LINE = {"x1": 10, "y1": 50, "x2": 90, "y2": 50}


def page(size=100, **options):
    return Easel(Task.from_prompt("anything", size=size, **options))


def drawn(tool, args, **options):
    easel = page(**options)
    assert easel.call(tool, args).error is None
    return easel.pixels()


def darkness(pixels):
    return 1 - pixels[..., 0] / 255


@pytest.mark.parametrize("width", [0.5, 1, 2, 5, 10])
@pytest.mark.parametrize("end", [(80, 20), (20, 80), (68, 56)])
def test_a_line_lays_its_width_times_its_length(width, end):
    line = {"x1": 20, "y1": 20, "x2": end[0], "y2": end[1], "width": width, "rounded": False}
    assert darkness(drawn("draw_line", line)).sum() == pytest.approx(60 * width, rel=0.03)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.tuples(*[st.floats(-40, 100, width=32)] * 2), min_size=2, max_size=5),
    st.floats(1, 12),
)
def test_ink_matches_a_distance_field_over_the_whole_page(points, width):
    centres = np.stack(np.meshgrid(np.arange(60), np.arange(60)), -1) + 0.5
    distance = np.full((60, 60), np.inf)
    for start, end in zip(np.array(points), np.array(points[1:]), strict=False):
        t = np.clip(
            (centres - start) @ (end - start) / max((end - start) @ (end - start), 1e-18), 0, 1
        )
        nearest = start + t[..., None] * (end - start)
        distance = np.minimum(distance, np.linalg.norm(centres - nearest, axis=-1))
    pixels = drawn("draw_polyline", {"points": points, "width": width}, size=60)
    assert np.abs(darkness(pixels) - np.clip(width / 2 + 0.5 - distance, 0, 1)).max() < 0.005


def test_a_spline_passes_through_its_points_at_its_width():
    points = [[10, 80], [30, 20], [60, 70], [90, 15]]
    thin, thick = (darkness(drawn("draw_spline", {"points": points, "width": w})) for w in (3, 6))
    assert all(thin[y, x] == 1 for x, y in points)
    assert thick.sum() / thin.sum() == pytest.approx(2, rel=0.05)


def test_a_curve_is_a_cubic_bezier():
    curve = {"x1": 10, "y1": 90, "cx1": 10, "cy1": 10, "cx2": 90, "cy2": 10, "x2": 90, "y2": 90}
    assert np.flatnonzero(darkness(drawn("draw_curve", curve))[:, 50] > 0.5).tolist() == [29, 30]


def test_the_original_harness_spellings_draw_the_same():
    ours = drawn("draw_polyline", {"points": [[5, 5], [60.5, 70]], "color": "#c82828"})
    points = '[{"x": "5", "y": 5}, {"x": 60.5, "y": "70"}]'
    theirs = {"points": points, "r": 200, "g": "40", "b": 40.0, "rounded": True, "focus": "roof"}
    assert np.array_equal(ours, drawn("draw_polyline", theirs))


def test_far_strokes_are_clipped():
    far = drawn("draw_line", {"x1": -1e9, "y1": 50, "x2": 1e9, "y2": 50})
    assert darkness(far).sum() == 200
    easel = page()
    assert "missed the page" in easel.call("draw_line", LINE | {"y1": -30, "y2": -30}).text


def test_undo_takes_back_whole_strokes_in_order():
    easel, before = page(), []
    for call in find_medium("ink").examples():
        if call.tool in STROKES:
            before.append(easel.png())
            easel.call(*call)
    while before:
        assert easel.call("undo").error is None
        assert easel.png() == before.pop()
    assert "no stroke" in easel.call("undo").error


def test_options():
    white = LINE | {"color": [252, 255, 250]}
    assert "erase" in page().call("draw_line", white).error
    assert page(ban_white=False).call("draw_line", white).error is None
    styled = drawn("draw_line", LINE | {"color": "red", "width": 9}, fixed_style=True)
    assert np.array_equal(styled, drawn("draw_line", LINE))
    assert "at most 10" in page(max_width=10).call("draw_line", LINE | {"width": 11}).error
    many = {"points": [[n, n] for n in range(9)]}
    assert "at most 8" in page(max_spline_points=8).call("draw_spline", many).error
    assert "no tool" in page().call("reset").error
    assert "no tool" in page(notes=False).call("update_notes", {"notes": "x"}).error

    easel = page(reset=True)
    easel.call("draw_line", LINE)
    easel.call("reset")
    assert easel.pixels().min() == 255


def test_version_one_always_gives_these_pixels():
    easel = page(128)
    for call in find_medium("ink").examples():
        easel.call(*call)
    digest = hashlib.sha256(easel.pixels().tobytes()).hexdigest()[:16]
    assert (find_medium("ink").version, digest) == (1, "1539004ccd14498a")
