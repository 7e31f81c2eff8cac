"""An agent that can read the run's folder finds nothing hidden there until its episode ends."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest

from impasto import Easel, Episode, InputError
from impasto.adapters.exposure import EXPOSED
from impasto.adapters.mcp_connection import McpConnection
from impasto.cli._one_task import one_task
from impasto.core.spec import Identity
from impasto.report.site import Site
from impasto.runs.results import read_results
from impasto.runs.verify import verify_episode
from tests.helpers import invoke

LINE = {"x1": 5, "y1": 5, "x2": 50, "y2": 40}


@pytest.fixture(autouse=True)
def no_resident_process(monkeypatch):
    monkeypatch.setenv("IMPASTO_PLAY_IDLE_SECONDS", "0")


def suite_of(name):
    return "perception" if "perception" in name else "figures"


def figure(kind):
    listed = json.loads(invoke("tasks", suite_of(kind), "--json").stdout)
    name = next(row["id"] for row in listed if kind in row["id"])
    return one_task(suite_of(kind), name, None, None, None, None, size="128")


def start(task, out):
    flags = ("--task", task.id, "--size", 128, "--out", out, "--json")
    return Path(json.loads(invoke("play", "start", suite_of(task.id), *flags).stdout)["episode"])


def assert_holds_nothing_hidden(out, task):
    files = [path for path in out.rglob("*") if path.is_file()]
    assert not {"key.json", "mask.png"} & {path.name for path in files}
    [spec] = (json.loads(path.read_text()) for path in files if path.name == "spec.json")
    assert (spec["labels"], spec["provenance"]) == ({}, {})
    if not task.target_shown:
        assert not [path for path in files if "target" in str(path.relative_to(out))]
        assert task.target.png not in map(Path.read_bytes, files)


def assert_is_whole(folder, task):
    episode = Episode(folder)
    assert (episode.task.key, episode.spec.labels) == (task.key, task.labels)
    assert episode.spec.provenance == json.loads(json.dumps(task.provenance))
    for role, picture in task.pictures().items():
        assert (folder / f"{role}.png").read_bytes() == picture.png
    assert not episode.is_withheld
    assert episode.grades()


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["inpainting-hidden", "replication", "perception"])
def test_play_withholds_until_the_end(tmp_path, kind):
    task = figure(kind)
    folder = start(task, tmp_path / "run")
    invoke("play", "call", folder, "draw_line", json.dumps(LINE))
    site = Site(tmp_path / "run")
    site.build()
    assert not site.problems
    assert verify_episode(folder, []).ok
    assert_holds_nothing_hidden(tmp_path / "run", task)
    assert [row.status for row in read_results(tmp_path / "run")[0]] == ["paused"]

    moved = Path(shutil.move(tmp_path / "run", tmp_path / "moved"), "episodes", folder.name)
    invoke("play", "call", moved, "stop")
    assert_is_whole(moved, task)
    assert Episode(moved).result.hints == []


@pytest.mark.slow
def test_mcp_withholds_until_the_end(tmp_path):
    task = figure("inpainting-hidden")
    connection = McpConnection(task, Identity(name="mcp", harness="mcp"), tmp_path, resume=False)
    connection.call("draw_line", LINE)
    assert_holds_nothing_hidden(tmp_path, task)
    connection.call("stop", {})
    assert_is_whole(next(tmp_path.glob("episodes/*")), task)


@pytest.mark.slow
def test_a_cleared_cache_loses_nothing(tmp_path):
    task = figure("inpainting-hidden")
    folder = start(task, tmp_path)
    invoke("play", "call", folder, "draw_line", json.dumps(LINE))
    shutil.rmtree(os.environ["IMPASTO_CACHE"])
    with pytest.raises(InputError, match="`impasto play start` again"):
        invoke("play", "call", folder, "stop")
    assert start(task, tmp_path) == folder
    assert_holds_nothing_hidden(tmp_path, task)
    invoke("play", "call", folder, "stop")
    assert_is_whole(folder, task)
    easel = Easel(task)
    easel.call("draw_line", LINE)
    assert np.array_equal(Episode(folder).final, easel.pixels())


@pytest.mark.slow
def test_an_answer_that_an_earlier_episode_shows_is_named_in_the_results(tmp_path):
    task = figure("inpainting-hidden")
    for each in (figure("replication"), task, task):
        invoke("play", "discard", start(each, tmp_path))
    rows, _ = read_results(tmp_path)
    assert [row.hints for row in rows if row.task == task.id] == [[], [EXPOSED]]
