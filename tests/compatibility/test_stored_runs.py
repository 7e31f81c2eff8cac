"""format-1 is a run as the first release stored it. Never regenerate it; add a folder beside it."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from impasto import Episode
from impasto.core.episode import episode_folders
from impasto.core.replay import replay
from tests.helpers import invoke

STORED = Path(__file__).with_name("format-1")


def contains(now, then):
    if isinstance(then, dict):
        return all(key in now and contains(now[key], value) for key, value in then.items())
    return now == then


def test_its_results_read_as_they_did():
    rows = json.loads(invoke("results", STORED, "--json").stdout)
    recorded = json.loads((STORED / "results.json").read_text())
    assert {row["medium"] for row in rows} == {"ink", "pencil", "code"}
    for row, then in zip(rows, recorded, strict=True):
        assert contains(row, then), row["episode"]


@pytest.mark.parametrize("folder", episode_folders(STORED), ids=lambda folder: folder.name)
def test_each_episode_opens_whole_and_replays(folder):
    episode = Episode(folder)
    assert len(list(episode.events())) == len((folder / "journal.jsonl").read_bytes().splitlines())
    assert len(episode.grades()) == len(list(folder.glob("grades/*/grade.json"))) > 0
    if episode.replays_exactly:
        *_, (_, easel) = replay(episode)
        assert np.array_equal(easel.pixels(), episode.final)


@pytest.mark.slow
def test_it_can_be_graded_and_published(tmp_path):
    run = shutil.copytree(STORED, tmp_path / "run")
    assert invoke("grade", run).exit_code == 0
    assert invoke("report", run, "--out", tmp_path / "site").exit_code == 0
    assert "openai-chat:painter" in (tmp_path / "site/index.html").read_text()
