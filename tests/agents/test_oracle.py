import asyncio
from dataclasses import replace
from statistics import mean

import numpy as np
import pytest

from impasto import Easel, InputError, Task
from impasto.agents.oracle import Oracle
from impasto.core.agent_spec import AgentSpec
from impasto.core.caps import Caps
from impasto.scoring.lines.match import StrokeMatcher
from tests.figures import figure, first, frozen


def drawn(task, name="oracle"):
    easel = Easel(task)
    asyncio.run(Oracle(AgentSpec(name=name)).agent(task, Caps())(easel))
    assert (easel.result.status, easel.result.refused) == ("finished", 0)
    return easel


@pytest.mark.slow
def test_it_draws_the_very_target_with_actions_to_spare():
    for task in frozen()[:15]:
        easel = drawn(task)
        assert np.array_equal(easel.pixels(), task.target.pixels)
        assert easel.actions_left >= 10


def test_it_answers_questions():
    task = first(1, "perception", medium="pencil")[0]
    assert [step.args for step in drawn(task).steps] == [task.key.answer]


def test_the_noisy_hand_is_repeatable_and_imperfect():
    task = figure("house", 4)
    once, again = (drawn(task, "oracle:noisy").pixels() for _ in range(2))
    assert np.array_equal(once, again)
    assert 0.05 < StrokeMatcher(task)(once).f < 0.98


def test_it_refuses_what_it_cannot_play():
    task, oracle = figure("waves", 2), Oracle(AgentSpec(name="oracle"))
    for posed, cause in [
        (Task.from_prompt("A cat"), "no true strokes"),
        (replace(task, medium="code"), "cannot draw in code"),
        (replace(task, options={"max_spline_points": 8}), "more points"),
    ]:
        with pytest.raises(InputError, match=cause):
            oracle.identity(posed)
    with pytest.raises(InputError, match="oracle:noisy"):
        Oracle(AgentSpec(name="oracle:shaky"))


@pytest.mark.slow
def test_on_the_whole_frozen_list_it_wins_blank_loses_and_noise_costs_more_by_tier():
    noisy = {tier: [] for tier in (1, 2, 3, 4)}
    for task in frozen():
        match, in_pencil = StrokeMatcher(task), replace(task, medium="pencil")
        assert match(drawn(task).pixels()).f >= 0.98, task.id
        assert match(drawn(in_pencil).pixels()).f >= 0.98, task.id
        assert match(Easel(task).pixels()).f == match(Easel(in_pencil).pixels()).f == 0, task.id
        noisy[task.labels["tier"]].append(match(drawn(task, "oracle:noisy").pixels()).f)
    means = [mean(scores) for scores in noisy.values()]
    assert means == sorted(means, reverse=True)
