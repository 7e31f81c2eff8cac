import csv
import io
from datetime import UTC, datetime

import numpy as np
import pytest

from impasto.errors import InputError
from impasto.report.boards import Choices, boards_of
from impasto.report.findings import findings_of
from impasto.report.pages import render
from impasto.report.standings import Standings
from impasto.report.standings_charts import cost_chart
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
    main, apart = map(
        Standings,
        boards_of(
            [entry("thorough", task, ease[task]) for task in range(10)]
            + [entry("missed one", task, ease[task] - 0.01) for task in range(9)]
            + [entry("picky", 0, 1.0)]
        ),
    )
    lines = [(line.name, line.rank, line.tasks) for line in main.lines]
    assert lines == [("thorough", "1", 9), ("missed one", "2", 9)]
    assert "9 shared of the 10 tasks" in " ".join(main.cautions())
    assert [line.name for line in apart.lines] == ["picky"]
    assert "tasks done" in apart.cautions()[0]


@pytest.mark.parametrize("status", ["error", "paused", "filtered"])
@pytest.mark.parametrize("hard_tasks", [1, 2, 9])
def test_a_task_that_one_agent_could_not_finish_is_left_out_for_all(status, hard_tasks):
    entries = [entry(agent, "easy", 0.922) for agent in "ab"]
    for task in range(hard_tasks):
        entries += [entry("a", task, 0.0), entry("b", task, status=status, grades={})]
    assert [line.scores["likeness"].mean for line in standings(entries).lines] == [0.922, 0.922]


def test_a_failed_grading_leaves_its_task_out_of_that_column_for_all():
    visual = {("a", 0): 90, ("a", 1): 10, ("b", 0): 90, ("b", 1): None}
    table = standings(entry(*key, 0.5, scores={"visual": value}) for key, value in visual.items())
    assert [line.scores["visual"].mean for line in table.lines] == [90, 90]
    assert "Visual†" in as_markdown([table])


def test_a_table_is_ranked_by_its_suites_headline_or_by_any_chosen_score():
    entries = [
        entry("model", 0, 0.6, scores={"visual": 20, "rmse": 9, "mine": 1}, headline=None),
        entry("other", 0, 0.1, scores={"visual": 70, "rmse": 3, "mine": 0.5}, headline=None),
    ]

    def first(**choices):
        return Standings(boards_of(entries, Choices(**choices))[0]).lines[0].name

    assert (first(), first(rank_by="rmse"), first(rank_by="mine")) == ("model", "other", "model")
    for each in entries:
        each.row.headline = "visual"
    assert first() == "other"
    with pytest.raises(InputError, match="did you mean 'rmse'"):
        first(rank_by="rms")


def test_an_edited_program_and_an_earlier_harness_get_lines_of_their_own():
    def program(task, digest, day):
        created = datetime(2026, 1, day, tzinfo=UTC)
        return entry("programs", task, 0.5, settings={"program": digest}, created=created)

    (board,) = boards_of([program(0, "old", 1), program(0, "new", 2)])
    assert {name: own[0].row.settings["program"] for name, own in board.agents.items()} == {
        "programs": "new",
        "programs (earlier program 1)": "old",
    }
    old, new = (entry("m", 0, 0.5, harness_version=version) for version in ("0.1.0", "abc123"))
    new.row.agent_id = "another"
    names = ["m (harness version 0.1.0)", "m (harness version abc123)"]
    assert list(boards_of([old, new])[0].agents) == names


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"size": (32, 32)}, "canvas size"),
        ({"max_actions": 99}, "budget"),
        ({"options": {"grid": True}}, "option grid"),
        ({"target_hash": "another scan"}, "target picture"),
        ({"hashes": {"prompt": "other words"}}, "prompt"),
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
        [entry("m", n, 0.5, settings={"effort": e}) for e in ("low", "high") for n in range(2)]
        + [entry("programs", task, 0.5, settings={"program": str(task)}) for task in range(2)]
    )
    assert set(table.board.agents) == {"m (effort low)", "m (effort high)", "programs"}


def test_an_unknown_cost_is_neither_free_nor_plotted():
    entries = [entry("priced", 0, 0.5, cost=0.25), entry("unpriced", 0, 0.6, cost=None)]
    assert [series.name for series in cost_chart(standings(entries)).series] == ["priced"]
    rows = [line for line in as_markdown([standings(entries)]).splitlines() if "| unpr" in line]
    assert "| unknown |" in rows[0]


def test_findings_appear_only_with_their_data(tmp_path):
    def shown(entries):
        findings = findings_of(tmp_path, boards_of(entries))
        assert render("findings.html", [tmp_path], findings=findings, markers={})
        return {finding.title: finding.panels for finding in findings if finding.panels}

    assert list(shown([entry("a", task, 0.5) for task in range(8)])) == ["Target by target"]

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
    assert len(found) == 7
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
    table = as_markdown([standings([entry("a|b\n<i>[c](d)", 0, 0.5)])])
    assert r"| a\|b &lt;i&gt;\[c\](d) |" in table


def test_the_results_command(duel):
    rows = list(csv.DictReader(io.StringIO(invoke("results", duel.run, "--csv").stdout)))
    assert [(row["agent"], row["cost"]) for row in rows] == [("careful", "0.05"), ("hasty", "0.02")]
    assert "| flat colour |" in invoke("results", duel.run, "--markdown").stdout
    with pytest.raises(InputError, match="just one"):
        invoke("results", duel.run, "--csv", "--json")
    with pytest.raises(InputError, match="No episode was judged by"):
        invoke("results", duel.run, "--judge", "nobody")
