import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from impasto import Episode, InputError
from impasto.imaging.read import read_image
from impasto.runs.printing_machines import read_batch
from impasto.runs.sweep import Sweep
from tests.helpers import invoke

RUN = Path(__file__).with_name("printing-machines-run")


def batch(target, *entries):
    target.with_name("batch.json").write_text(json.dumps(entries), "utf-8-sig")
    return target.with_name("batch.json")


def test_a_batch_file_runs_as_a_plan(target):
    copy = {"model": "a/b", "task_type": "target_image", "target": "hill", "canvas_size": 256}
    copy |= {"max_actions": 60, "grid": True, "enable_reset": True, "save_snapshots": True}
    words = {"model": "c/d", "task_type": "text_prompt", "text_prompt_id": "red_barn"}
    path = batch(target, copy | {"run_name": "one"}, copy | {"run_name": "two"}, words)
    first, second, third = (job.spec for job in Sweep.of(read_batch(path)).jobs)
    assert (first.agent.name, first.size, first.max_actions) == ("openrouter:a/b", (256, 256), 60)
    assert [first.options[name] for name in ("grid", "reset", "max_width")] == [True, True, 10]
    assert first.options["published_tools"]
    assert (first.repeat, second.repeat) == (1, 2)
    assert (third.title, third.pictures) == ("red barn", {})


def test_a_bad_entry_is_named(target):
    with pytest.raises(InputError, match=r"entry 1, has an unknown key 'modle'; did you mean"):
        read_batch(batch(target, {"modle": "a/b"}))


@pytest.mark.slow
def test_a_run_is_imported_once_with_its_own_picture(tmp_path):
    [row], again = (
        json.loads(invoke("import", RUN, "--out", tmp_path, "--json").stdout) for _ in "12"
    )
    assert again == [row]
    assert (row["status"], row["harness"], row["cost"]) == ("finished", "printing-machines", None)
    assert row["scores"]["likeness"] is not None
    episode = Episode(row["episode"])
    assert np.array_equal(episode.final, read_image(RUN / "final.png"))
    assert [n for n, step in enumerate(episode.steps(), 1) if step.refused] == [22]
    for name in ("again.png", "again.gif"):
        invoke("replay", episode.folder, "-o", tmp_path / name)
    assert np.array_equal(read_image(tmp_path / "again.png"), episode.final)


def test_a_run_that_failed_is_not_scored(tmp_path):
    source = shutil.copytree(RUN, tmp_path / "old")
    (source / "result.json").write_text('{"stop_reason": "error"}')
    [row] = json.loads(invoke("import", source, "--out", tmp_path / "new", "--json").stdout)
    assert (row["status"], row["scores"]["likeness"]) == ("error", None)
