"""The ink and pencil baselines."""

from dataclasses import replace

import numpy as np
import pytest
import skimage.data
from PIL import Image

from impasto import Easel, Task
from impasto.imaging.classic import flat_colour, ssim
from impasto.imaging.likeness import Likeness
from impasto.media.ink import baseline as ink
from impasto.media.pencil import baseline as pencil
from impasto.plugin import Picture

PAINTERS = {"ink": ink, "pencil": pencil}
both_media = pytest.mark.parametrize("medium", list(PAINTERS))


def photograph(size=(160, 160)):
    return np.asarray(Image.fromarray(skimage.data.astronaut()).resize(size))


def task_for(pixels, medium, budget=None, **options):
    target = Picture.from_pixels(pixels)
    return Task(
        id="t", medium=medium, size=target.size, target=target, max_actions=budget, options=options
    )


def drawn(task):
    """The baseline's easel, after checking that it kept every rule."""
    easel = Easel(task)
    for call in PAINTERS[task.medium].calls(easel):
        if easel.done:
            assert not easel.uses_budget(call.tool)
            break
        reply = easel.call(*call)
        assert not reply.error
        assert "Skipped" not in reply.text
    return easel


def likeness(easel):
    return Likeness(easel.task.target.pixels)(easel.pixels())


def line_art(*, without_circle=False):
    easel = Easel(Task(id="t", medium="ink", size=(300, 300)))
    easel.call("draw_line", {"x1": 20, "y1": 30, "x2": 280, "y2": 120, "width": 5})
    easel.call("draw_line", {"x1": 30, "y1": 130, "x2": 260, "y2": 20, "width": 5})
    if not without_circle:
        ring = [[100, 220], [150, 170], [200, 220], [150, 270], [100, 220]]
        easel.call("draw_spline", {"points": ring, "color": "crimson", "width": 3})
    return easel.pixels()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("medium", "expected"), [("ink", {5: 0.05, 40: 0.43}), ("pencil", {1: 0.41, 5: 0.89})]
)
def test_more_actions_give_a_better_picture(medium, expected):
    scores = {n: likeness(drawn(task_for(photograph((256, 256)), medium, n))) for n in expected}
    assert scores == pytest.approx(expected, abs=0.04)


@both_media
def test_it_is_deterministic(medium):
    task = task_for(photograph((64, 64)), medium, 8)
    assert drawn(task).png() == drawn(task).png()


@both_media
@pytest.mark.parametrize("size", [(16, 16), (97, 1), (2, 40), (1400, 9)])
def test_odd_canvases(medium, size):
    assert drawn(task_for(photograph(size), medium, 10)).pixels().min() < 200


@both_media
@pytest.mark.parametrize("colour", [(255, 255, 255), (252, 252, 252), (0, 0, 0), (30, 90, 200)])
def test_flat_targets(medium, colour):
    easel = drawn(task_for(np.full((48, 48, 3), colour, np.uint8), medium, 20))
    assert np.abs(easel.pixels().mean(axis=(0, 1)) - colour).max() < 45


@pytest.mark.slow
@pytest.mark.parametrize(
    ("medium", "options"),
    [
        ("ink", {"fixed_style": True}),
        ("ink", {"max_width": 2, "max_polyline_points": 2}),
        ("pencil", {"max_width": 4, "max_marks": 7, "max_points": 9}),
        ("pencil", {"max_length": 100}),
        ("pencil", {"published_tools": True}),
    ],
)
def test_it_keeps_to_the_options(medium, options):
    assert drawn(task_for(photograph(), medium, 12, **options)).result.actions >= 10


def test_line_art_is_traced_in_its_own_strokes():
    easel = drawn(task_for(line_art(), "ink"))
    assert easel.result.actions <= 4
    wrong = np.abs(easel.pixels().astype(int) - line_art()).max(axis=2) > 128
    assert wrong.sum() < 0.03 * (line_art().min(axis=2) < 128).sum()


def test_a_short_budget_is_met_by_going_back_over_lines():
    assert likeness(drawn(task_for(line_art(), "ink", 2))) > 0.9


@both_media
def test_inpainting_adds_only_the_missing_line(medium):
    start = line_art(without_circle=True)
    easel = drawn(replace(task_for(line_art(), medium), start=Picture.from_pixels(start)))
    assert (easel.pixels()[:160] == start[:160]).all()
    assert Likeness(line_art(), start)(easel.pixels()) > 0.6


@both_media
def test_inpainting_fills_only_the_hole(medium):
    target, start = photograph(), photograph().copy()
    start[40:110, 50:120] = 255
    easel = drawn(replace(task_for(target, medium, 30), start=Picture.from_pixels(start)))
    changed = (easel.pixels() != start).any(axis=2)
    assert changed[40:110, 50:120].mean() > 0.5
    changed[36:114, 46:124] = False
    assert not changed.any()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "expected"), [("prunus-in-moonlight", 0.75), ("rain-steam-and-speed", 0.54)]
)
def test_pencil_draws_even_the_faintest_paintings_well(shared, name, expected):
    easel = drawn(Task.from_image(shared / "paintings" / f"{name}.jpg", "pencil"))
    target = easel.task.target.pixels
    assert ssim(target, easel.pixels()) > ssim(target, flat_colour(target))
    assert likeness(easel) == pytest.approx(expected, abs=0.04)
    assert any(step.tool == "view_canvas" for step in easel.steps)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "expected"), [("great-wave", 0.76), ("pajeokdo", 0.52)])
def test_ink_is_recognisable_in_200_actions(shared, name, expected):
    easel = drawn(Task.from_image(shared / "paintings" / f"{name}.jpg", "ink"))
    assert likeness(easel) == pytest.approx(expected, abs=0.04)
