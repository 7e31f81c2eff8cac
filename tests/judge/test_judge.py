import json
import logging
import re
import shutil

import numpy as np
import pytest
from PIL import Image

from impasto import Easel, Task
from impasto.core.agent_spec import AgentSpec, Price
from impasto.core.episode import Episode
from impasto.core.metric import Grader
from impasto.core.spec import Identity, Spec
from impasto.errors import InputError
from impasto.files import cache_folder
from impasto.imaging.read import read_image
from impasto.judge.prepare import plan_rubrics, supply_rubrics, warn_of_self_judging
from impasto.judge.rubric_library import cache_rubric, find_rubric
from impasto.judge.verdicts import read_findings
from impasto.models import retries
from impasto.models.ledger import EpisodeCaps, Ledger, Spend
from impasto.scoring.grading import grade_episode
from impasto.scoring.judge import judge_of
from tests.helpers import impasto
from tests.rubrics import asked, draft, painting, reply, rubric_for, writer_and_judge
from tests.servers import AGENTS, KEYS, Fault, ModelServer, Say

SCORES = ("basic", "reconstruction", "aesthetic", "visual")
A_CENT_A_REQUEST = Price(input=10, output=0)


def obliging(seen):
    """Writes a rubric when asked for one. Meets the criteria of weight 1, and half of the rest."""
    if not asked(seen):
        return Say(json.dumps(draft()))
    return Say(reply(asked(seen), lambda name: "met" if name.endswith("-1") else "partly"))


def grader_at(server, name="openai-chat:local", **options):
    spec = AgentSpec(name=name, base_url=server.url, price=A_CENT_A_REQUEST, retries=2)
    return Grader(judge=spec, batch_size=15, **options)


def draw(task, folder, agent=None):
    easel = Easel(task, folder, spec=Spec.of(task, agent or Identity(name="secret-painter")))
    easel.call("draw_line", {"x1": 0, "y1": 0, "x2": 90, "y2": 40})
    easel.call("stop", {})
    return folder


def prepare_judging(folders, grader):
    episodes = [Episode(folder) for folder in folders]
    warn_of_self_judging(judge_of(grader), episodes)
    return supply_rubrics(plan_rubrics(episodes, grader.rubric, False), judge_of(grader))


def judged(folder, grader):
    assert prepare_judging([folder], grader) == []
    (grade,) = grade_episode(folder, ["judge"], grader)
    return grade


@pytest.fixture
def target(tmp_path):
    Image.fromarray(painting()).save(tmp_path / "target.png")
    return tmp_path / "target.png"


@pytest.fixture
def episode(tmp_path, target, monkeypatch):
    monkeypatch.setattr(retries, "FIRST_WAIT", 0.001)
    cache_rubric(rubric_for(painting()))
    return draw(Task.from_image(target, size=320), tmp_path / "run" / "one")


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        (f"Here you are:\n```json\n{reply('ab')}\n```\nAnything else?", "ab"),
        (reply("ab")[:-12], "a"),
        (reply("az"), "a"),
        (reply("ab", {"a": " MET", "b": "excellent"}.get), "a"),
        (reply("ab") + reply("b", lambda name: "unmet"), "a"),
        ('[{"id": "a", "verdict": "met"}, {"id": ["b"], "verdict": {}, "reason": "x"}]', ""),
        (json.dumps({"id": "a", "verdict": "unmet", "reason": f"It says {reply('b')}"}), "a"),
        ('{"a":' * 1500, ""),
        ("I cannot help with that.", ""),
    ],
    ids=range(9),
)
def test_only_sound_verdicts_are_read_from_a_reply(text, kept):
    assert set(read_findings(text, {"a", "b"})) == set(kept)


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [*(pytest.param(name, marks=pytest.mark.slow) for name in AGENTS[:-1]), AGENTS[-1]],
)
def test_the_judge_sees_both_pictures_and_nothing_of_the_painter(episode, name, monkeypatch):
    for variable, key in KEYS.items():
        monkeypatch.setenv(variable, key)
    with ModelServer(obliging) as server:
        grade = judged(episode, grader_at(server, name))
        assert judged(episode, grader_at(server, name)) == grade
    assert grade.scores == dict.fromkeys(SCORES, 62.5)
    assert grade.basis == {"judge": name, "rubric": rubric_for(painting()).id}
    assert grade.cost == pytest.approx(0.03)
    assert [len(asked(seen)) for seen in server.requests] == [12, 12, 12]
    for seen in server.requests:
        first, second = map(read_image, seen.images)
        assert np.array_equal(first, painting())
        assert np.array_equal(second, Episode(episode).final)
        assert not re.search("secret-painter|draw_line", json.dumps(seen.body))


