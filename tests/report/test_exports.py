import csv
import json
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from impasto import Episode
from impasto.core.grade import Grade, Scale
from impasto.errors import InputError
from impasto.report.boards import boards_of
from impasto.report.findings import findings_of
from impasto.report.latex import as_latex, escaped
from impasto.report.site import Site
from impasto.report.standings import Standings
from impasto.scoring.grading import grade_episode
from tests.helpers import invoke, need
from tests.report.support import HOSTILE, SIDES, entry, lines, play

NAMES = [
    r"\input{nowhere} & $x^2$ #1 100% ~_",
    "}\\\\[1cm]\\end{tabular}\n\\bye ^^5c",
    '* [x] <a|b> "c" `d\' --e',
    "模型 Café Ðж 🎨 \u202e\ud800 \x00",
    "a-very-long-name/" * 4,
]


def compiled(entries, folder):
    """What LaTeX prints while it sets their table."""
    need(shutil.which("pdflatex"), "pdflatex is not installed")
    table = as_latex([Standings(board) for board in boards_of(entries)])
    (folder / "table.tex").write_text(table, encoding="utf-8")
    paper = (
        r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{table}\end{document}"
    )
    (folder / "paper.tex").write_text(paper)
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, timeout=300)
    assert done.returncode == 0, done.stdout.decode(errors="replace")
    return done.stdout.decode(errors="replace")


def test_a_latex_table_with_many_columns_fits_the_page(tmp_path):
    scores = dict.fromkeys(("ssim", "rmse", "basic", "reconstruction", "aesthetic", "visual"), 0.5)
    names = ("openai-chat:an-open-vision-model-235b (instructions careful.md)", "short")
    entries = [entry(name, task, task / 9, scores=scores) for name in names for task in range(6)]
    assert "Overfull" not in compiled(entries, tmp_path)
    assert (tmp_path / "table.tex").read_text().count("Reconstruction") == 1


def test_latex_compiles_with_hostile_names(tmp_path):
    entries = [
        entry(name, task, 0.1 * n + task / 50, suite=NAMES[0], model=name, served=[name, "other"])
        for n, name in enumerate(NAMES)
        for task in range(6)
    ]
    assert "(1 page" in compiled(entries, tmp_path)
    assert escaped("a_b--é 模") == r"a\_b-{}-\'{e} {[}U+6A21{]}"


def test_latex_prints_the_numbers_of_the_summary(duel):
    table = invoke("results", duel.run, "--latex", "--column", "likeness").stdout
    for row in json.loads(invoke("results", duel.run, "--summary", "--json").stdout):
        assert f"& {row['agent']} & {row['scores']['likeness']:.3f} & \\${row['cost']:.4f}" in table
        assert f"prompt {row['prompt_hash']}" in table
        assert row["dates"][0] in table


@pytest.mark.slow
def test_charts_come_with_their_data_and_replace_nothing_unasked(duel, tmp_path):
    play(duel.run, duel.task, f"$\\frac{{$ {HOSTILE}", lines(SIDES[:1]))
    out = tmp_path / "figures"
    out.mkdir()
    (mine := out / "summary.csv").write_text("mine")
    with pytest.raises(InputError, match="--overwrite"):
        invoke("charts", duel.run, "--out", out)
    assert list(out.iterdir()) == [mine]
    invoke("charts", duel.run, "--out", out, "--overwrite")
    charts = {path.stem.removesuffix("-own-tasks-in-ink") for path in out.glob("*.svg")}
    assert charts == {"ranking", "cost", "likeness-step-by-step", "tool-mix"}
    for path in out.glob("*.svg"):
        assert ElementTree.parse(path).getroot().tag.endswith("svg")
        assert path.with_suffix(".pdf").read_bytes().startswith(b"%PDF")
    assert (out / "contact-sheet-own-tasks-in-ink.pdf").exists()
    assert not any(str(tmp_path).encode() in path.read_bytes() for path in out.iterdir())

    def likeness(name, agent, column):
        rows = csv.DictReader((out / name).read_text().splitlines())
        return {row[agent]: float(row[column]) for row in rows}

    means = likeness("summary.csv", "agent", "likeness")
    assert likeness("ranking-own-tasks-in-ink.csv", "series", "Likeness") == means
    ends = likeness("likeness-step-by-step-own-tasks-in-ink.csv", "series", "Likeness")
    assert ends == pytest.approx(means, abs=1e-5)


