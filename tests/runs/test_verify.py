import json
import shutil
from pathlib import Path

import pytest
from PIL import Image

from impasto import Task
from impasto.runs.verify import verify_episode
from impasto.scoring.grading import chosen_metrics
from tests.helpers import invoke
from tests.report.support import SIDES, frame_task, lines, play

RELEASED = Path(__file__).parents[1] / "compatibility" / "format-1" / "run"


def replace_text(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def swap_picture(folder):
    shutil.copy(folder / "target.png", folder / "final.png")


def edit_score(folder):
    grade = json.loads((path := folder / "grades/pixels/grade.json").read_text())
    grade["scores"]["likeness"] += 0.001
    path.write_text(json.dumps(grade))


def edit_journal(folder):
    events = [json.loads(line) for line in (folder / "journal.jsonl").read_text().splitlines()]
    args = next(event["args"] for event in events if event.get("tool") == "draw_line")
    old = f'"y2":{args["y2"]}'
    replace_text(folder / "journal.jsonl", old, f'"y2":{args["y2"] + 9}')


def change_target(folder):
    image = Image.open(folder / "target.png").convert("RGB")
    image.paste("red", (4, 4, 8, 8))
    image.save(folder / "target.png")


CHANGES = {
    swap_picture: "final.png is not the picture",
    edit_score: "likeness is stored as",
    edit_journal: "final.png is not the picture",
    change_target: "target",
}


def problems(folder):
    return " ".join(verify_episode(folder, chosen_metrics(skipped=["editability"])).problems)


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def drawn(tmp_path):
    return play(tmp_path / "run", frame_task(tmp_path), "half", lines(SIDES[:2]))


@pytest.fixture
def released(tmp_path):
    (source,) = RELEASED.glob("episodes/hill-5b1e57_ink_openai-chat-painter_1a4e*")
    return Path(shutil.copytree(source, tmp_path / "old"))


@pytest.mark.parametrize("age", ["drawn", "released"])
@pytest.mark.parametrize("change", CHANGES)
def test_each_change_is_found_and_nothing_is_written(request, age, change):
    folder = request.getfixturevalue(age)
    assert problems(folder) == ""
    change(folder)
    before = contents(folder)
    assert CHANGES[change] in problems(folder)
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("file", "old", "new", "told"),
    [
        ("result.json", '"cost": 0.02', '"cost": 0.01', "disagree on: cost"),
        ("journal.jsonl", "Thought 1", "A better thought", "has changed since"),
        ("journal.jsonl", '"kind":"end"', '"kind":"ned"', "damaged at line"),
        ("grades/pixels/grade.json", '"scores":{', '"scores":{"visual":99,', "visual is stored"),
        ("grades/pixels/grade.json", "{", "[", "grade.json is damaged"),
        ("spec.json", "{", "[", "not valid JSON"),
    ],
)
def test_other_edits_are_named(drawn, file, old, new, told):
    replace_text(drawn / file, old, new)
    assert told in problems(drawn)


def test_a_program_that_is_not_the_journals_is_found(tmp_path, target):
    calls = [("write_program", {"source": "ctx.fillRect(0, 0, 30, 20);"})]
    task = Task.from_image(target, "code", size=64)
    folder = play(tmp_path / "run", task, "coder", calls, metrics=["pixels"])
    assert problems(folder) == ""
    replace_text(folder / "painting.js", "30", "31")
    assert problems(folder) == "painting.js is not the file that the journal gives."


def test_the_command_also_finds_an_episode_that_lost_its_journal(drawn):
    done = invoke("verify", drawn.parents[1], "--json")
    expected = {"episode": str(drawn), "ok": True, "problems": [], "unchecked": []}
    assert (done.exit_code, json.loads(done.stdout)) == (0, [expected])
    (drawn / "journal.jsonl").unlink()
    done = invoke("verify", drawn.parents[1])
    assert done.exit_code == 1
    assert "journal.jsonl is missing.\n0 of 1 episode passed." in done.stdout


@pytest.mark.slow
def test_the_released_run_passes_and_says_what_cannot_be_checked():
    before, done = contents(RELEASED), invoke("verify", RELEASED)
    assert done.exit_code == 0, done.stdout
    for words in ("judge's answers", "version 1 is not installed", "target.png against a hash"):
        assert words in done.stdout
    assert contents(RELEASED) == before


def test_a_run_does_not_grade_a_stored_picture_that_was_swapped(tmp_path, target):
    flags = ["--target", target, "--size", 64, "--agent", "blank", "--out", tmp_path / "run"]
    invoke("run", *flags)
    (folder,) = tmp_path.glob("run/episodes/*")
    swap_picture(folder)
    shutil.rmtree(folder / "grades")
    assert invoke("run", *flags).exit_code == 1
    assert not (folder / "grades").exists()


@pytest.mark.parametrize("change", [swap_picture, change_target])
def test_grade_refuses_a_changed_picture_and_keeps_the_scores(drawn, change):
    before = contents(drawn / "grades")
    change(drawn)
    done = invoke("grade", drawn, "--json")
    assert done.exit_code == 1
    assert "It was not graded" in json.loads(done.stdout)[0]["grades"]["grading"]["error"]
    assert contents(drawn / "grades") == before
