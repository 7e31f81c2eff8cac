"""With the real TRL. Set IMPASTO_TRL_PYTHON to the Python of examples/grpo."""

import os

import pytest

from impasto import Easel, training
from tests.training.drawings import answer_of, as_text, line, oracle, task_of

PYTHON = os.environ["IMPASTO_TRL_PYTHON"]


def test_grpo_trains_on_a_model_that_looks_and_corrects_itself(tmp_path):
    [row] = training.prompts("ink", 1, size=128, multi_turn=True)
    wrong, look = line(0, 64, 128, 64, width=9), ("view_canvas", {})
    turns = [[[wrong, look]] * 2, [[("undo", {}), *oracle(row)], [("stop", {})]], [[], []]]
    found = answer_of("with_trl.py", {"turns": turns, "out": str(tmp_path)}, PYTHON)
    poor = training.compute_score("", as_text([wrong]), row["task"])
    assert found["log"]["reward"] == pytest.approx((1 + poor) / 2, abs=1e-4)
    assert found["log"]["grad_norm"] > 0
    assert [turn[0].count("<|vision_start|>") for turn in found["seen"]] == [1, 2, 2]
    for medium, schemas in found["schemas"].items():
        tools = Easel(task_of(training.prompts(medium, 1)[0])).tools
        assert {each["name"]: each["parameters"].get("required") for each in schemas} == {
            tool.name: tool.parameters.get("required") for tool in tools
        }