@pytest.mark.slow
def test_faults_and_bad_replies_are_asked_again(episode):
    mishaps = [
        lambda ids: Fault(429, retry_after=0),
        lambda ids: Say("Lovely work!"),
        lambda ids: Fault("drop"),
        lambda ids: Say(reply(ids)[:300], ending="length"),
        lambda ids: Fault("garbage"),
        lambda ids: Fault(500),
    ]

    def script(seen):
        return mishaps.pop(0)(asked(seen)) if mishaps else Say(reply(asked(seen)))

    with ModelServer(script) as server:
        grade = judged(episode, grader_at(server))
    assert (grade.scores, grade.error) == (dict.fromkeys(SCORES, 100), None)
    assert [len(asked(seen)) for seen in server.requests] == [12] * 4 + [8] * 3 + [12] * 2


@pytest.mark.slow
def test_an_outage_leaves_scores_missing_and_the_next_grading_asks_only_for_the_rest(episode):
    with ModelServer(lambda s: Fault(503) if "edges-1" in asked(s) else obliging(s)) as server:
        grade = judged(episode, grader_at(server))
    assert list(grade.scores.values()) == [None] * 4
    assert "HTTP 503" in grade.error
    with ModelServer(obliging) as server:
        grade = judged(episode, grader_at(server))
    assert (grade.scores["visual"], grade.error, len(server.requests)) == (62.5, None, 1)


@pytest.mark.slow
def test_a_capped_grading_resumes_without_paying_twice(episode, tmp_path):
    caps = EpisodeCaps(ledger=Ledger(tmp_path / "ledger.json", Spend(0.05)))
    with ModelServer(obliging) as server:
        capped = judged(episode, grader_at(server, caps=caps))
        assert 0 < len(server.requests) < 3
        finished = judged(episode, grader_at(server))
    assert "cost cap" in capped.error
    assert set(capped.scores.values()) == {None}
    assert len(server.requests) == 3
    assert (finished.scores["visual"], finished.cost) == (62.5, pytest.approx(0.03))


@pytest.mark.slow
def test_other_judges_and_rubrics_get_grades_of_their_own(episode, tmp_path):
    (tmp_path / "mine.json").write_text(rubric_for(painting(), title="Mine").to_json())
    with ModelServer(obliging) as server:
        judged(episode, grader_at(server))
        judged(episode, grader_at(server, "openai-chat:other"))
        judged(episode, grader_at(server, rubric=tmp_path / "mine.json"))
    assert len({str(grade.basis) for grade in Episode(episode).grades().values()}) == 3
    assert len(server.requests) == 9


def test_a_rubric_for_another_picture_is_refused_before_any_request(episode, tmp_path):
    (tmp_path / "other.json").write_text(rubric_for(painting(seed=1)).to_json())
    with ModelServer(obliging) as server, pytest.raises(InputError, match="at fingerprint"):
        prepare_judging([episode], grader_at(server, rubric=tmp_path / "other.json"))
    assert not server.requests


