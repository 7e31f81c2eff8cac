import json
import pickle
import re
from collections import Counter
from itertools import count, islice

import numpy as np
import pytest

from impasto import Easel
from impasto.agents.oracle import oracle_calls
from impasto.core.plugins import SUITES
from impasto.core.suite import Selection
from impasto.errors import InputError
from impasto.files import digest_of
from impasto.scoring.lines.strict import StrictMatcher
from impasto.suites.figures_hard import SUITE
from impasto.suites.figures_hard.drawing import LineDrawing
from impasto.suites.figures_hard.puzzles.loop_search import PlaneGraph
from impasto.suites.figures_hard.suite import SEARCHES, HardFigure
from impasto.suites.figures_hard.tiers import COMPLETIONS, COPIES, LOOPS, PACKINGS
from tests.hard_figures import answer, by_eye, drawn, hard, points_of, through
from tests.suites.figures_hard import puzzle_solvers, solvers
from tests.suites.figures_hard.solvers import solve

TOP_TIERS = {
    family.__name__: top
    for table, top in [(COPIES, 2), (COMPLETIONS, 2), (LOOPS, 3), (PACKINGS, 5)]
    for family in table
}
FAMILIES = list(TOP_TIERS)
PUZZLE_NAMES = [family.__name__ for family in (*LOOPS, *PACKINGS)]
SOLVERS = solvers.SOLVERS | puzzle_solvers.SOLVERS


def tiers_of(family):
    return range(1, TOP_TIERS[family] + 1)


def test_the_frozen_list_has_equal_tiers_and_is_listed_without_drawing(monkeypatch):
    monkeypatch.setattr(HardFigure, "draw", lambda _: pytest.fail("It drew a figure."))
    rows = list(SUITES.find("figures-hard").listing(Selection()))
    assert len(rows) == len({row["id"] for row in rows}) == 240
    assert {(row["family"], row["tier"]) for row in rows} == {
        (family, tier) for family in FAMILIES for tier in tiers_of(family)
    }
    for first in 5, 40, 240:
        assert Counter(row["tier"] for row in rows[:first]) == dict.fromkeys(range(1, 6), first / 5)
    assert {row["family"] for row in rows[:150]} == set(FAMILIES)
    assert SUITE.headline == "solved"


@pytest.mark.slow
def test_the_frozen_list_has_not_changed_and_needs_no_search(monkeypatch):
    """If this fails on purpose, raise the suite's version."""
    ask = LineDrawing.ask
    monkeypatch.setattr(LineDrawing, "ask", lambda self, *_: ask(self, pytest.fail, "It searched."))
    tasks = list(SUITE.tasks(Selection()))
    assert {task.suite for task in tasks} == {"figures-hard-v2"}
    facts = [[task.id, task.budget, task.key.model_dump()] for task in tasks]
    assert digest_of(facts)[:16] == "242bfbd83e0c9b58"


@pytest.mark.parametrize("family", PUZZLE_NAMES)
def test_a_stored_search_is_what_the_solver_finds(family):
    figure = HardFigure(family, 1, 0)
    attempt, drawing = figure.search()
    assert [attempt, drawing.answers] == json.loads(SEARCHES.read_bytes())[figure.id]


@pytest.mark.slow
@pytest.mark.parametrize("number", [0, 1])
def test_a_search_does_not_list_the_ways_to_split_a_tour_into_loops(number, monkeypatch):
    loops_in, answers = PlaneGraph.loops_in, count()

    def counted(graph, edges):
        assert next(answers) < 10_000
        return loops_in(graph, edges)

    monkeypatch.setattr(PlaneGraph, "loops_in", counted)
    assert HardFigure("tour", 3, number, seed=2029).search()[0] == 0


def test_a_tier_that_a_family_lacks_is_refused_with_the_tiers_that_it_has():
    with pytest.raises(InputError, match="has family=maze only in tiers 1 to 2, not in tier 3"):
        hard("maze", 3)


@pytest.mark.slow
def test_a_seed_gives_fresh_repeatable_tasks_without_end():
    fresh = hard("ray", 2, seed=7)
    assert fresh == next(SUITE.tasks(Selection(seed=7, only=fresh.id)))
    assert (
        len({task.target.digest for task in (fresh, hard("ray", 2), hard("ray", 2, seed=8))}) == 3
    )
    assert len(list(islice(SUITE.listing(Selection(seed=7, limit=999)), 999))) == 999


def test_a_search_for_what_is_not_there_ends():
    for wanted in {"where": {"family": "dragon"}}, {"only": "dragon"}, {"only": "dragon-003"}:
        assert list(SUITE.tasks(Selection(seed=1, limit=1, **wanted))) == []


@pytest.mark.slow
@pytest.mark.parametrize("family", FAMILIES)
def test_the_oracle_solves_a_fresh_task_with_actions_to_spare_and_a_blank_page_does_not(family):
    task = pickle.loads(pickle.dumps(hard(family, 1 + FAMILIES.index(family) % 2, seed=1)))
    easel, matcher = Easel(task), StrictMatcher(task)
    assert matcher(easel.pixels()).f == 0
    for call in oracle_calls(task):
        assert not easel.call(*call).error
    assert matcher(easel.pixels()).solved
    assert task.budget >= 2 * len(answer(task)) + 100
    points = np.concatenate([points_of(call) for call in answer(task)]).view(float)
    assert 10 < points.min() < points.max() < 1014


@pytest.mark.slow
@pytest.mark.parametrize(
    ("family", "tier"),
    [
        pytest.param(family, tier, marks=[pytest.mark.slow] if tier > 1 else [])
        for family in SOLVERS
        for tier in tiers_of(family)
    ],
)
def test_an_independent_solver_finds_one_answer_and_it_is_the_true_one(family, tier):
    task = hard(family, tier, seed=2)
    assert StrictMatcher(task)(drawn(task, solve(task, SOLVERS[family]))).solved


@pytest.mark.slow
@pytest.mark.parametrize("family", PUZZLE_NAMES)
def test_a_puzzle_is_solved_by_eye_but_not_with_a_line_left_out(family):
    task = hard(family, TOP_TIERS[family])
    matcher, calls = StrictMatcher(task), answer(task)
    assert matcher(drawn(task, by_eye(calls, 2.5))).solved
    last = points_of(calls[-1])
    shortened = [through(calls[-1], last[:-1])] if len(last) > 2 else []
    assert not matcher(drawn(task, calls[:-1] + shortened)).solved


@pytest.mark.parametrize("family", SOLVERS)
def test_a_completion_hides_its_target(family):
    easel = Easel(hard(family, 1))
    assert easel.task.target is None
    assert easel.call("view_target").error


@pytest.mark.parametrize("family", FAMILIES)
def test_a_brief_names_every_pen_that_is_needed(family):
    task = hard(family, 2, size=512)
    assert {args["color"] for _, args in answer(task)} == set(re.findall(r"#\w+", task.brief))
    widths = re.search(r"(?:line width of|these widths:) (.*) px", task.brief)[1]
    assert {args["width"] for _, args in answer(task)} == set(map(float, widths.split(",")))
    assert "within 1.5 px" in task.brief


def test_the_numbers_in_a_brief_follow_the_canvas():
    brief = hard("maze", 2, size=(800, 512)).brief
    assert "each 9 px wide. Its top left corner is at (161.5, 17.5)" in brief
    assert "4 px apart, and one of them is (144, 0)" in hard("ray", 1, size=(800, 512)).brief


def test_the_strokes_family_always_has_a_hundred():
    assert len(answer(hard("strokes", 1))) >= 100
