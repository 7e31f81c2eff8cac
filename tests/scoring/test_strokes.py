from dataclasses import replace
from random import Random

import numpy as np
import pytest
from PIL import Image, ImageDraw

from impasto import Easel, Episode, Task
from impasto.agents.oracle import oracle_calls
from impasto.core.metric import Grader
from impasto.scoring.lines.centre_lines import CentreLines, ink_in
from impasto.scoring.lines.match import StrokeMatcher
from impasto.scoring.strokes import METRIC
from tests.figures import figure, first, graded, ink_calls, moved


@pytest.fixture
def score(tmp_path_factory):
    def score(task, calls):
        roomy = replace(task, max_actions=500)
        return graded(roomy, calls, tmp_path_factory.mktemp("episode"), "strokes")

    return score


def test_a_copy_is_perfect_and_a_blank_page_is_not(score):
    task = figure("house", 2)
    copy, details = score(task, ink_calls(task.key.parts))
    assert (copy["stroke_f"], copy["stroke_displacement"]) == (pytest.approx(1), 0)
    assert (copy["parts_drawn"], copy["parts_added"]) == (len(task.key.parts), 0)
    assert details["parts"][0]["name"] == "walls"
    blank, _ = score(task, [])
    assert (blank["stroke_f"], blank["stroke_displacement"]) == (0, None)
    assert blank["parts_missed"] == len(task.key.parts)


def test_missed_parts_cost_recall_and_added_ones_precision(score):
    task = figure("repeats", 2)
    count, parts = len(task.key.parts), task.key.parts
    fewer, details = score(task, ink_calls(parts[:-2]))
    assert fewer["stroke_recall"] == pytest.approx(1 - 2 / count, abs=0.02)
    assert fewer["stroke_precision"] == pytest.approx(1)
    missed = [part["name"] for part in details["parts"] if part["status"] == "missed"]
    assert missed == [part.name for part in parts[-2:]]

    stray = "draw_line", {"x1": 10, "y1": 10, "x2": 1000, "y2": 10}
    more, details = score(task, [*ink_calls(parts), stray])
    assert more["stroke_recall"] == pytest.approx(1)
    assert more["stroke_precision"] < 0.95
    assert details["added"] == [pytest.approx([10, 10, 1000, 10], abs=4)]


def test_a_small_shift_is_forgiven_but_measured(score):
    task = figure("waves", 1)
    near, _ = score(task, [moved(call, 0, 8) for call in ink_calls(task.key.parts)])
    far, _ = score(task, [moved(call, 0, 45) for call in ink_calls(task.key.parts)])
    assert near["stroke_f"] > 0.98
    assert near["stroke_displacement"] == pytest.approx(100 * 7 / 1024, abs=0.15)
    assert far["stroke_f"] < 0.1


def test_how_lines_are_divided_or_coloured_does_not_matter(score):
    task = figure("mazes", 2)
    calls = []
    for tool, args in ink_calls(task.key.parts):
        if tool == "draw_polyline":
            points = args["points"]
            calls += [(tool, {"points": points[k : k + 2]}) for k in range(len(points) - 1)]
        else:
            calls.append((tool, args | {"color": "black", "width": 2}))
    assert score(task, calls)[0]["stroke_f"] > 0.98


def test_undone_and_invisible_strokes_do_not_count(score):
    task = figure("stars", 1)
    calls = ink_calls(task.key.parts)
    wrong = "draw_line", {"x1": 0, "y1": 0, "x2": 999, "y2": 999}
    assert score(task, calls + [("undo",)] * len(calls))[0]["stroke_f"] == 0
    assert score(task, [(t, args | {"color": "#f8f8f8"}) for t, args in calls])[0]["stroke_f"] == 0
    assert score(task, [*calls, wrong, ("undo",)])[0]["stroke_f"] == pytest.approx(1)


def test_diagonal_lines_are_not_lost():
    for width in range(2, 10):
        easel = Easel(Task.from_prompt("A line", size=256))
        easel.call("draw_line", {"x1": 20, "y1": 20, "x2": 220, "y2": 220, "width": width})
        length = CentreLines.of(ink_in(easel.pixels())).lengths.sum()
        assert length == pytest.approx(200 * 2**0.5, rel=0.05)


def test_a_broad_pen_does_not_buy_tolerance(score):
    task = figure("shapes", 1)
    broad = [(tool, args | {"width": 32}) for tool, args in ink_calls(task.key.parts)]
    assert score(task, broad)[0]["stroke_precision"] < 0.5


def scribbles():
    random = Random(0)
    for count, width in (60, 3), (300, 2), (40, 32), (900, 32):
        yield [[(random.uniform(60, 960), random.uniform(60, 960)) for _ in range(count)]], width
    for gap in 10, 25, 50:
        level = [[(60, y), (960, y)] for y in range(60, 960, gap)]
        yield level + [[point[::-1] for point in line] for line in level], 2


@pytest.mark.slow
@pytest.mark.parametrize("family", ["nested", pytest.param("mazes", marks=pytest.mark.slow)])
def test_no_scribble_wins(family):
    match = StrokeMatcher(figure(family, 4))
    for lines, width in scribbles():
        page = Image.new("RGB", (1024, 1024), "white")
        for line in lines:
            ImageDraw.Draw(page).line(line, fill="black", width=width)
        assert match(np.array(page)).f < 0.25


@pytest.mark.slow
def test_inpainting_credits_only_what_was_missing(score):
    task = figure("house", 3, "inpainting-shown")
    given = ink_calls(part for part in task.key.parts if part.given)
    missing = ink_calls(part for part in task.key.parts if not part.given)
    assert score(task, given)[0]["stroke_f"] == 0
    done, details = score(task, missing + given)
    assert done["stroke_f"] > 0.99
    assert done["stroke_damage"] == 0
    assert {part["status"] for part in details["parts"]} == {"given", "drawn"}

    painted_out = [(tool, args | {"color": "#f5f5f5", "width": 10}) for tool, args in given]
    damaged, _ = score(task, painted_out + missing)
    assert damaged["stroke_damage"] > 0.95
    assert damaged["stroke_f"] < 0.8


def test_erasing_in_pencil_is_damage(score):
    task = figure("ornaments", 2, "inpainting-shown", "pencil")
    calls = list(oracle_calls(task))[:-1]
    assert score(task, calls)[0]["stroke_f"] > 0.98
    erased, _ = score(task, [("erase", {"x1": 0, "y1": 0, "x2": 1024, "y2": 1024}), *calls])
    assert erased["stroke_damage"] > 0.95
    assert erased["stroke_f"] < 0.8


@pytest.mark.slow
def test_a_program_is_scored_by_its_lines(score):
    task = figure("stars", 1, medium="code")
    paths = (
        "ctx.beginPath();" + "".join(f"ctx.lineTo({x}, {y});" for x, y in args["points"])
        for _, args in ink_calls(task.key.parts)
    )
    source = "ctx.lineWidth = 5;\n" + "".join(f"{path} ctx.stroke();\n" for path in paths)
    assert score(task, [("write_program", {"source": source})])[0]["stroke_f"] > 0.98


def test_it_does_not_apply_without_true_strokes(tmp_path):
    for name, task in {
        "prompt": Task.from_prompt("A cat"),
        "asked": first(1, "perception")[0],
    }.items():
        with Easel(task, tmp_path / name) as easel:
            easel.call("stop")
        assert not METRIC.applies(Episode(tmp_path / name), Grader())
