import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image
from skimage import data

from benchmarks.validity import optimiser, pictures, table
from benchmarks.validity.table import Target, failures, line_art, measure
from impasto.imaging.classic import ssim


def validity(*args):
    command = [sys.executable, "-m", "benchmarks.validity", *args]
    return subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2])


@pytest.mark.slow
@pytest.mark.parametrize("held_out", [False, True])
def test_the_bounds_hold_on_the_paintings(shared, held_out):
    paintings = pictures.paintings(shared, held_out, size=512)
    assert len(paintings) == 12
    assert list(failures(measure(paintings, disguises=False))) == []


@pytest.mark.slow
def test_no_disguised_blur_beats_a_painting_made_by_eye(shared):
    painted = [each for each in pictures.paintings(shared, False, size=512) if each.painted]
    scores = measure(painted)
    assert len(scores[table.BY_EYE]) == 3
    assert list(failures(scores)) == []


@pytest.mark.slow
@pytest.mark.parametrize("held_out", [False, True])
def test_the_bounds_hold_on_photographs(held_out):
    assert list(failures(measure(pictures.photographs(held_out), disguises=False))) == []


@pytest.mark.slow
def test_the_command_prints_its_tables_and_fails_on_a_missed_bound(tmp_path):
    for name in "one.png", "same one.PNG":
        Image.fromarray(data.astronaut()).save(tmp_path / name)
    out = tmp_path / "found" / "attacks.png"
    done = validity(tmp_path, "--trials", "40", "--out", out)
    assert "| Picture | Bound | Your pictures |" in done.stdout
    assert "| Hill-climbed | Bound | one.png | same one.PNG |" in done.stdout
    assert Image.open(out).width > 5 * optimiser.SIDE
    assert done.stdout.split("\n\n")[-1].splitlines() == [
        f"Another picture scores 1.000 on {name}, but must be ≤ 0.10."
        for name in ("one.png", "same one.PNG")
    ]
    assert done.returncode == 1


@pytest.mark.slow
def test_the_optimiser_climbs_but_forty_lines_stay_under_their_bound():
    target = data.astronaut()[::2, ::2]
    attack = optimiser.ATTACKS["40 black lines in ink"]
    brief, long = (optimiser.climb(attack, target, trials)[0] for trials in (40, 1200))
    assert 1.5 * brief < long <= attack.bound


@pytest.mark.slow
def test_the_bounds_hold_on_line_art_outside_the_table():
    assert list(failures(measure(line_art([100]), disguises=False))) == []


@pytest.mark.slow
def test_ssim_would_miss_the_bounds(monkeypatch):
    monkeypatch.setattr(table, "Likeness", lambda target: lambda picture: ssim(target, picture))
    missed = " ".join(failures(measure([Target("coffee", data.coffee())], disguises=False)))
    assert "Flat colour scores" in missed
    assert "Shifted by 1.5% scores" in missed


@pytest.mark.slow
def test_a_folder_without_pictures_is_refused(tmp_path):
    done = validity(tmp_path)
    assert (done.returncode, done.stderr) == (2, f"{tmp_path} holds no pictures.\n")
