"""One summary, wherever it is printed."""

import json
import re
import shutil
from dataclasses import replace
from statistics import fmean

import pytest

import impasto
from impasto.core.spec import Identity, Spec
from tests.helpers import invoke
from tests.report.support import SIDES, frame_task, lines, play
from tests.rubrics import asked, reply, rubric_for
from tests.servers import Fault, ModelServer, Say


def summary(*args):
    return json.loads(invoke("results", *args, "--summary", "--json").stdout)


@pytest.mark.slow
def test_the_terminal_markdown_json_and_site_print_the_same_numbers(tmp_path):
    run, first = tmp_path / "run", frame_task(tmp_path)
    tasks = [replace(first, id=name) for name in ("a", "b", "c")]
    sides = {("a", 1): 4, ("a", 2): 3, ("a", 3): 1, ("b", 1): 2, ("c", 1): 4}
    for (name, repeat), count in sides.items():
        play(run, tasks["abc".index(name)], "uneven", lines(SIDES[:count]), repeat=repeat)
    play(run, tasks[0], "unlucky", lines(SIDES[:3]))
    for task, status in zip(tasks[1:], ("forfeit", "error"), strict=True):
        spec = Spec.of(task, Identity(name="unlucky", model="model-of-unlucky"))
        with impasto.Easel(task, spec.folder_in(run), spec=spec) as easel:
            easel.call(*lines(SIDES)[0])
            easel.end(status, "So it goes.")
    (tmp_path / "rubric.json").write_text(rubric_for(first.target.pixels).to_json())

    def judge(seen):
        return Say(reply(asked(seen), lambda _: ("met", "partly", "unmet")[seen.size % 3]))

    with ModelServer(judge) as server:
        flags = ("--judge", "openai-chat:j", "--rubric", tmp_path / "rubric.json")
        after_a_run = invoke("grade", run, *flags, "--base-url", server.url).stdout
    printed = [
        after_a_run,
        invoke("results", run, "--summary").stdout,
        invoke("results", run, "--markdown").stdout,
    ]
    invoke("report", run)
    page = (run / "report/index.html").read_text().partition('class="standings"')[2]
    printed.append(re.sub(r"<[^>]*>", " ", page.replace("\n", "").replace("</tr>", "\n")))

    rows, table = impasto.load_results(run), summary(run)
    assert [(line["tasks"], line["headline"]) for line in table] == [(2, "likeness")] * 2
    for line in table:
        own = [row for row in rows if row["agent"] == line["agent"]]
        for score, digits in (("likeness", 3), ("ssim", 3), ("visual", 1)):
            mean = fmean(fmean(r["scores"][score] for r in own if r["task"] == t) for t in "ab")
            assert line["scores"][score] == pytest.approx(mean)
            for text in printed:
                row = next(row for row in text.splitlines() if line["agent"] in row)
                assert f"{mean:.{digits}f}" in row
    assert all("$0.0233" in text and "Cost per episode" in text for text in printed)


def test_a_copy_of_an_episode_counts_once_and_another_attempt_counts(tmp_path):
    task = frame_task(tmp_path)
    folder = play(tmp_path / "all/one", task, "a", lines(SIDES))
    shutil.copytree(folder, tmp_path / "all/copy")
    earlier = shutil.copytree(folder, tmp_path / "all/earlier")
    (earlier / "result.json").unlink()
    journal = (folder / "journal.jsonl").read_text().splitlines(keepends=True)
    (earlier / "journal.jsonl").write_text("".join(journal[:3]))
    assert [line["episodes"] for line in summary(tmp_path / "all", folder)] == [1]
    play(tmp_path / "all/two", task, "a", lines(SIDES[:2]))
    assert [line["episodes"] for line in summary(tmp_path / "all")] == [2]
    invoke("report", tmp_path / "all")
    assert "2 episodes by 1 agent" in (tmp_path / "all/report/index.html").read_text()


@pytest.mark.slow
def test_different_work_is_never_pooled_and_the_difference_is_named(target, tmp_path):
    flags = {"agent": "blank", "size": 32, "out": tmp_path / "run"}
    for prompt, budget in (("The sun", 5), ("The hill", 5), ("The hill", 9)):
        suite = tmp_path / "suite.toml"
        suite.write_text(f'[[task]]\nid = "one"\ntarget = "{target.name}"\nprompt = "{prompt}"')
        impasto.run(suite, max_actions=budget, **flags)
    table = summary(tmp_path / "run")
    assert [line["episodes"] for line in table] == [1, 1, 1]
    assert len({tuple(line["conditions"]) for line in table}) == 3
    assert "(budget, prompt)" in invoke("results", tmp_path / "run").stdout


def test_harnesses_are_told_apart_and_an_unseen_cost_is_unknown(tmp_path):
    task = frame_task(tmp_path)
    for harness in ("mcp", "shell"):
        spec = Spec.of(task, Identity(name="model", harness=harness))
        with impasto.Easel(task, spec.folder_in(tmp_path), spec=spec) as easel:
            easel.call("stop")
    told = invoke("grade", tmp_path).stdout
    assert [line["agent"] for line in summary(tmp_path)] == [
        "model (harness mcp)",
        "model (harness shell)",
    ]
    assert ("unknown" in told, "$0.00" in told) == (True, False)


@pytest.mark.slow
def test_results_by_a_label_with_chosen_columns(tmp_path):
    impasto.run("figures", agent="blank", limit=4, size=64, no_metric="process", out=tmp_path)
    tiers = [line["labels"] for line in summary(tmp_path, "--by", "tier")]
    assert tiers == [{"tier": str(tier)} for tier in (1, 2, 3, 4)]
    told = invoke("results", tmp_path, "--column", "stroke_recall").stdout
    assert ("Stroke recall" in told, "SSIM" in told) == (True, False)


@pytest.mark.slow
def test_a_judged_program_that_broke_a_rule_leaves_the_run_readable(target, tmp_path):
    (tmp_path / "bad.js").write_text("ctx.fillRect(0, 0, 9, 9); fetch('x');")
    run = tmp_path / "run"
    impasto.run(target=target, medium="code", agent=f"program:{tmp_path}/bad.js", size=32, out=run)
    with ModelServer([Fault(400)]) as server:
        graded = invoke("grade", run, "--judge", "openai-chat:j", "--base-url", server.url)
    assert (graded.exit_code, server.requests) == (0, [])
    assert summary(run)[0]["scores"]["visual"] == 0
    for form in ("--summary", "--csv", "--markdown"):
        assert "bad.js" in invoke("results", run, form).stdout
