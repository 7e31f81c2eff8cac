"""Users' own metrics, media and agents, through the commands."""

import json
from pathlib import Path

import pytest

from impasto import Episode, InputError
from impasto.plugin import Measurement, Metric, Scale
from impasto.scoring.grading import chosen_metrics
from tests.core.test_conformance import Dots
from tests.helpers import invoke

HERE = f"python:{__name__}"
DOTS = f"python:{Dots.__module__}:Dots"


class Brightness(Metric):
    name = "brightness"
    scales = {"brightness": Scale(label="Brightness")}  # noqa: RUF012

    def measure(self, episode, grader, folder):
        return Measurement({"brightness": episode.final.mean() / 255})


@pytest.fixture
def run(target, monkeypatch):
    monkeypatch.chdir(target.parent)

    def run(*flags):
        return invoke("run", "--target", target, "--size", 64, "--json", *flags)

    return run


def row_of(done):
    (row,) = json.loads(done.stdout)
    return row


def test_verify_checks_a_metric_that_is_chosen_by_reference(run):
    metric = ("--metric", f"{HERE}:Brightness")
    path = Path(row_of(run("--agent", "blank", *metric))["episode"], "grades/brightness/grade.json")
    assert invoke("verify", "runs", *metric).stdout == "1 of 1 episode passed.\n"
    path.write_text(path.read_text().replace('"brightness":1.0', '"brightness":0.5'))
    done = invoke("verify", "runs", *metric)
    assert done.exit_code == 1
    assert "stored as 0.5, but comes to 1. If you have edited the metric, raise" in done.stdout


def test_a_metric_is_the_same_under_each_of_its_names():
    in_full = "python:impasto.scoring.pixels:METRIC"
    assert chosen_metrics([in_full]) == chosen_metrics()
    assert "pixels" not in chosen_metrics(skipped=[in_full])


def rule(easel, heights):
    for y in heights:
        easel.call("draw_line", {"x1": 0, "y1": y, "x2": 60, "y2": y})
        easel.call("draw_line", {"x1": "x" * 30_000})
        if len(easel.steps) == 4 and Path("broken").exists():
            raise ConnectionError("no answer")


async def repeats(easel):
    rule(easel, [10, 20, 30])


async def varies(easel):
    rule(easel, [10, 20] if Path("broken").exists() else [10, 25])


async def gives_up(easel):
    rule(easel, [10, 20] if Path("broken").exists() else [])


async def goes_on(easel):
    easel.catch_up()
    rule(easel, [10, 20, 30][len(easel.steps) // 2 :])


@pytest.mark.parametrize(
    ("agent", "heights", "warns"),
    [
        ("repeats", [10, 20, 30], False),
        ("goes_on", [10, 20, 30], False),
        ("varies", [10, 20, 25], True),
        ("gives_up", [10, 20], True),
    ],
)
def test_a_resumed_function_neither_doubles_nor_loses_a_call(run, agent, heights, warns):
    Path("broken").touch()
    assert row_of(run("--agent", f"{HERE}:{agent}"))["actions"] == 2
    Path("broken").unlink()
    row = row_of(run("--agent", f"{HERE}:{agent}"))
    assert [s.args["y1"] for s in Episode(row["episode"]).steps() if s.spent] == heights
    assert (row["status"], row["actions"]) == ("finished", len(heights))
    assert any("did not repeat" in hint for hint in row["hints"]) == warns
    assert invoke("verify", "runs").stdout == "1 of 1 episode passed.\n"


async def dotter(easel):
    Path("called").touch()
    easel.call("dot", {"x": 3})
    easel.call("dot", {"x": 5000})


@pytest.mark.parametrize("fault", ["swapped", "floats"])
def test_a_wrong_canvas_is_an_error_before_the_agent_is_called(run, monkeypatch, fault):
    monkeypatch.setattr(Dots, "fault", fault)
    done = run("--medium", DOTS, "--agent", f"{HERE}:dotter")
    row = row_of(done)
    assert (done.exit_code, row["status"], row["scores"]["likeness"]) == (1, "error", None)
    assert "must return an array of uint8" in row["reason"]
    assert not Path("called").exists()


def test_a_crash_names_its_line_and_only_an_outage_is_worth_running_again(run, monkeypatch):
    monkeypatch.setattr(Dots, "fault", "crash")
    done = run("--medium", DOTS, "--agent", f"{HERE}:dotter")
    assert "(test_conformance.py, line " in row_of(done)["reason"]
    assert "until you fix the cause" in done.stderr
    Path("broken").touch()
    assert "run the command again" in run("--agent", f"{HERE}:repeats").stderr


def test_a_missing_medium_is_named_by_replay_and_verify(run):
    folder = Path(row_of(run("--medium", DOTS, "--agent", "blank"))["episode"])
    spec = folder / "spec.json"
    spec.write_text(spec.read_text().replace(DOTS, "python:gone:Dots"))
    for out in ("a.gif", "a.png"):
        with pytest.raises(InputError, match=r"medium is missing.*No module named 'gone'"):
            invoke("replay", folder, "-o", out)
    told = invoke("verify", "runs").stdout
    assert "No module named 'gone'" in told
    assert "The pixels scores: they need the episode's medium." in told
    assert told.endswith("1 of 1 episode passed, but 1 could be only partly checked.\n")


def test_a_medium_without_a_baseline_asks_for_an_agent(run):
    with pytest.raises(InputError, match="name another with --agent"):
        run("--medium", DOTS)


def test_the_score_that_ranks_is_shown_beside_the_chosen_columns(run):
    run("--agent", "blank", "--metric", f"{HERE}:Brightness")
    table = invoke("results", "runs", "--column", "ssim", "--rank-by", "brightness", "--markdown")
    heading = next(line for line in table.stdout.splitlines() if "SSIM" in line)
    assert "Brightness" in heading
    assert "Likeness" not in heading
