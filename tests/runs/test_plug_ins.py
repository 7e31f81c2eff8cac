"""Users' own metrics, media and agents, through the commands."""

import json
from pathlib import Path

import pytest

from impasto.plugin import Measurement, Metric, Scale
from impasto.scoring.grading import chosen_metrics
from tests.helpers import invoke

HERE = f"python:{__name__}"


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
