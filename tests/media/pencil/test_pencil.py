"""How the pencil looks: tooth, taper, mixing, smudging and erasing."""

import hashlib
from itertools import pairwise

import numpy as np
import pytest

from impasto import Easel, Task
from impasto.core.medium import find_medium
from impasto.plugin import Picture, check_medium

PAGE = {"x1": 0, "y1": 0, "x2": 128, "y2": 128}


def new_easel(**fields):
    return Easel(Task(id="test", medium="pencil", size=(128, 128), **fields))


def call(easel, tool, args=None):
    reply = easel.call(tool, args)
    assert not reply.error, reply.error
    return easel.pixels().astype(int)


def shade(easel, color, pressure):
    """Hatch the whole page, and return its pixels."""
    marks = [{"type": "line", "points": [[-40, y], [170, y]]} for y in range(-4, 134, 5)]
    return call(easel, "draw", {"marks": marks, "color": color, "pressure": pressure, "width": 6})


def darkness(pixels):
    return (255 - pixels).mean(axis=2)


def test_it_conforms():
    check_medium("pencil")


def test_this_version_always_gives_the_same_pixels():
    """If this fails because the look was changed, raise the medium's version."""
    easel, medium = new_easel(), find_medium("pencil")
    for example in medium.examples():
        call(easel, *example)
    digest = hashlib.sha256(easel.pixels().tobytes()).hexdigest()[:16]
    assert (medium.version, digest) == (1, "8ff5ba2c779ff822")


def test_the_tooth_catches_more_as_pressure_rises():
    pages = [darkness(shade(new_easel(), "black", p)) for p in (0.1, 0.3, 0.5, 0.7, 1)]
    assert all(a.mean() + 10 < b.mean() for a, b in pairwise(pages))
    assert (pages[1] < 25).mean() > 0.15
    assert (pages[4] < 25).mean() < 0.01
    assert np.abs(np.diff(pages[2], axis=1)).mean() > 10


def test_the_grain_belongs_to_the_paper():
    one, other = new_easel(), new_easel()
    call(other, "draw", {"marks": [{"type": "dot", "x": 0, "y": 0}]})
    first, second = (darkness(shade(easel, "black", 0.4)).ravel() for easel in (one, other))
    assert 0.4 < np.corrcoef(first, second)[0, 1] < 0.99


def test_a_stroke_tapers_at_both_ends():
    mark = {"type": "stroke", "points": [[4, 64], [124, 64]], "width": 10, "pressure": 1}
    drawn = darkness(call(new_easel(), "draw", {"marks": [mark]}))
    ink, thickness = drawn.sum(axis=0), (drawn > 0).sum(axis=0)
    for end in 6, 121:
        assert 0 < ink[end] < 0.6 * ink[40:80].mean()
        assert thickness[end] < thickness[60] <= 12


def test_joints_are_no_darker_than_the_rest():
    whole, jointed = ([[x, 64] for x in range(4, 125, step)] for step in (120, 3))
    pages = [call(new_easel(), "draw", {"marks": [points]}) for points in (whole, jointed)]
    assert darkness(pages[1]).sum() == pytest.approx(darkness(pages[0]).sum(), rel=0.05)


@pytest.mark.parametrize("pressure", [0.4, 0.7, 1])
@pytest.mark.parametrize(("yellow", "blue"), [("yellow", "blue"), ("gold", "royalblue")])
def test_blue_over_yellow_turns_green(yellow, blue, pressure):
    easel = new_easel()
    shade(easel, yellow, pressure)
    r, g, b = shade(easel, blue, pressure).mean(axis=(0, 1))
    assert g > r + 8
    assert g > b + 8


@pytest.mark.parametrize("colour", [(200, 40, 60), (0, 0, 255), (90, 60, 200), (128, 128, 128)])
def test_layers_saturate_at_the_pencils_colour(colour):
    easel = new_easel()
    layers = [shade(easel, colour, 0.7) for _ in range(20)]
    tones = [darkness(layer).mean() for layer in layers]
    assert tones[1] - tones[0] > 20 * abs(tones[-1] - tones[-2])
    assert np.abs(np.median(layers[-1], axis=(0, 1)) - colour).max() <= 2
    assert (layers[-1] >= np.array(colour) - 1).all()


