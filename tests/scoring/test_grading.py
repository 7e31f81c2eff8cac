"""Which grades are kept, and which one results show."""

import json
import shutil

import pytest

from impasto import Episode, InputError, load_results
from impasto.core.canvas import Verdict
from impasto.core.medium import find_medium
from impasto.media.ink.canvas import InkCanvas
from impasto.plugin import Measurement, Metric, Scale
from impasto.scoring.grading import grade_episode
from tests.helpers import invoke
from tests.report.support import SIDES, frame_task, lines, play


class Settable(Metric):
    name = "settable"
    scales = {"points": Scale(label="Points")}  # noqa: RUF012
    points, given_basis = 0, None

    def basis(self, episode, grader):
        return self.given_basis or {}

    def measure(self, episode, grader, folder):
        return Measurement({"points": 1 / self.points})


METRIC = Settable()


@pytest.fixture
def folder(tmp_path):
    return play(tmp_path, frame_task(tmp_path), "a", lines(SIDES))


def shown_after(folder, version, points, **basis):
    METRIC.version, METRIC.points, METRIC.given_basis = version, points, basis
    grade_episode(folder, ["python:tests.scoring.test_grading:METRIC"], again=True)
    return load_results(folder)[0]["scores"]["points"]


@pytest.fixture(autouse=True)
def one_metric(monkeypatch):
    monkeypatch.setattr("impasto.core.plugins.pkgutil.resolve_name", lambda name: METRIC)


def stored(folder):
    grades = Episode(folder).grades().values()
    return {(g.version, g.scores["points"]) for g in grades if g.metric == "settable"}


def test_each_version_keeps_its_numbers_and_a_failure_replaces_none(folder):
    assert [shown_after(folder, *each) for each in [(1, 2), (2, 0), (2, 4), (2, 0), (1, 2)]] == [
        *(0.5, 0.5),
        *(0.25, 0.25, 0.25),
    ]
    assert stored(folder) == {(1, 0.5), (2, 0.25)}


def test_neither_a_failure_nor_a_free_grade_displaces_a_paid_one(folder):
    assert shown_after(folder, 1, 2, editor="A") == 0.5
    assert shown_after(folder, 1, 0, editor="B") == 0.5
    assert shown_after(folder, 2, 4) == 0.5


def test_new_rules_reach_stored_work_and_can_clear_it_again(folder, monkeypatch):
    def graded_under(version, why):
        monkeypatch.setattr(find_medium("ink"), "rules_version", version)
        monkeypatch.setattr(InkCanvas, "verdict", lambda _: Verdict(disqualified=why))
        assert invoke("grade", folder).exit_code == 0
        (row,) = load_results(folder)
        return row["status"], row["scores"]["likeness"]

    (_, likeness), journal = graded_under(1, None), (folder / "journal.jsonl").read_bytes()
    assert likeness > 0.9
    assert graded_under(2, "It is too square.") == ("forfeit", 0)
    assert graded_under(3, None) == ("finished", likeness)
    assert (folder / "journal.jsonl").read_bytes() == journal


@pytest.mark.slow
def test_a_new_medium_version_loses_no_score_and_no_export(folder, tmp_path, monkeypatch):
    before = load_results(folder)[0]["scores"]
    monkeypatch.setattr(find_medium("ink"), "version", "next")
    monkeypatch.setattr(find_medium("ink").scorer, "version", 99)
    invoke("grade", folder)
    assert load_results(folder)[0]["scores"] == before
    pytest.importorskip("pyarrow")
    assert "Wrote 1 of 1" in invoke("export", folder, "-o", tmp_path / "data").stdout


@pytest.mark.parametrize("share", [0, 0.3, 0.99])
def test_a_cut_journal_is_named_and_never_scored(folder, share):
    journal, before = folder / "journal.jsonl", load_results(folder)[0]["scores"]
    journal.write_bytes(journal.read_bytes()[: int(share * journal.stat().st_size)])
    graded = invoke("grade", folder)
    assert (graded.exit_code, "journal.jsonl is damaged" in graded.stderr) == (1, True)
    assert "journal.jsonl is damaged" in invoke("results", folder).stderr
    assert load_results(folder)[0]["scores"] == before


@pytest.mark.parametrize(
    "name", ["spec.json", "final.png", "target.png", "key.json", "result.json"]
)
def test_an_empty_file_is_written_again_by_the_next_run(tmp_path, name):
    command = ("run", "smoke", "--limit", 1, "--size", 64, "--agent", "oracle", "--out", tmp_path)
    (before,) = json.loads(invoke(*command, "--json").stdout)
    folder = Episode(before["episode"]).folder
    journal = (folder / "journal.jsonl").read_bytes()
    (folder / name).write_bytes(b"")
    shutil.rmtree(folder / "grades")
    (after,) = json.loads(invoke(*command, "--json").stdout)
    assert (after["status"], after["scores"]) == ("finished", before["scores"])
    assert (folder / "journal.jsonl").read_bytes() == journal


def test_an_unreadable_older_episode_is_named_rather_than_drawn_again(tmp_path):
    command = ("run", "--prompt", "boat", "--size", 32, "--agent", "blank", "--out", tmp_path)
    folder = Episode(json.loads(invoke(*command, "--json").stdout)[0]["episode"]).folder
    (folder / "spec.json").write_text("")
    folder.rename(folder.with_name(folder.name[:-16] + "0" * 16))
    with pytest.raises(InputError, match="restore it or move its folder away"):
        invoke(*command)
