import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest

from impasto import Episode
from impasto.models import retries
from impasto.runs.results import read_results
from tests.adapters.script import CALLS, SIZE, expected
from tests.helpers import need

pytestmark = pytest.mark.slow

# The mock model counts tokens with a vocabulary that it would download, so it is given bytes.
INSPECT = """
import tiktoken
from inspect_ai._cli.main import main

ranks = {bytes([byte]): byte for byte in range(256)}
tiktoken.get_encoding = lambda name: tiktoken.Encoding(
    name, pat_str=r"[\\s\\S]", mergeable_ranks=ranks, special_tokens={}
)
main()
"""


@pytest.fixture(autouse=True)
def inspect_ai(tmp_path, monkeypatch):
    need(find_spec("inspect_ai"), "the inspect extra is not installed")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)


def test_inspect_eval_finds_the_suite_and_scores_its_mock_model(tmp_path):
    from inspect_ai.log import read_eval_log

    command = "eval impasto/figures --model mockllm/model --limit 2 -T size=64 --display none"
    done = subprocess.run([sys.executable, "-c", INSPECT, *command.split()], capture_output=True)
    assert done.returncode == 0, done.stderr
    log = read_eval_log(next(tmp_path.glob("logs/*.eval")))
    assert log.status == "success", log.error
    assert {s.name: s.metrics["mean"].value for s in log.results.scores}["stroke_f"] == 0
    assert [(r.status, r.harness) for r in read_results(tmp_path / "runs")[0]] == [
        ("forfeit", "inspect")
    ] * 2


def test_stop_reasons(tmp_path, monkeypatch):
    from inspect_ai import eval as evaluate
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    def ending(reason, text=""):
        return ModelOutput.from_content("mockllm/model", text, stop_reason=reason)

    monkeypatch.setattr(retries, "FIRST_WAIT", 0.001)
    cut = ModelOutput.for_tool_call("mockllm/model", "draw_line", {})
    cut.choices[0].stop_reason, cut.message.tool_calls[0].parse_error = "max_tokens", "Bad JSON."
    outputs = [
        *[ending("unknown")] * 3,
        cut,
        ending("model_length"),
        ending("content_filter", "No."),
    ]
    for output in outputs:
        output.usage = ModelUsage(output_tokens=1)
    model = get_model("mockllm/model", custom_outputs=outputs)
    [log] = evaluate("impasto/smoke", model, task_args={"size": SIZE, "limit": 1}, display="none")
    assert log.status == "success", log.error
    assert not log.samples[0].scores
    episode = Episode(next(tmp_path.glob("runs/episodes/*")))
    result = episode.result
    assert (result.status, result.turns, result.truncated) == ("filtered", 2, 1)
    assert "ran out of output tokens" in next(episode.steps()).text


def test_a_model_draws_and_sees_its_canvas(tmp_path):
    from inspect_ai import eval as evaluate
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    outputs = [ModelOutput.for_tool_call("mockllm/model", *call) for call in CALLS["ink"]]
    for output in outputs:
        output.usage = ModelUsage(input_tokens=10, input_tokens_cache_read=5, output_tokens=2)
    model = get_model("mockllm/model", custom_outputs=outputs)
    [log] = evaluate("impasto/smoke", model, task_args={"size": SIZE, "limit": 1}, display="none")
    assert log.status == "success", log.error
    [row], _ = read_results(tmp_path / "runs")
    episode = Episode(row.episode)
    assert np.array_equal(episode.final, expected(episode.task))
    assert (row.tokens.input, row.tokens.cached) == (75, 25)
    assert log.samples[0].scores["likeness"].value == row.scores["likeness"]
    view = next(m for m in log.samples[0].messages if getattr(m, "function", "") == "view_canvas")
    assert [part.type for part in view.content] == ["text", "image"]


def test_one_shot_code_is_read_from_the_reply(tmp_path):
    from inspect_ai import eval as evaluate
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    program = "ctx.fillStyle = '#000080'; ctx.fillRect(0, 0, 9, 9);"
    output = ModelOutput.from_content("mockllm/model", f"Here:\n```js\n{program}\n```")
    output.usage = ModelUsage(output_tokens=1)
    task = {"size": SIZE, "limit": 1, "medium": "code", "options": {"one_shot": True}}
    model = get_model("mockllm/model", custom_outputs=[output])
    evaluate("impasto/smoke", model, task_args=task, display="none")
    [row], _ = read_results(tmp_path / "runs")
    assert (row.status, Episode(row.episode).final[4, 4].tolist()) == ("finished", [0, 0, 128])
