import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from impasto import Episode, InputError
from impasto.imaging.read import read_image
from impasto.plugin import Measurement, Metric, Scale
from tests.helpers import impasto, invoke

CALLS = [
    {"tool": "draw_polyline", "args": {"points": [[0, 48], [22, 20], [52, 48]]}},
    {"tool": "draw_lin", "args": {}},
    {"tool": "draw_line", "args": {"x1": 40, "y1": 12, "x2": 56, "y2": 12, "color": "gold"}},
]


async def careless(easel):
    easel.call(CALLS[0]["tool"], CALLS[0]["args"])
    if Path("broken").exists():
        raise RuntimeError("the pen broke")


class Darkest(Metric):
    name = "darkest"
    scales = {"darkest": Scale(label="Darkest")}  # noqa: RUF012

    def measure(self, episode, grader, folder):
        if Path("broken").exists():
            raise RuntimeError("no light")
        return Measurement({"darkest": episode.final.min()})


@pytest.fixture
def run(target, monkeypatch):
    monkeypatch.chdir(target.parent)
    Path("calls.jsonl").write_text("\n".join(map(json.dumps, CALLS)))

    def run(*more, agent="script:calls.jsonl", subject=("--target", target), code=0):
        done = invoke("run", *subject, "--size", 64, "--agent", agent, "--json", *more)
        assert done.exit_code == code, done.stderr
        [row] = json.loads(done.stdout)
        return row

    return run


def test_a_run_is_recorded_scored_listed_and_replayed(run):
    row = run()
    assert (row["status"], row["steps"], row["actions"], row["cost"]) == ("finished", 3, 2, 0)
    assert 0 < row["scores"]["likeness"] < 1
    assert json.loads(invoke("results", "runs", "--json").stdout) == [row]
    invoke("replay", row["episode"], "-o", "again.png")
    assert np.array_equal(read_image(Path("again.png")), Episode(row["episode"]).final)
    invoke("replay", row["episode"], "-o", "again.gif")
    assert Image.open("again.gif").n_frames == 3


def test_a_finished_run_is_skipped_without_decoding_a_picture(run, monkeypatch):
    first = run()
    from impasto.imaging import picture

    picture._pixels.cache_clear()
    monkeypatch.setattr(Image.Image, "load", lambda self: pytest.fail("A picture was decoded."))
    assert run() == first
    assert json.loads(invoke("results", "runs", "--json").stdout) == [first]


def test_a_changed_script_or_setting_makes_a_new_episode(run):
    folders = {run()["episode"], run("--max-actions", 1)["episode"]}
    Path("calls.jsonl").write_text(json.dumps(CALLS[:1], indent=2), "utf-8-sig", newline="\r\n")
    assert len(folders | {run()["episode"]}) == 3 == len(list(Path("runs/episodes").iterdir()))


def test_a_folder_of_scripts_is_one_agent_with_a_file_for_each_task(target, tmp_path):
    (tmp_path / "scripts").mkdir()
    for name, count in (("hill", 1), ("A boat", 0)):
        (tmp_path / "scripts" / f"{name}.jsonl").write_text(json.dumps(CALLS[:count]))
    flags = ("--target", target, "--size", 64, "--agent", f"script:{tmp_path / 'scripts'}")
    done = invoke("run", *flags, "--prompt", "a boat", "--out", tmp_path, "--json")
    assert [row["actions"] for row in json.loads(done.stdout)] == [1, 0]
    assert len(json.loads(invoke("results", tmp_path, "--summary", "--json").stdout)) == 1
    with pytest.raises(InputError, match="no script for the task a-car"):
        invoke("run", *flags, "--prompt", "a car", "--out", tmp_path)


def test_a_prompt_has_null_pixel_scores(run):
    row = run(subject=("--prompt", "a hill"))
    assert [row["scores"][name] for name in ("likeness", "ssim", "rmse")] == [None] * 3


@pytest.mark.slow
def test_the_table_shows_answers_and_never_passes_a_flat_colour_off_as_a_score(target, tmp_path):
    small = ("--size", 64, "--limit", 1, "--out", tmp_path)
    assert "Count correct" in invoke("run", "perception", "--agent", "oracle", *small).stdout
    media = ("--medium", "code", "--medium", "ink")
    forfeit = invoke("run", "--target", target, *media, "--agent", "blank", *small)
    in_code = forfeit.stdout.partition("in code")[2].partition("in ink")[0].splitlines()
    blank, flat = (line.split() for line in in_code if line.startswith(("blank", "flat colour")))
    assert (blank[4:6], float(flat[5]) > 0.5) == (["0.000", "0.000"], True)
    assert "RMSE" not in "".join(in_code)


def test_an_agent_that_raises_is_an_error_that_the_next_run_resumes(run):
    Path("broken").touch()
    row = run(agent=f"python:{__name__}:careless", code=1)
    line = careless.__code__.co_firstlineno + 3
    assert row["status"] == "error"
    assert row["reason"] == f"RuntimeError: the pen broke (test_run.py, line {line})"
    assert set(row["scores"].values()) == {None}
    Path("broken").unlink()
    assert run(agent=f"python:{__name__}:careless")["actions"] == 1


def test_a_failed_grading_is_missing_and_is_tried_again(run):
    run()
    grade = ("grade", "runs", "--metric", f"python:{__name__}:Darkest", "--json")
    Path("broken").touch()
    failed = invoke(*grade)
    assert (failed.exit_code, json.loads(failed.stdout)[0]["scores"]["darkest"]) == (1, None)
    Path("broken").unlink()
    assert json.loads(invoke(*grade).stdout)[0]["scores"]["darkest"] == 0


def test_a_bad_script_names_its_line(run):
    Path("calls.jsonl").write_text('{"tool": "stop"}\n\n{"tool": "stop",}\n')
    with pytest.raises(InputError, match="line 3, is not valid JSON"):
        run()


@pytest.mark.slow
def test_bad_input_is_one_sentence_and_exit_code_two(target, tmp_path):
    target.write_bytes(target.read_bytes()[:300])
    done = impasto("run", "--target", target, "--size", 64, "--out", tmp_path / "out")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "hill.png is a truncated" in done.stderr
    assert not (tmp_path / "out").exists()


def test_help_imports_nothing_heavy():
    done = impasto("--help", env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert imported.isdisjoint({"numpy", "pydantic", "PIL", "rich", "httpx2", "jinja2", "asyncio"})


@pytest.mark.slow
def test_a_program_made_elsewhere_has_its_model_and_harness_and_no_known_cost(tmp_path, target):
    (program := tmp_path / "hill.js").write_text("ctx.fillRect(0, 0, 30, 20);")
    flags = ["--target", target, "--size", 64, "--medium", "code", "--no-metric", "editability"]
    agents = [f"program:{program}", f"program:{program} model=some-model harness=their-cli"]
    flags += ["--out", tmp_path / "run", "--json"]
    rows = json.loads(invoke("run", *flags, "--agent", agents[0], "--agent", agents[1]).stdout)
    assert {(row["model"], row["harness"], row["cost"]) for row in rows} == {
        (None, "impasto", 0),
        ("some-model", "their-cli", None),
    }
    with pytest.raises(InputError, match="only the program agent"):
        invoke("run", *flags, "--agent", "blank model=some-model")
