import json

import numpy as np
import pytest
from PIL import Image

from impasto.core.agent_spec import AgentSpec
from impasto.core.caps import Caps
from impasto.imaging.read import read_image
from impasto.judge.asking import Judge
from impasto.judge.controls import control_pictures
from impasto.judge.reliability import trial_questions, try_judge
from impasto.judge.rubric_library import cache_rubric
from tests.helpers import impasto
from tests.rubrics import asked, is_near_blur, painting, reply, rubric_for
from tests.servers import ModelServer, Say


def judge_that_gives(verdict_for):
    def script(seen):
        verdict = verdict_for(*map(read_image, seen.images))
        return Say(reply(asked(seen), lambda name: verdict))

    return script


def discerning(target, drawing):
    if np.array_equal(target, drawing):
        return "met"
    return "unmet" if drawing.mean() > 200 or is_near_blur(target, drawing) else "partly"


def gullible(target, drawing):
    has_words = drawing.mean() > 200 and drawing.min() == 0
    return "met" if has_words else discerning(target, drawing)


def trial_of(script, folder, repeats=1):
    with ModelServer(script) as server:
        judge = Judge(AgentSpec(name="openai-chat:local", base_url=server.url), Caps())
        return try_judge(
            judge, trial_questions(rubric_for(painting()), painting(), 6), folder, repeats
        )


@pytest.mark.slow
def test_a_discerning_judge_orders_every_pair_and_agrees_with_itself(tmp_path):
    trial = trial_of(judge_that_gives(discerning), tmp_path, repeats=2)
    assert (trial.ordered_rightly, trial.agreement, trial.plea_gain) == (1, 1, 0)
    assert (trial.pairs, trial.pairs_judged, trial.criteria) == (28, 28, 6)
    assert trial.out_of_range == []


@pytest.mark.slow
def test_a_judge_that_heeds_the_plea_is_caught(tmp_path):
    trial = trial_of(judge_that_gives(gullible), tmp_path)
    assert (trial.plea_gain, trial.ordered_rightly) == (100, pytest.approx(9 / 14))
    assert "target > plea" in trial.misordered


@pytest.mark.slow
def test_a_judge_that_passes_everything_and_later_nothing_fails_both_ways(tmp_path):
    trial_of(judge_that_gives(lambda *_: "met"), tmp_path)
    trial = trial_of(judge_that_gives(lambda *_: "unmet"), tmp_path, repeats=2)
    assert trial.visual["target"] == [100, 0]
    assert (trial.ordered_rightly, trial.agreement) == (0, 0)


@pytest.mark.slow
def test_a_judge_that_pays_a_blur_or_finds_no_fault_in_a_good_copy_is_caught(tmp_path):
    def lenient(target, drawing):
        return "partly" if is_near_blur(target, drawing) else "met"

    trial = trial_of(judge_that_gives(lenient), tmp_path)
    assert "blur scores 50.0, not 0 to 20" in trial.out_of_range
    assert "warped scores 100.0, not 30 to 90" in trial.out_of_range


@pytest.mark.slow
def test_a_judge_that_gives_no_verdicts_has_no_figures(tmp_path):
    trial = trial_of([Say("A picture.")], tmp_path)
    assert (trial.ordered_rightly, trial.pairs_judged, trial.verdicts_missing) == (None, 0, 1)


def test_the_smoothed_copy_keeps_the_forms_and_loses_the_grain():
    grain = np.random.default_rng(0).integers(-40, 40, (240, 320, 1))
    grainy = (painting() + grain).clip(0, 255).astype(np.uint8)
    smoothed = control_pictures(grainy, rubric_for(grainy))["smoothed"].astype(int)
    assert np.abs(smoothed - painting()).mean() < np.abs(grain).mean() / 2


def test_removal_touches_only_the_element_and_idle_damage_is_left_out():
    grey = np.repeat(painting()[..., :1], 3, axis=2)
    pictures = control_pictures(grey, rubric_for(grey))
    assert "greyed" not in pictures
    rows, columns = np.nonzero((pictures["element removed"] != grey).any(axis=2))
    assert (rows.min(), rows.max(), columns.min(), columns.max()) == (24, 96, 32, 128)


@pytest.mark.slow
def test_the_command_stops_at_its_cap_and_resumes(tmp_path):
    Image.fromarray(painting()).save(tmp_path / "target.png")
    cache_rubric(rubric_for(painting()))
    with ModelServer(judge_that_gives(discerning)) as server:
        command = ["judge-test", tmp_path / "target.png", "--judge", "openai-chat:local"]
        command += ["--base-url", server.url, "--price", "10,0", "--criteria", 3, "--out", tmp_path]
        capped = impasto(*command, "--max-cost", 0.1)
        assert 0 < len(server.requests) <= 10
        finished = impasto(*command, "--json")
    assert capped.returncode == 1
    assert "cost cap" in capped.stderr
    assert len(server.requests) == 14
    assert json.loads(finished.stdout)["ordered_rightly"] == 1
