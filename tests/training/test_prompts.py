import io
import json
import shutil
from importlib.util import find_spec

import numpy as np
import pytest
from PIL import Image

from impasto import Easel, InputError, training
from impasto.core.suite import Selection
from impasto.suites.lookup import find_suite, is_evaluation_task
from tests.helpers import impasto, need
from tests.training.drawings import MEDIA, as_text, oracle, task_of


def briefing(row):
    return row["prompt"][0]["content"][0]["text"]


@pytest.mark.slow
@pytest.mark.parametrize("medium", MEDIA)
def test_a_row_shows_what_the_easel_shows(medium):
    for row in training.prompts(medium, 4, size=128):
        assert [*row] == ["prompt", "images", "task"]
        assert len(row["task"]) < 100
        easel = Easel(task := task_of(row))
        views = [Image.open(io.BytesIO(easel.view(view))) for view in easel.opening_views()]
        assert [image.tobytes() for image in row["images"]] == [view.tobytes() for view in views]
        assert sum(part["type"] == "image" for part in row["prompt"][1]["content"]) == len(views)
        assert "one reply" in briefing(row)
        assert not is_evaluation_task(task.suite, task.id)


def test_a_hidden_target_stays_hidden():
    [row] = training.prompts(count=1, size=128, where={"kind": "inpainting-hidden"})
    [image] = row["images"]
    assert np.array_equal(image, task_of(row).start.pixels)


def test_seeds_and_tiers_choose_the_tasks():
    def names(**settings):
        return [row["task"] for row in training.prompts(size=64, **settings)]

    assert names(count=3) == names(count=5)[:3]
    assert len({*names(count=3), *names(count=3, seed=1)}) == 6
    assert {task_of({"task": name}).labels["tier"] for name in names(count=4, tier=3)} == {3}


@pytest.mark.slow
def test_no_training_target_is_on_the_frozen_list():
    frozen = find_suite("figures")[0].tasks(Selection(size=128))
    pictures = {task.target.digest for task in frozen}
    rows = training.prompts(count=60, size=128)
    assert pictures.isdisjoint(task_of(row).target.digest for row in rows)


def test_options_reach_the_prompt_and_the_reward():
    [row] = training.prompts(count=1, max_actions=1, max_width=5, instructions="Be brief.")
    assert all(words in briefing(row) for words in ("1 action,", "at most 5 pixels", "Be brief."))
    assert training.reward_parts([as_text(oracle(row))], row["task"])[0]["actions"] == 1


def test_instructions_with_a_placeholder_replace_the_briefing():
    [row] = training.prompts(count=1, instructions="{{ brief }} Use draw_line.")
    assert briefing(row) == f"{task_of(row).brief} Use draw_line."


@pytest.mark.slow
def test_own_pictures_in_every_form(target, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    image = Image.open(target)
    forms = ["hill.png", target.read_bytes(), image, np.asarray(image), tmp_path]
    rows = training.prompts(pictures=forms, size=80)
    rows += [row for form in forms for row in training.prompts(pictures=form, size=80)]
    monkeypatch.chdir("/")
    assert len(rows) == 10
    assert {task_of(row).size for row in rows} == {(80, 60)}
    assert len({task_of(row).target.pixels.tobytes() for row in rows}) == 1


def test_a_changed_target_is_refused(target):
    [row] = training.prompts(pictures=target, size=81)
    Image.new("RGB", (160, 120)).save(target)
    with pytest.raises(InputError, match="has changed since the prompts were made"):
        training.compute_score("", "", row["task"])
    older = training.prompts(count=1)[0]["task"].replace('"v1"', '"v0"')
    with pytest.raises(InputError, match="The suite figures has changed"):
        training.compute_score("", "", older)


@pytest.mark.slow
def test_a_work_on_an_evaluation_list_is_left_out(shared, target, tmp_path):
    work = shutil.copy(next(shared.rglob("great-wave.jpg")), tmp_path / "mine.jpg")
    [row] = training.prompts(pictures=tmp_path)
    assert "hill.png" in row["task"]
    with pytest.raises(InputError, match="evaluation list"):
        training.prompts(pictures=work)
    assert len(training.prompts(pictures=tmp_path, include_evaluation=True)) == 2


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"medium": "inc"}, "did you mean 'ink'"),
        ({"count": -1}, "at least 0"),
        ({"size": 10**6}, "not possible"),
        ({"seed": "a"}, "not a valid `seed`"),
        ({"max_actions": 0}, "at least 1"),
        ({"tiers": 1}, "no option `tiers`"),
        ({"suite": "masterpieces"}, "no training tasks"),
        ({"suite": "figures-hard"}, "no training tasks"),
        ({"suite": "perception"}, "no likeness"),
        ({"pictures": "nowhere.png"}, "nowhere.png"),
        ({"pictures": [], "tier": 1}, "no suite, tier or labels"),
        pytest.param({"tier": 9}, "No training task has the tier '9'", marks=pytest.mark.slow),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(InputError, match=message):
        training.prompts(**{"count": 1, **settings})


@pytest.mark.slow
def test_rows_and_parquet_load_into_datasets(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    need(find_spec("datasets"), "datasets is not installed")
    import datasets

    rows = training.prompts(count=4, size=128, seed=3)
    data = datasets.Dataset.from_list(rows)
    assert data[1]["images"][-1].tobytes() == rows[1]["images"][-1].tobytes()
    assert training.reward(completions=[as_text(oracle(rows[0]))], task=data[:1]["task"]) == [1]

    flags = "prompts", "--count", "4", "--size", "128", "--seed", "3", "-o", "train.parquet"
    assert impasto(*flags, cwd=tmp_path).returncode == 0
    table = datasets.Dataset.from_parquet(str(tmp_path / "train.parquet"), cache_dir=tmp_path)
    for stored, row in zip(table, rows, strict=True):
        assert stored["reward_model"]["ground_truth"] == row["task"]
        assert json.dumps(stored["prompt"]).count("<image>") == len(row["images"])
        first = Image.open(io.BytesIO(stored["images"][0]["bytes"]))
        assert first.tobytes() == row["images"][0].tobytes()
    assert "--overwrite" in impasto(*flags, cwd=tmp_path).stderr
