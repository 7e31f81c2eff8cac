import pickle
import re
from collections import Counter
from itertools import islice

import numpy as np
import pytest

from impasto import Easel
from impasto.agents.oracle import oracle_calls
from impasto.core.plugins import SUITES
from impasto.core.suite import Selection
from impasto.files import digest_of
from impasto.scoring.lines.strict import StrictMatcher
from impasto.suites.figures_hard import SUITE
from impasto.suites.figures_hard.suite import HardFigure
from impasto.suites.figures_hard.tiers import COMPLETIONS, COPIES
from tests.hard_figures import answer, drawn, hard, points_of
from tests.suites.figures_hard.solvers import SOLVERS, solve

FAMILIES = [family.__name__ for family in (*COPIES, *COMPLETIONS)]


def test_the_frozen_list_has_every_family_in_every_tier_and_is_listed_without_drawing(monkeypatch):
    monkeypatch.setattr(HardFigure, "draw", lambda _: pytest.fail("It drew a figure."))
    rows = list(SUITES.find("figures-hard").listing(Selection()))
    assert len(rows) == len({row["id"] for row in rows}) == 240
    assert set(Counter((row["family"], row["tier"]) for row in rows).values()) == {3}
    assert len({(row["family"], row["tier"]) for row in rows[:80]}) == 16 * 5
    assert Counter(row["kind"] for row in rows[:10]) == {"replication": 5, "inpainting-hidden": 5}
    assert SUITE.headline == "solved"


def test_the_frozen_list_has_not_changed():
    """If this fails on purpose, raise the suite's version."""
    tasks = list(islice(SUITE.tasks(Selection()), 80))
    assert {task.suite for task in tasks} == {"figures-hard-v1"}
    facts = [[task.id, task.budget, task.key.model_dump()] for task in tasks]
    assert digest_of(facts)[:16] == "1827d19718c909fa"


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


@pytest.mark.parametrize("family", FAMILIES)
def test_the_oracle_solves_a_fresh_task_with_actions_to_spare_and_a_blank_page_does_not(family):
    task = pickle.loads(pickle.dumps(hard(family, 1 + FAMILIES.index(family) % 5, seed=1)))
    easel, matcher = Easel(task), StrictMatcher(task)
    assert matcher(easel.pixels()).f == 0
    for call in oracle_calls(task):
        assert not easel.call(*call).error
    assert matcher(easel.pixels()).solved
    assert task.budget >= 2 * len(answer(task)) + 100
    points = np.concatenate([points_of(call) for call in answer(task)]).view(float)
    assert 10 < points.min() < points.max() < 1014


@pytest.mark.parametrize(
    "tier", [1, *(pytest.param(k, marks=pytest.mark.slow) for k in range(2, 6))]
)
@pytest.mark.parametrize("family", [family.__name__ for family in COMPLETIONS])
def test_an_independent_solver_finds_one_answer_and_it_is_the_true_one(family, tier):
    task = hard(family, tier, seed=2)
    assert StrictMatcher(task)(drawn(task, solve(task))).solved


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
    assert "each 11 px wide. Its top left corner is at (163.5, 19.5)" in brief
    assert "4 px apart, and one of them is (144, 0)" in hard("ray", 1, size=(800, 512)).brief


def test_the_strokes_family_always_has_a_hundred():
    assert len(answer(hard("strokes", 1))) >= 100