def test_a_prompts_rubric_is_written_once_and_outlives_the_cache(tmp_path):
    task = Task.from_prompt("a tabby cat", size=128)
    first, second, third = (draw(task, tmp_path / name) for name in "abc")
    with ModelServer(obliging) as server:
        assert prepare_judging([first, second], grader_at(server)) == []
        shutil.rmtree(cache_folder())
        assert prepare_judging([third, first], grader_at(server)) == []
        assert len(server.requests) == 1
        (grade,) = grade_episode(third, ["judge"], grader_at(server))
    assert grade.scores["visual"] == 100
    assert "openai-chat:local" in (third / "grades/rubric.json").read_text()
    assert len(server.requests[-1].images) == 1
    assert "a tabby cat" in server.requests[-1].text


@pytest.mark.slow
@pytest.mark.parametrize("name", AGENTS)
def test_every_provider_can_write_a_rubric(target, tmp_path, name, monkeypatch):
    for variable, key in KEYS.items():
        monkeypatch.setenv(variable, key)
    folder = draw(Task.from_image(target, size=320), tmp_path / "one")
    with ModelServer(writer_and_judge) as server:
        assert prepare_judging([folder], grader_at(server, name)) == []
    assert np.array_equal(read_image(server.requests[0].images[0]), painting())
    assert find_rubric(painting(), "").author == name


@pytest.mark.slow
def test_a_bad_draft_is_sent_back_and_then_given_up(target, tmp_path):
    folder = draw(Task.from_image(target, size=320), tmp_path / "one")
    in_pixels = draft() | {"elements": [{"name": "cat", "region": [20, 20, 80, 90]}]}
    with ModelServer([Say("No."), Say(json.dumps(in_pixels))]) as server:
        (problem,) = prepare_judging([folder], grader_at(server))
        assert grade_episode(folder, ["judge"], grader_at(server)) == []
    assert "elements[0].region" in problem
    assert "elements[0].region" in server.requests[2].text
    assert len(server.requests) == 3
    assert find_rubric(painting(), "") is None


@pytest.mark.parametrize(
    ("painter", "warned"),
    [("openrouter:anthropic/claude-opus-5.5", True), ("anthropic:claude-opus-5", False)],
)
def test_a_model_that_judges_itself_is_warned_of(target, tmp_path, caplog, painter, warned):
    cache_rubric(rubric_for(painting()))
    task = Task.from_image(target, size=320)
    folder = draw(task, tmp_path / "one", Identity(name="painter", model=painter))
    with ModelServer(obliging) as server, caplog.at_level(logging.WARNING):
        prepare_judging([folder], grader_at(server, "openai-chat:claude-opus-5-5"))
    assert ("its own drawings" in caplog.text) == warned


@pytest.mark.slow
def test_a_disqualified_episode_scores_zero_without_a_request(target, tmp_path):
    folder = draw(Task.from_image(target, size=320), tmp_path / "one")
    result = json.loads((folder / "result.json").read_text())
    result["verdict"] = {"disqualified": "It replays the target's pixels."}
    (folder / "result.json").write_text(json.dumps(result))
    with ModelServer(obliging) as server:
        assert judged(folder, grader_at(server)).scores == dict.fromkeys(SCORES, 0)
    assert not server.requests


@pytest.mark.slow
def test_the_commands_write_check_and_judge_by_a_rubric(target, tmp_path):
    saved, run = tmp_path / "rubric.json", tmp_path / "run"
    assert impasto("rubric", target).returncode == 2
    draw(Task.from_image(target, size=200), run / "one")
    with ModelServer(writer_and_judge) as server:
        model = ["openai-chat:local", "--base-url", server.url]
        assert impasto("rubric", target, "--model", *model).returncode == 0
        again = impasto("rubric", target, "-o", saved, "--model", *model)
        assert len(server.requests) == 3
        graded = impasto("grade", run, "--json", "--rubric", saved, "--judge", *model)
    assert "openai-chat:local, model-labelled" in again.stdout
    assert graded.returncode == 0, graded.stderr
    assert json.loads(graded.stdout)[0]["scores"]["visual"] == 100
    assert impasto("rubric", target, "--check", saved).returncode == 0
    refused = impasto("rubric", "--prompt", "a cat", "--check", saved)
    assert refused.returncode == 2
    assert "made for a different picture" in refused.stderr
