import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image
from skimage import data

from benchmarks.validity import pictures, table
from benchmarks.validity.table import Target, failures, line_art, measure
from impasto.imaging.classic import ssim


def validity(folder):
    command = [sys.executable, "-m", "benchmarks.validity", folder]
    return subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2])


@pytest.mark.slow
def test_the_bounds_hold_on_the_paintings(shared):
    paintings = pictures.in_folder(shared / "paintings")
    assert len(paintings) == 24
    assert list(failures(measure(paintings))) == []


@pytest.mark.slow
def test_the_bounds_hold_on_photographs():
    assert list(failures(measure(pictures.bundled()))) == []


@pytest.mark.slow
def test_the_command_prints_both_tables_and_fails_on_a_missed_bound(tmp_path):
    for name in "cat.png", "same cat.PNG":
        Image.fromarray(data.chelsea()).save(tmp_path / name)
    done = validity(tmp_path)
    assert "| Likeness over 2 pictures |" in done.stdout
    assert "| Likeness over 20 line drawings |" in done.stdout
    assert done.stdout.split("\n\n")[-1].splitlines() == [
        f"Another picture scores 1.000 on {name}, but must be ≤ 0.10."
        for name in ("cat.png", "same cat.PNG")
    ]
    assert done.returncode == 1


def test_the_bounds_hold_on_line_art_outside_the_table():
    assert list(failures(measure(line_art([100])))) == []


def test_ssim_would_miss_the_bounds(monkeypatch):
    monkeypatch.setattr(table, "Likeness", lambda target: lambda picture: ssim(target, picture))
    missed = " ".join(failures(measure([Target("coffee", data.coffee())])))
    assert "Flat colour scores" in missed
    assert "Outline tracing scores" in missed


@pytest.mark.slow
def test_a_folder_without_pictures_is_refused(tmp_path):
    done = validity(tmp_path)
    assert (done.returncode, done.stderr) == (2, f"{tmp_path} holds no pictures.\n")