@pytest.mark.parametrize("strength", [0.2, 1])
def test_smudging_moves_pigment_and_invents_none(strength):
    easel = new_easel()
    marks = [[[x, 0], [x, 128]] for x in (10, 40, 50, 60)]
    before = call(easel, "draw", {"marks": marks, "color": "red", "pressure": 1})
    after = call(easel, "smudge", {"x1": 100, "y1": 200, "x2": 20, "y2": 30, "strength": strength})
    assert 0.95 < darkness(after).sum() / darkness(before).sum() < 1.005
    assert darkness(before)[60:, 45].max() == 0 < darkness(after)[60:, 45].min()
    assert (after[..., 0] == 255).all()
    assert (after[:30] == before[:30]).all()
    assert (after[:, :20] == before[:, :20]).all()


def test_smudging_bare_paper_leaves_it_bare():
    assert call(new_easel(), "smudge", PAGE).min() == 255


@pytest.mark.parametrize(
    "region",
    [
        {"x1": 100, "y1": 20, "x2": 128, "y2": 50},
        {"x1": 900, "y1": 50, "x2": 100, "y2": "20"},
        {"x0": 100, "y0": 20, "x1": 140, "y1": 50},
        {"x": 100, "y": 20, "w": 50, "h": 30},
        {"x": 150, "y": 50, "width": -50, "height": -30},
        {"points": [[100, 50], [1e9, 20]]},
    ],
)
def test_erasing_lifts_exactly_its_region(region):
    easel = new_easel()
    expected = shade(easel, "navy", 1)
    expected[20:50, 100:] = 255
    assert (call(easel, "erase", region) == expected).all()


@pytest.mark.parametrize("tool", ["erase", "smudge"])
def test_regions_off_the_page_or_tiny_do_no_harm(tool):
    easel = new_easel()
    before = shade(easel, "navy", 1)
    assert (call(easel, tool, {"x1": -50, "y1": 0, "x2": -10, "y2": 99}) == before).all()
    assert "nothing changed" in easel.steps[-1].text
    assert (call(easel, tool, {"x1": 5, "y1": 5, "x2": 6, "y2": 6})[6:] == before[6:]).all()


def test_a_starting_picture_stays_exact_until_it_is_drawn_over():
    start = np.random.default_rng(0).integers(0, 256, (128, 128, 3), np.uint8)
    easel = new_easel(start=Picture.from_pixels(start))
    assert (easel.pixels() == start).all()
    drawn = call(easel, "draw", {"marks": [[[0, 0], [128, 128]]], "pressure": 1})
    rows, columns = np.nonzero((drawn != start).any(axis=2))
    assert len(rows) > 200
    assert np.abs(rows - columns).max() <= 4
    assert (call(easel, "clear_canvas") == start).all()


def test_setters_are_free_and_inline_style_does_not_last():
    easel = new_easel(max_actions=5)
    call(easel, "set_color", {"r": 255, "g": 0, "b": 0})
    call(easel, "set_brush", {"size": "9"})
    call(easel, "set_pressure", {"pressure": 0.25})
    assert easel.actions_left == 5
    marks = [[[0, 20], [128, 20]], {"points": [[0, 60], [128, 60]], "color": "lime"}]
    call(easel, "draw", {"marks": marks, "color": "blue", "width": 3, "pressure": 1})
    drawn = call(easel, "draw", {"marks": [[[0, 100], [128, 100]]]})
    assert [drawn[y].mean(axis=0).argmax() for y in (20, 60, 100)] == [2, 1, 0]
    assert easel.state == "Your pencil is #ff0000, with a tip of 9 px and a pressure of 0.25."
    assert easel.actions_left == 3