def test_a_report_on_several_folders(duel, tmp_path):
    other = tmp_path / "elsewhere" / "second"
    play(other, duel.task, "late", lines(SIDES[:1]), thought=f"I am in {other}")
    shutil.copytree(duel.careful, other / "episodes" / duel.careful.name)
    with pytest.raises(InputError, match="add --out"):
        invoke("report", duel.run, other)
    (site := Site([duel.run, other], tmp_path / "site")).build()
    counts = {agent: len(own) for agent, own in site.boards[0].agents.items()}
    assert counts == {"careful": 1, "hasty": 1, "late": 1}
    assert not any(str(tmp_path) in page.read_text() for page in site.out.rglob("*.html"))


def test_a_judge_that_has_only_begun_takes_over_no_table(duel):
    def judge(folder, name, score):
        scales, scores = {"visual": Scale(label="Visual", high=100)}, {"visual": score}
        grade = Grade(
            metric="judge", version=1, basis={"judge": name}, scales=scales, scores=scores
        )
        (folder / "grades" / name).mkdir()
        (folder / "grades" / name / "grade.json").write_text(grade.model_dump_json())

    def shown():
        rows = json.loads(invoke("results", duel.run, "--json").stdout)
        (site := Site(duel.run)).refresh()
        in_site = [each.row.scores["visual"] for each in site.boards[0].entries]
        assert in_site == [row["scores"]["visual"] for row in rows]
        return in_site

    judge(duel.careful, "first", 80)
    judge(duel.hasty, "first", 40)
    judge(duel.careful, "second", 70)
    assert shown() == [80, 40]
    judge(duel.hasty, "second", 30)
    assert shown() == [70, 30]


def test_ssim_at_each_view_peaks_before_the_drawing_is_spoilt(duel):
    view, scribble = [("view_canvas", {})], lines([(20, 20, 100, 70), (20, 70, 100, 20)])
    calls = [*lines(SIDES[:1]), *view, *lines(SIDES[1:]), *view, *scribble]
    folder = play(duel.run, duel.task, "spoiler", calls)
    final, views = (grade.scores for grade in grade_episode(folder, ["pixels", "view-ssim"]))
    details = json.loads((Episode(folder).folder / "grades/view-ssim/details.json").read_text())
    assert [step for step, _ in details["views"]] == [2, 6, 9]
    assert details["views"][-1][1] == pytest.approx(final["ssim"], abs=1e-6)
    assert views == {"peak_ssim": details["views"][1][1], "peak_ssim_view": 2}
    page = Site(duel.run).build().with_name("findings.html").read_text()
    assert re.search(rf"View of the peak.*>{views['peak_ssim']:.3f}<", page, re.DOTALL)


def test_the_published_analyses():
    def work(agent, task, **fields):
        scores = {"reconstruction": 50 + task, "editability": 1 - task / 10, "ssim": 0.4}
        labels = {
            "museum": "met" if task else "aic",
            "tier": 1 + task % 2,
            "family": f"f{task % 3}",
        }
        made = entry(agent, task, 0.5, **{"scores": scores, "labels": labels} | fields)
        made.tools = {f"tool {n}": n for n in range(1, 11)}
        return made

    cheat = work("cheat", 0, status="forfeit", scores={"likeness": 0})
    cheat.picture_scores = {"likeness": 0.9, "ssim": 0.8}
    entries = [work("honest", task) for task in range(8)] + [work("cheat", t) for t in range(1, 8)]
    found = {each.title: each.panels for each in findings_of(None, boards_of([*entries, cheat]))}

    def numbers(title):
        return {n: [c.result and c.result.mean for c in r] for n, r in found[title][0].rows.items()}

    assert numbers("Which scores go together")["Reconstruction and Editability"] == [-1]
    assert numbers("What was set") == {"met": [7 / 8], "aic": [1 / 8]}
    assert numbers("Target by target")["Task 0"] == [0, 0.5]
    assert numbers("Shortcuts") == {
        "0: cheat (shortcut)": [0.9, 0.8, 0, None],
        "0: honest (honest)": [0.5, 0.4, 0.5, 1],
    }
    tools = found["Tool mix"][0].rows
    assert (len(tools), tools["tool 3"][0].note) == (10, "24 calls")
    charts = [panel.chart for title in ("Difficulty", "Kinds of work") for panel in found[title]]
    assert [chart.kind for chart in charts] == ["joined", "rows"]
