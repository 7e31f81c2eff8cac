"""A real vision model. It draws badly, but it proves the wire."""

import os
from types import SimpleNamespace

import pytest

from impasto.core.events import Turn
from tests.models.support import a_task, draw

URL = os.environ.get("IMPASTO_LLAMA_URL")


@pytest.mark.slow
@pytest.mark.skipif(not URL, reason="IMPASTO_LLAMA_URL does not name a running llama-server")
@pytest.mark.parametrize("policy", ["stateless", "conversation"])
def test_an_episode_runs_to_its_end(policy, tmp_path):
    task, server = a_task(size=(256, 256), max_actions=2), SimpleNamespace(url=URL)
    easel, events = draw(
        "openai-chat:local", server, task, tmp_path, policy=policy, max_output_tokens=80
    )
    turns = [event for event in events if isinstance(event, Turn)]
    assert easel.result.status in ("finished", "forfeit")
    assert all(turn.tokens.input > 0 for turn in turns)
    assert any(turn.text or turn.calls for turn in turns)
