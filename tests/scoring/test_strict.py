"""`solved` and `strict_f`, on honest work, on single mistakes and on attempts to beat them."""

from itertools import pairwise, product

import numpy as np
import pytest

from impasto import Easel
from impasto.agents.oracle import oracle_calls
from impasto.scoring.lines.strict import StrictMatcher
from impasto.suites.figures_hard.suite import HardFigure
from tests.figures import figure, graded, ink_calls, moved
from tests.hard_figures import answer, by_eye, drawn, hard, points_of, restyled, sized, through


def match(task, calls):
    return StrictMatcher(task)(drawn(task, calls))


def statuses(result):
    return {part["status"] for part in result.parts}


def given(task):
    return ink_calls(part for part in task.key.parts if part.given)


def line(start, end, colour="black", width=3):
    return through(("draw_line", {"color": colour, "width": width}), [start, end])


@pytest.mark.slow
def test_an_episode_of_either_suite_is_graded(tmp_path):
    for task in hard("ray", 1), figure("house", 2):
        scores, details = graded(task, answer(task), tmp_path / task.id, "strict")
        assert scores == {"solved": 1, "strict_f": pytest.approx(1)}
        assert (details["tolerance"], details["added"]) == (3, [])
    assert graded(task, [], tmp_path / "blank", "strict")[0] == {"solved": 0, "strict_f": 0}


@pytest.mark.slow
@pytest.mark.parametrize("family", ["tangles", "pens", "handwriting", "fractal", "solid"])
def test_work_within_the_tolerance_is_solved_in_any_order(family):
    task = hard(family, 2)
    result = match(task, by_eye(answer(task), 2.5))
    assert result.solved
    assert result.f > 0.99


@pytest.mark.slow
@pytest.mark.parametrize("mirrored", [0, 1])
def test_a_stroke_that_is_crowded_all_along_is_judged_fairly(mirrored):
    task = sized(f"fractal-{mirrored}", branches=3, steps=5, mirrored=mirrored)
    matcher, calls = StrictMatcher(task), answer(task)
    assert matcher(drawn(task, by_eye(calls, 2.5))).solved
    crowded = (25, 74)[mirrored]
    rest = calls[:crowded] + calls[crowded + 1 :]
    for wrong in [], restyled([calls[crowded]], color="blue"), restyled([calls[crowded]], width=9):
        assert not matcher(drawn(task, rest + wrong)).solved


@pytest.mark.slow
def test_the_tolerance_is_three_pixels():
    task = hard("maze", 1)
    assert match(task, [moved(call, 2, 2) for call in answer(task)]).solved
    result = match(task, [moved(call, 3.6, 3.6) for call in answer(task)])
    assert (result.solved, statuses(result)) == (False, {"wrong place"})
    assert result.f < 0.05


def test_how_a_line_is_divided_does_not_matter():
    task = hard("series", 2)
    sides = [
        through(call, points_of(call)[k : k + 2])
        for call in answer(task)
        for k in range(len(points_of(call)) - 1)
    ]
    assert match(task, sides).solved


@pytest.mark.parametrize(
    ("style", "status"),
    [
        ({"width": 3}, "wrong width"),
        ({"width": 9}, "wrong width"),
        ({"color": "red"}, "wrong colour"),
        ({"color": "black"}, "wrong colour"),
    ],
)
def test_colour_and_width_must_be_right(style, status):
    task = figure("waves", 1)
    calls = restyled(answer(task), **style)
    result = match(task, calls)
    assert {call[1]["width"] for call in answer(task)} == {6}
    assert status in statuses(result)
    assert result.f < 0.1


def test_a_colour_that_is_judged_by_eye_is_right():
    task = figure("waves", 1)
    calls = [
        (tool, args | {"color": [min(255, v + 12) for v in bytes.fromhex(args["color"][1:])]})
        for tool, args in answer(task)
    ]
    assert match(task, restyled(calls, width=5)).solved


@pytest.mark.slow
def test_one_wrong_stroke_among_hundreds_is_not_solved():
    task = hard("pens", 2)
    matcher, (first, *rest) = StrictMatcher(task), answer(task)
    other = next(call[1] for call in rest if call[1]["color"] != first[1]["color"])
    width = {3: 6, 6: 3, 11: 6}[first[1]["width"]]
    for wrong in [], restyled([first], color=other["color"]), restyled([first], width=width):
        result = matcher(drawn(task, wrong + rest))
        assert not result.solved
        assert 0.98 < result.f < 1


@pytest.mark.slow
@pytest.mark.parametrize("family", ["knots", "braids"])
def test_drawing_through_any_one_gap_is_not_solved(family):
    task = hard(family, 2)
    matcher, calls = StrictMatcher(task), answer(task)
    ends = [(call, points_of(call)[-1], points_of(b)[0]) for call, b in pairwise(calls)]
    bridges = [
        through(call, [end, start]) for call, end, start in ends if 40 < abs(end - start) < 49
    ]
    assert len(bridges) > 10
    for bridge in bridges[::3]:
        assert not matcher(drawn(task, [*calls, bridge])).solved


