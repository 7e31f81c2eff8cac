import json
from importlib.util import find_spec

import numpy as np
import pytest

from impasto import InputError
from tests.adapters.script import CALLS, SIZE, expected
from tests.helpers import invoke, need

pytestmark = pytest.mark.slow


@pytest.fixture
def exported(tmp_path, monkeypatch):
    need(find_spec("datasets"), "Hugging Face datasets is not installed")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    from datasets import load_dataset

    def exported(name, *flags):
        invoke("export", tmp_path / "out", "-o", tmp_path / name, *flags)
        return load_dataset(str(tmp_path / name), split="train", cache_dir=str(tmp_path / "cache"))

    return exported


def tools_called(example):
    return [c["function"]["name"] for m in example["messages"] for c in m["tool_calls"] or []]


def test_an_episode_is_a_conversation_that_can_be_cut_at_its_peak(target, tmp_path, exported):
    ruin = ("draw_polyline", {"points": [[0, 9], [64, 9], [64, 38], [0, 38]], "width": 32})
    calls = [{"tool": tool, "args": args} for tool, args in [*CALLS["ink"][:-1], ruin]]
    (tmp_path / "calls.jsonl").write_text(json.dumps(calls))
    script = f"script:{tmp_path / 'calls.jsonl'}"
    invoke("run", "--target", target, "--size", SIZE, "--agent", script, "--out", tmp_path / "out")

    [whole], [cut] = exported("whole"), exported("cut", "--cut-at-peak")
    assert tools_called(cut) == ["draw_polyline", "view_canvas", "draw_line", "stop"]
    assert tools_called(whole) == [*tools_called(cut)[:-1], "draw_polyline", "stop"]
    assert cut["score"] > whole["score"]
    parts = [part["type"] for message in cut["messages"] for part in message["content"]]
    assert parts.count("image") == len(cut["images"]) == 4
    assert np.array_equal(np.asarray(cut["images"][-1]), expected(target))


def test_demonstrations_are_filtered_by_score_and_apart_from_the_frozen_suite(tmp_path, exported):
    agents = ("--agent", "oracle", "--agent", "blank")
    invoke("run", "training", "--limit", 2, "--size", 256, *agents, "--out", tmp_path / "out")
    data = exported("good", "--min-score", 0.9)
    assert list(data["agent"]) == ["oracle", "oracle"]
    frozen = {row["id"] for row in json.loads(invoke("tasks", "figures", "--json").stdout)}
    assert frozen.isdisjoint(data["task"])
    with pytest.raises(InputError, match="at least 2"):
        exported("none", "--min-score", 2)
