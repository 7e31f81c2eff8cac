"""`grade`, `score`, `rubric`, `judge-test` and `verdicts`, as users call them."""

import csv
import io
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from impasto import Easel, Task, load_results
from impasto.core.episode import Episode
from impasto.core.spec import Identity, Spec
from impasto.errors import InputError
from impasto.files import cache_folder
from impasto.judge.rubric_library import cache_rubric
from impasto.scoring import rubric_answers
from tests.helpers import invoke
from tests.judge.test_judge import draw
from tests.rubrics import asked, painting, reply, rubric_for, writer_and_judge
from tests.servers import Fault, ModelServer, Say

RELEASED = Path(__file__).parents[1] / "compatibility/format-1"
FREE_METRICS_OFF = ("--no-metric", "pixels", "--no-metric", "process")


def gives(verdict):
    return lambda seen: Say(reply(asked(seen), lambda name: verdict))


def grade(run, server, *flags, judges=("local",)):
    named = [word for name in judges for word in ("--judge", f"openai-chat:{name}")]
    return invoke("grade", run, *named, "--base-url", server.url, *FREE_METRICS_OFF, *flags)


def visual(run):
    return [row["scores"]["visual"] for row in load_results(run)]


@pytest.fixture
def target(tmp_path):
    Image.fromarray(painting()).save(tmp_path / "target.png")
    return tmp_path / "target.png"


@pytest.fixture
def unprepared(tmp_path, target):
    return draw(Task.from_image(target, size=320), tmp_path / "run" / "one").parent


@pytest.fixture
def run(unprepared):
    cache_rubric(rubric_for(painting()))
    return unprepared


@pytest.mark.slow
def test_a_blank_page_scores_zero_and_no_request_or_rubric_is_paid_for(tmp_path, target):
    task = Task.from_image(target, size=320)
    Easel(task, tmp_path / "run/one", spec=Spec.of(task, Identity(name="idle"))).call("stop", {})
    with ModelServer(writer_and_judge) as server:
        assert grade(tmp_path / "run", server).exit_code == 0
    assert (visual(tmp_path / "run"), server.requests) == ([0], [])


@pytest.mark.slow
def test_one_criterion_left_out_gives_no_score_and_is_asked_for_alone(run):
    left_out = {"pose-2"}
    with ModelServer(lambda seen: Say(reply(set(asked(seen)) - left_out))) as server:
        failed = grade(run, server)
        assert (failed.exit_code, visual(run), len(server.requests)) == (1, [None], 3)
        assert "no verdict on 1 of 36" in failed.stderr
        left_out.clear()
        assert grade(run, server).exit_code == 0
    assert [asked(seen) for seen in server.requests[3:]] == [["pose-2"]]
    assert visual(run) == [100]


def test_what_the_release_judged_is_not_paid_again_and_its_gaps_resume(tmp_path):
    run = tmp_path / "run"
    for name in ("baseline", "script"):
        (folder,) = (RELEASED / "run/episodes").glob(f"hill-5b1e57_ink_{name}*")
        shutil.copytree(folder, run / name)
    (home,) = (run / "baseline").glob("grades/judge-*")
    details, verdicts = (
        json.loads((home / f"{n}.json").read_text()) for n in ("details", "verdicts")
    )
    lost = details["criteria"][0]
    lost["verdict"] = None
    del verdicts["findings"][lost["id"]]
    (home / "details.json").write_text(json.dumps(details))
    (home / "verdicts.json").write_text(json.dumps(verdicts))
    with ModelServer(gives("unmet")) as server:
        graded = grade(run, server, "--rubric", RELEASED / "inputs/hill.json", judges=["judge"])
    assert graded.exit_code == 0
    assert [asked(seen) for seen in server.requests] == [[lost["id"]]]
    assert visual(run)[0] < visual(run)[1] == 100


@pytest.mark.slow
def test_a_filtered_reply_is_neither_scored_nor_asked_again(run):
    with ModelServer(lambda seen: Say(reply(asked(seen)), reason="content_filter")) as server:
        failed = grade(run, server)
    assert (failed.exit_code, visual(run), len(server.requests)) == (1, [None], 1)
    assert "content filter" in failed.stderr


@pytest.mark.slow
def test_a_judge_that_fails_displaces_no_score(run):
    with ModelServer(lambda s: Fault(400) if s.model == "b" else gives("partly")(s)) as server:
        first = grade(run, server, "--price", "10,0", judges="a")
        assert grade(run, server, judges="b").exit_code == 1
        assert visual(run) == [50]
        assert grade(run, server, judges="ab").exit_code == 1
        assert grade(run, server, judges="a").exit_code == 0
    assert visual(run) == [50]
    assert "$0.0100 of $0.0100" in first.stderr