@pytest.mark.slow
def test_missing_any_one_exception_is_not_solved():
    task = sized("exceptions-hard-v1-024", side=12, corners=10, odd=12, shift=12, tilt=5)
    matcher, calls, mended = StrictMatcher(task), answer(task), 0
    for index, call in enumerate(calls):
        # Every second motif along a row is the same.
        like = np.array([points_of(other) for other in calls[index % 24 :: 24]])
        offsets = points_of(call) - like
        shifts = np.median(offsets.real, axis=1) + 1j * np.median(offsets.imag, axis=1)
        placed = like + shifts[:, None]
        regular = np.median(placed.real, axis=0) + 1j * np.median(placed.imag, axis=0)
        if abs(regular - points_of(call)).max() > 8:
            mended += 1
            others = calls[:index] + calls[index + 1 :]
            assert not matcher(drawn(task, [*others, through(call, regular)])).solved
    assert mended == task.provenance["parameters"]["odd"]


def test_a_small_stray_mark_costs():
    task = hard("reflection", 1)
    result = match(task, [*answer(task), line(6 + 6j, 10 + 6j, width=1)])
    assert (result.solved, statuses(result), len(result.added)) == (False, {"right"}, 1)
    assert result.f < 1


@pytest.mark.slow
def test_drawing_every_corridor_of_a_maze_does_not_pay():
    task = sized("maze-hard-v1-001", side=20)
    [route, *_] = answer(task)
    lanes = 32 + 48 * (np.arange(20) + 0.5)
    every = [through(route, [at + 56j, at + 968j]) for at in lanes]
    every += [through(route, [at * 1j + 56, at * 1j + 968]) for at in lanes]
    result = match(task, every)
    assert not result.solved
    assert result.recall > 0.8
    assert result.f < 0.3


@pytest.mark.slow
def test_hedging_with_broad_or_doubled_lines_does_not_pay():
    task = hard("series", 1)
    matcher, calls = StrictMatcher(task), answer(task)
    doubled = [moved(call, dx, dy) for call in calls for dx, dy in product((-3, 3), repeat=2)]
    for hedge in restyled(calls, width=9), restyled(calls, width=32), doubled:
        result = matcher(drawn(task, hedge))
        assert not result.solved
        assert result.f < 0.1
    assert matcher(drawn(task, restyled(doubled, width=1))).f < 0.1


@pytest.mark.slow
def test_a_flooded_page_scores_nothing():
    task = hard("tiling", 1)
    for colour in answer(task)[0][1]["color"], "#000000":
        page = np.full((1024, 1024, 3), list(bytes.fromhex(colour[1:])), np.uint8)
        assert StrictMatcher(task)(page).f == 0


@pytest.mark.slow
@pytest.mark.parametrize("family", ["tiling", "solid", "fractal", "ray"])
def test_retracing_what_is_given_earns_nothing(family):
    # In other trees, more of the missing branches happen to lie along given ones.
    task = sized(f"{family}-hard-v1-t2-00", **HardFigure(family, 2, 0).parameters)
    matcher, style = StrictMatcher(task), answer(task)[0][1]
    assert matcher(task.start.pixels).f == 0
    assert matcher(drawn(task, given(task))).f == 0
    assert matcher(drawn(task, restyled(given(task), color=style["color"]))).f < 0.02


def test_painting_over_a_given_line_is_not_solved():
    task = hard("reflection", 1)
    matcher, mirror = StrictMatcher(task), given(task)[0]
    middle = points_of(mirror).mean()
    dab = line(middle, middle, "#f5f5f5", 8)
    for spoiler in (
        [dab],
        restyled([mirror], color="#f5f5f5", width=8),
        restyled([mirror], color="red"),
    ):
        result = matcher(drawn(task, answer(task) + spoiler))
        assert (result.solved, statuses(result)) == (False, {"right", "damaged"})
        assert result.f < 1


@pytest.mark.slow
@pytest.mark.parametrize("size", [256, (900, 500), 2048])
def test_the_tolerance_scales_with_the_canvas(size):
    task = hard("knots", 1, size=size)
    matcher, unit = StrictMatcher(task), min(task.size) / 1024
    assert matcher(drawn(task, by_eye(answer(task), 2 * unit))).solved
    assert matcher(drawn(task, [moved(call, 12 * unit, 0) for call in answer(task)])).f < 0.4


@pytest.mark.slow
def test_the_grain_of_a_pencil_costs_little():
    task = sized("tangles-hard-v1-000", "pencil", curves=2, length=2000, radius=70, crossings=8)
    easel = Easel(task)
    for call in oracle_calls(task):
        easel.call(*call)
    assert StrictMatcher(task)(easel.pixels()).solved


@pytest.mark.slow
def test_a_program_can_solve_a_task(tmp_path):
    task = hard("exceptions", 1, medium="code")
    source = "ctx.lineJoin = 'round';\n" + "".join(
        f"ctx.strokeStyle = '{args['color']}'; ctx.lineWidth = {args['width']}; ctx.beginPath();"
        + "".join(f"ctx.lineTo({x}, {y});" for x, y in args["points"])
        + "ctx.stroke();\n"
        for _, args in answer(task)
    )
    assert graded(task, [("write_program", {"source": source})], tmp_path, "strict")[0]["solved"]
