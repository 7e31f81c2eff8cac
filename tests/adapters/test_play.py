import json
from pathlib import Path

import numpy as np
import pytest

from impasto import Easel, InputError, Task
from impasto.imaging.read import read_image
from impasto.runs.results import read_results
from tests.adapters.script import CALLS, SIZE, expected
from tests.helpers import invoke


@pytest.fixture(autouse=True)
def no_resident_process(monkeypatch):
    monkeypatch.setenv("IMPASTO_PLAY_IDLE_SECONDS", "0")


def start(target, *more):
    flags = ("--target", target, "--size", SIZE, "--out", target.with_name("out"))
    return invoke("play", "start", *flags, *more).stdout


@pytest.mark.parametrize("medium", CALLS)
def test_one_call_at_a_time(target, medium):
    folder = json.loads(start(target, "--medium", medium, "--json"))["episode"]
    replies = [invoke("play", "call", folder, t, json.dumps(a), "--json") for t, a in CALLS[medium]]
    assert [reply.exit_code for reply in replies] == [0, 1, 0, 0, 0]
    last = json.loads(replies[-1].stdout)
    assert last["done"]
    assert np.array_equal(read_image(Path(last["canvas"])), expected(target, medium))
    assert read_results(Path(folder))[0][0].scores["likeness"] is not None
    assert json.loads(start(target, "--medium", medium, "--json"))["episode"] != folder


def test_a_person_reads_the_tools_and_types_pairs(target):
    told = start(target)
    assert "draw_line  Draw a straight line" in told
    folder = json.loads(start(target, "--json"))["episode"]
    assert folder in told
    drawn = invoke("play", "call", folder, "draw_spline", "points=[[0,0],[30,40]]", "width=3")
    assert drawn.stdout.startswith("Drawn. Actions left: 199.")
    with pytest.raises(InputError, match="NAME=VALUE"):
        invoke("play", "call", folder, "draw_line", "1", "2")


@pytest.mark.slow
def test_a_task_of_a_suite_is_chosen_by_id(tmp_path):
    wanted = json.loads(invoke("tasks", "smoke", "--json").stdout)[2]["id"]
    invoke("play", "start", "figures", "--task", wanted, "--size", SIZE, "--out", tmp_path)
    assert [row.task for row in read_results(tmp_path)[0]] == [wanted]
    with pytest.raises(InputError, match=f"did you mean '{wanted}'"):
        invoke("play", "start", "figures", "--task", wanted + "x", "--out", tmp_path)


def test_each_picture_of_a_reply_gets_a_new_file(target):
    folder = json.loads(start(target, "--json"))["episode"]
    zoom = {"picture": "both", "x1": 0, "y1": 0, "x2": 30, "y2": 30}
    told = json.loads(invoke("play", "call", folder, "zoom", json.dumps(zoom), "--json").stdout)
    shown = Easel(Task.from_image(target, "ink", size=SIZE)).call("zoom", zoom).images
    assert len(shown) == 2
    assert [Path(path).read_bytes() for path in told["images"]] == shown
    lines = invoke("play", "call", folder, "zoom", json.dumps(zoom)).stdout.splitlines()
    again = [line.removeprefix("Picture: ") for line in lines if line.startswith("Picture: ")]
    assert [Path(path).read_bytes() for path in again] == shown
    assert not set(again) & set(told["images"])


@pytest.mark.parametrize("way", ["inline", "file", "stdin"])
def test_a_list_of_calls(target, tmp_path, way):
    folder = json.loads(start(target, "--json"))["episode"]
    calls = [{"tool": tool, "args": args} for tool, args in [*CALLS["ink"], ("undo", {})]]
    lines = "\n".join(map(json.dumps, calls))
    (tmp_path / "calls.jsonl").write_text(lines, encoding="utf-16")
    word = {"inline": json.dumps(calls), "file": f"@{tmp_path}/calls.jsonl", "stdin": "-"}[way]
    with pytest.raises(InputError, match="line 7, is not valid JSON"):
        invoke("play", "call", folder, lines + "\n{")
    made = invoke("play", "call", folder, word, "--json", stdin=lines)
    told = json.loads(made.stdout)
    assert [bool(reply["error"]) for reply in told["replies"]] == [False, True, False, False, False]
    assert (made.exit_code, told["skipped"], told["done"]) == (1, 1, True)
    assert np.array_equal(read_image(Path(told["canvas"])), expected(target))


def test_a_discarded_episode_still_counts(target):
    folder = json.loads(start(target, "--json"))["episode"]
    assert "The player discarded it." in invoke("play", "discard", folder).stdout
    [row], _ = read_results(Path(folder))
    assert (row.status, row.scores["likeness"]) == ("forfeit", pytest.approx(0, abs=0.05))
    assert json.loads(start(target, "--json"))["episode"] != folder
    with pytest.raises(InputError, match="has ended already"):
        invoke("play", "discard", folder)


def test_positions_from_0_to_1000_leave_a_hint(target):
    folder = json.loads(start(target, "--json"))["episode"]
    invoke("play", "call", folder, "draw_line", "x1=10", "y1=900", "x2=950", "y2=400")
    for _ in range(2):
        invoke("play", "call", folder, "stop")
    [row], _ = read_results(Path(folder))
    assert "from 0 to 1000" in row.hints[0]
    assert Path(folder, "journal.jsonl").read_text().count("from 0 to 1000") == 1
