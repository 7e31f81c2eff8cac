import csv
import io

import numpy as np
import pytest

from impasto.errors import InputError
from impasto.report.boards import boards_of
from impasto.report.charts import cost_chart
from impasto.report.findings import findings_of
from impasto.report.pages import render
from impasto.report.standings import Standings
from impasto.report.tables import as_csv, as_markdown
from tests.helpers import invoke
from tests.report.support import entry


def standings(entries):
    (board,) = boards_of(entries)
    return Standings(board)


def test_a_known_ranking_is_recovered_and_equals_share_their_places():
    ease = np.random.default_rng(0).uniform(0, 0.4, 30)
    skills = {"twin": (0.3, 0.01), "weak": (0.1, 0), "best": (0.5, 0), "other twin": (0.3, -0.01)}
    table = standings(
        entry(agent, task, ease[task] + skill + wobble * (-1) ** task)
        for agent, (skill, wobble) in skills.items()
        for task in range(30)
    )
    ranks = {line.name: line.rank for line in table.lines}
    assert ranks == {"best": "1", "twin": "2–3", "other twin": "2–3", "weak": "4"}
    assert [each.verdict for each in table.neighbours][1] == "cannot be told apart"
    assert not table.cautions()


def test_forfeits_are_averaged_and_errors_are_only_counted():
    endings = [("finished", 0.8), ("forfeit", 0.0), ("error", 0.9), ("paused", 0.9)]
    table = standings(entry("a", n, score, status=end) for n, (end, score) in enumerate(endings))
    (line,) = table.lines
    assert line.scores["likeness"].mean == 0.4
    assert line.statuses == dict.fromkeys(("finished", "forfeit", "error", "paused"), 1)
    assert "too few" in " ".join(table.cautions())


def test_skipping_the_hard_tasks_wins_nothing():
    ease = [0.9] * 9 + [0.0]
    table = standings(
        [entry("thorough", task, ease[task]) for task in range(10)]
        + [entry("missed one", task, ease[task] - 0.01) for task in range(9)]
        + [entry("picky", 0, 1.0)]
    )
    assert [(line.name, line.rank, line.tasks) for line in table.lines] == [
        ("thorough", "1", 9),
        ("missed one", "2", 9),
        ("picky", "", 1),
    ]
    assert "9 shared of the 10 tasks" in table.cautions()[0]


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"size": (32, 32)}, "canvas size"),
        ({"max_actions": 99}, "budget"),
        ({"options": {"grid": True}}, "option grid"),
        ({"target_hash": "another scan"}, "target picture"),
        ({"medium_version": 2}, "ink version"),
        ({"version": 2}, "pixels version"),
        ({"basis": {"judge": "other", "rubric": "one"}}, "judge"),
        ({"basis": {"judge": "usual", "rubric": "two"}}, "judge rubric"),
    ],
)
def test_unlike_conditions_get_tables_of_their_own(change, named):
    usual = {"basis": {"judge": "usual", "rubric": "one"}}
    entries = [entry(agent, task, 0.5, **usual) for agent in "ab" for task in range(3)]
    entries += [entry("c", task, 0.9, **usual | change) for task in range(3)]
    boards = boards_of(entries)
    assert [list(board.agents) for board in boards] == [["a", "b"], ["c"]]
    assert all(named in Standings(board).cautions()[0] for board in boards)


def test_a_grade_made_with_a_models_help_is_not_pooled_with_one_made_without():
    plain, helped = entry("a", 0, 0.5), entry("b", 0, 0.5)
    helped.row.grades["pixels"].basis["editor"] = "some model"
    assert len(boards_of([plain, helped])) == 2


def test_tasks_own_budgets_and_ungraded_episodes_split_nothing():
    entries = [entry("a", task, 0.5, max_actions=10 + task) for task in range(3)]
    assert standings([*entries, entry("b", 0, status="paused", grades={})]).score.name == "likeness"


def test_efforts_are_kept_apart_and_a_folder_of_programs_is_one_agent():
    table = standings(
        [entry("m", 0, 0.5, settings={"effort": effort}) for effort in ("low", "high")]
        + [entry("programs", task, 0.5, settings={"program": str(task)}) for task in range(2)]
    )
    assert set(table.board.agents) == {"m (effort low)", "m (effort high)", "programs"}


def test_an_unknown_cost_is_neither_free_nor_plotted():
    entries = [entry("priced", 0, 0.5, cost=0.25), entry("unpriced", 0, 0.6, cost=None)]
    assert [series.name for series in cost_chart(standings(entries)).series] == ["priced"]
    rows = [line for line in as_markdown([e.row for e in entries]).splitlines() if "| unpr" in line]
    assert "| unknown |" in rows[0]


def test_findings_appear_only_with_their_data(tmp_path):
    def shown(entries):
        findings = findings_of(tmp_path, boards_of(entries))
        assert render("findings.html", tmp_path, findings=findings)
        return {finding.title: finding.panels for finding in findings if finding.panels}

    assert not shown([entry("a", task, 0.5) for task in range(8)])

    def judged(task, **fields):
        scores = {"basic": 50 + task, "aesthetic": 30 + task, "editability": 1 - task / 10}
        labels = {"tier": 1 + task % 2, "genre": "ab"[task // 4]}
        return entry(task=task, likeness=task / 10, scores=scores, labels=labels, **fields)

    ways = [
        {"agent": "openai:m", "model": "openai:m"},
        {"agent": "openai:m", "model": "openai:m", "medium": "code"},
        {"agent": "codex:m", "model": "m", "harness": "codex"},
    ]
    found = shown([judged(task, **way) for task in range(8) for way in ways])
    assert len(found) == 6
    assert found["The painterly gap"][0].rows["openai:m"][2].result.mean == 20
    rho = found["Which scores go together"][0].rows["Likeness and Editability"][0].result
    assert rho.mean == pytest.approx(-1)
    assert [c.result.mean for c in found["Difficulty"][0].rows["openai:m"]] == pytest.approx(
        [0.3, 0.4]
    )
    assert {"One model, two harnesses", "One target, several media", "Kinds of work"} < set(found)


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", "\r=1", " =1"])
def test_csv_holds_no_formula_and_numbers_stay_numbers(text):
    row = entry(
        text, 0, 0.5, title=text, scores={"ssim": -0.25}, labels={text: text}, cost=None
    ).row
    (read,) = csv.DictReader(io.StringIO(as_csv([row])))
    assert (read["ssim"], read["cost"], read["likeness"]) == ("-0.25", "", "0.5")
    assert all(read[name].startswith("'") for name in ("agent", "title"))


def test_markdown_keeps_names_as_text():
    table = as_markdown([entry("a|b\n<i>[c](d)", 0, 0.5).row])
    assert r"| a\|b &lt;i&gt;\[c\](d) |" in table


def test_the_results_command(duel):
    rows = list(csv.DictReader(io.StringIO(invoke("results", duel.run, "--csv").stdout)))
    assert [(row["agent"], row["cost"]) for row in rows] == [("careful", "0.05"), ("hasty", "0.02")]
    assert "| flat colour |" in invoke("results", duel.run, "--markdown").stdout
    with pytest.raises(InputError, match="just one"):
        invoke("results", duel.run, "--csv", "--json")
    with pytest.raises(InputError, match="No episode was judged by"):
        invoke("results", duel.run, "--judge", "nobody")