@pytest.mark.slow
@pytest.mark.parametrize("command", ["grade", "rubric", "judge-test", "score"])
def test_a_command_that_pays_shows_an_estimate_and_pauses(
    command, run, target, tmp_path, monkeypatch
):
    Image.fromarray(painting(1)).save(other := tmp_path / "other.png")
    monkeypatch.setenv("MY_KEY", "secret")
    words = {
        "grade": [run, *FREE_METRICS_OFF, "--judge"],
        "rubric": [other, "--model"],
        "judge-test": [target, "--out", tmp_path / "trial", "--repeats", 1, "--judge"],
        "score": [target, other, "--judge"],
    }[command]
    with ModelServer(writer_and_judge, key="secret") as server:
        words = [
            command,
            *words,
            "openai-chat:m",
            "--base-url",
            server.url,
            "--api-key-env",
            "MY_KEY",
        ]
        dry = invoke(*words, "--price", "1,1", "--dry-run")
        dear = invoke(*words, "--price", "9000,9000")
        unpriced = invoke(*words, "--max-tokens", 10)
        assert not server.requests
        assert invoke(*words, "--price", "9000,9000", "--max-cost", 1000).exit_code == 0
    assert (dry.exit_code, dear.exit_code, unpriced.exit_code) == (0, 1, 1)
    assert "Estimate: about $0.0" in dry.stdout
    assert dear.stderr.startswith("Estimate: about $")
    assert "cap of $10; raise --max-cost" in dear.stderr
    assert "raise --max-tokens" in unpriced.stderr


@pytest.mark.slow
def test_the_estimate_counts_rubrics_to_write_and_not_finished_work(unprepared):
    def estimate(server):
        dry = grade(unprepared, server, "--price", "1,1", "--dry-run", "--json")
        return json.loads(dry.stdout)[0]["estimated_cost"]

    with ModelServer(writer_and_judge) as server:
        with_writing = estimate(server)
        cache_rubric(rubric_for(painting()))
        assert with_writing > 3 * estimate(server) > 0
        assert not list(unprepared.glob("*/grades/*"))
        grade(unprepared, server)
        assert estimate(server) == 0


def serving(weights, verdict=None):
    server = ModelServer(gives(verdict) if verdict else [Say('{"edits": []}')])
    server.pages["/v1/models"] = {"data": [{"id": "local", "root": weights}]}
    return server


@pytest.mark.slow
def test_another_model_under_one_name_is_refused_and_a_moved_server_goes_on(run):
    with (
        serving("small", "partly") as one,
        serving("small", "partly") as moved,
        serving("large", "met") as other,
    ):
        grade(run, one)
        assert grade(run, moved).exit_code == 0
        with pytest.raises(InputError, match="--label"):
            grade(run, other)
        assert not moved.requests + other.requests
        labelled = grade(run, other, "--label", "large", "--json")
    assert json.loads(labelled.stdout)[0]["scores"]["visual"] == 100


@pytest.mark.slow
def test_an_editors_server_is_checked_too_and_judging_repeats_no_probe(tmp_path, target):
    task, run = Task.from_image(target, "code", size=64), tmp_path / "run"
    easel = Easel(task, run / "one", spec=Spec.of(task, Identity(name="painter")))
    easel.call("write_program", {"source": (RELEASED / "inputs/hill.js").read_text()})
    easel.call("stop", {})
    editor = ("--editor", "openai-chat:local")
    with serving("small") as one, serving("small") as moved, serving("large") as other:
        assert grade(run, one, *editor, judges=()).exit_code == 0
        assert grade(run, moved, *editor, judges=()).exit_code == 0
        with pytest.raises(InputError, match="--label"):
            grade(run, other, *editor, judges=())
    assert [len(server.requests) for server in (one, moved, other)] == [1, 0, 0]
    cache_rubric(rubric_for(painting()))
    with ModelServer(gives("met")) as server:
        grade(run, server)
    assert (visual(run), len(list(run.glob("one/grades/editability*")))) == ([100], 1)


