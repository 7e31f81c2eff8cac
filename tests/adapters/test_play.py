import json
from pathlib import Path

import numpy as np
import pytest

from impasto import InputError
from impasto.imaging.read import read_image
from impasto.runs.results import read_results
from tests.adapters.script import CALLS, SIZE, expected
from tests.helpers import invoke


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


def test_a_task_of_a_suite_is_chosen_by_id(tmp_path):
    wanted = json.loads(invoke("tasks", "smoke", "--json").stdout)[2]["id"]
    invoke("play", "start", "figures", "--task", wanted, "--size", SIZE, "--out", tmp_path)
    assert [row.task for row in read_results(tmp_path)[0]] == [wanted]
    with pytest.raises(InputError, match=f"did you mean '{wanted}'"):
        invoke("play", "start", "figures", "--task", wanted + "x", "--out", tmp_path)
