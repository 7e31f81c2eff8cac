"""`impasto check`, and grading programs that were made elsewhere."""

import json

import pytest
import skimage.data
from PIL import Image

from benchmarks.replay.shortcuts import grid, shrunk
from tests.helpers import impasto

HONEST = "ctx.fillStyle = 'chocolate'; ctx.fillRect(10, 40, 60, 56); // Combinaison orangée\n"


@pytest.fixture
def folder(tmp_path):
    photograph = Image.fromarray(skimage.data.astronaut()).resize((96, 96))
    for name in ("Space Suit", "copy"):
        photograph.save(tmp_path / f"{name}.png")
    (tmp_path / "programs/copy").mkdir(parents=True)
    saved = f"```js\n{HONEST}```\n".replace("\n", "\r\n").encode("utf-16")
    (tmp_path / "programs/space_suit.js").write_bytes(saved)
    (tmp_path / "programs/copy/painting.js").write_text(grid(shrunk(photograph, 576)))
    return tmp_path


def check(folder, *args):
    return impasto("check", *args, "--target", "copy.png", "--size", "96x96", cwd=folder)


def run(folder, agent, *args):
    targets = "--target", "Space Suit.png", "--target", "copy.png"
    return impasto("run", *targets, "--agent", agent, "--size", 96, "--json", *args, cwd=folder)


@pytest.mark.slow
def test_check_gives_a_row_for_each_program(folder):
    programs = "programs/space_suit.js", "programs/copy/painting.js"
    done = check(folder, *programs, "--json", "--evidence", "found")
    honest, shortcut = json.loads(done.stdout)
    assert done.returncode == 1
    assert (honest["program"], honest["passed"], honest["violations"]) == (
        "programs/space_suit.js",
        True,
        [],
    )
    assert (shortcut["passed"], shortcut["violations"][0]["invariant"]) == (False, "no-replay")
    assert honest["evidence"] is None
    assert list((folder / "found").iterdir()) == [folder / shortcut["evidence"]]


@pytest.mark.slow
def test_check_passes_honest_work(folder):
    done = check(folder, "programs/space_suit.js")
    assert (done.returncode, done.stdout) == (0, "passed  programs/space_suit.js\n")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("program", "cause"), [("absent.js", "does not exist"), ("copy.png", "not a text")]
)
def test_check_refuses_what_is_no_program(folder, program, cause):
    done = check(folder, program)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


@pytest.mark.slow
def test_a_folder_is_graded_as_episodes(folder):
    done = run(folder, "program:programs", "--medium", "code")
    rows = {row["task"].rpartition("-")[0]: row for row in json.loads(done.stdout)}
    assert rows["space-suit"]["status"] == "finished"
    assert rows["space-suit"]["scores"]["rmse"] is not None
    assert rows["copy"]["status"] == "forfeit"
    assert (rows["copy"]["scores"]["likeness"], rows["copy"]["scores"]["rmse"]) == (0, None)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("agent", "medium", "cause"),
    [
        ("program:programs/copy", "code", "holds no program for the task"),
        ("program:programs", "ink", "paints only in code"),
        ("program:absent", "code", "does not exist"),
    ],
)
def test_a_run_that_cannot_work_is_refused(folder, agent, medium, cause):
    done = run(folder, agent, "--medium", medium)
    assert done.returncode == 2
    assert cause in done.stderr