@pytest.mark.slow
def test_a_judged_run_stays_with_its_rubric_until_the_user_asks(run, target):
    with ModelServer(gives("met")) as server:
        grade(run, server)
        cache_rubric(newer := rubric_for(painting(), title="Newer"))
        assert "--redo-outdated" in grade(run, server).stderr
        assert len(server.requests) == 1
        draw(Task.from_image(target, size=320), run / "two", Identity(name="late"))
        grade(run, server)
        rubrics = {row["grades"]["judge"]["basis"]["rubric"] for row in load_results(run)}
        assert (rubrics, len(server.requests)) == ({rubric_for(painting()).id}, 2)
        grade(run, server, "--redo-outdated")
    assert {row["grades"]["judge"]["basis"]["rubric"] for row in load_results(run)} == {newer.id}
    assert len(Episode(run / "one").grades()) == 2


def disputing(seen):
    doubted = {"pose-1", "edges-2"} if seen.model == "b" else set()
    return Say(reply(asked(seen), lambda name: "unmet" if name in doubted else "met"))


@pytest.mark.slow
def test_a_panel_gives_each_score_their_mean_and_the_disputes(run):
    with ModelServer(disputing) as server:
        printed = grade(run, server, judges="ab").stdout
        grade(run, server, judges="ba")
    assert len(server.requests) == 2
    assert visual(run) == [pytest.approx(100 - 100 * (1 / 24 + 3 / 28) / 6)]
    assert all(part in printed for part in ("openai-chat:b", "95.0", "94%", "pose-1", "edges-2"))
    lines = list(csv.DictReader(io.StringIO(invoke("verdicts", run, "--csv").stdout)))
    assert len(lines) == 72
    unmet = {(line["judge"], line["criterion"]) for line in lines if line["verdict"] == "unmet"}
    assert unmet == {("openai-chat:b", "pose-1"), ("openai-chat:b", "edges-2")}


@pytest.mark.slow
def test_a_person_answers_the_judges_rubric_as_one_more_judge(run, tmp_path):
    (tmp_path / "mine.json").write_text(rubric_for(painting(), title="Mine").to_json())
    with ModelServer(gives("met")) as server:
        grade(run, server, "--rubric", tmp_path / "mine.json")
    episode = Episode(run / "one")
    first, *rest = (entry["id"] for entry in rubric_answers.questions(episode)["criteria"])
    assert rubric_answers.store_answers(episode, " A  b ", {first: "unmet"}).scores["basic"] is None
    finished = rubric_answers.store_answers(episode, "A b", dict.fromkeys(rest, "met"))
    assert (finished.basis["judge"], finished.scores["basic"]) == ("person:A b", 95)
    assert "97%" in invoke("verdicts", run).stdout
    for voter, answers in [("", {}), ("a", {"pose-9": "met"}), ("a", {first: ["met"]})]:
        with pytest.raises(InputError):
            rubric_answers.store_answers(episode, voter, answers)


@pytest.mark.slow
def test_score_judges_any_picture_once_and_never_a_blank(run, target, tmp_path):
    Image.fromarray(painting(1, (90, 90))).save(tmp_path / "a.png")
    Image.fromarray(np.full((9, 9, 3), 255, np.uint8)).save(tmp_path / "blank.png")
    with ModelServer(disputing) as server:
        words = [
            "score",
            target,
            tmp_path / "a.png",
            tmp_path / "blank.png",
            "--base-url",
            server.url,
        ]
        words += ["--judge", "openai-chat:a", "--judge", "openai-chat:b"]
        assert "Disputed: pose-1, edges-2." in invoke(*words).stdout
        judged, blank = json.loads(invoke(*words, "--json").stdout)
    assert len(server.requests) == 2
    assert (
        judged["judges"]["openai-chat:a"]["visual"] == 100 > judged["visual"] > blank["visual"] == 0
    )


@pytest.mark.slow
def test_a_suites_rubrics_resume_under_a_cap_and_judge_elsewhere(unprepared, tmp_path):
    (pictures := tmp_path / "pictures").mkdir()
    for seed in range(2):
        Image.fromarray(painting(seed)).save(pictures / f"{seed}.png")
    with ModelServer(writer_and_judge) as server:
        words = ["rubric", "--suite", pictures, "--out", tmp_path / "rubrics", "--price", "1,0"]
        words += ["--model", "openai-chat:writer", "--base-url", server.url]
        assert invoke(*words, "--max-cost", 0.004).exit_code == 1
        assert 0 < len(server.requests) < 6
        assert "2 of 2 rubrics" in invoke(*words).stdout
        shutil.rmtree(cache_folder())
        assert invoke(*words).exit_code == 0
        assert len(server.requests) == 6
        assert grade(unprepared, server, "--rubric", tmp_path / "rubrics").exit_code == 0
    assert (len(server.requests), visual(unprepared)) == (7, [100])
