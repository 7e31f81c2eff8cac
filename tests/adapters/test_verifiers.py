import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

from impasto import Episode
from impasto.runs.results import read_results
from tests.adapters.script import CALLS, SIZE, expected
from tests.helpers import need
from tests.servers import ModelServer, Say


@pytest.mark.slow
def test_vf_eval_rolls_out_the_task_set(tmp_path):
    """verifiers installs its chat program's packages with uv, from the package registry."""
    program = os.environ.get("IMPASTO_VF_EVAL")
    need(program, "IMPASTO_VF_EVAL does not name a vf-eval program; `make test-all` installs one")
    path = os.pathsep.join([str(Path(program).parent), os.environ["PATH"]])

    def script(seen):
        tool, args = CALLS["ink"][seen.turns]
        return Say(f"Next: {json.dumps({'tool': tool, 'args': args})}")

    with ModelServer(script) as server:
        flags = f"""impasto-verifiers --no-push --no-rich --model local --select.limit 1
            --client.base-url {server.url} --client.api-key-var DUMMY_KEY
            --env.taskset.size {SIZE} --env.out episodes"""
        done = subprocess.run(
            [program, *flags.split()],
            cwd=tmp_path,
            env={**os.environ, "DUMMY_KEY": "dummy", "PATH": path},
            capture_output=True,
            text=True,
        )
    assert done.returncode == 0, done.stderr
    [row], _ = read_results(tmp_path / "episodes")
    episode = Episode(row.episode)
    assert (row.status, row.harness, row.model) == ("finished", "verifiers", "local")
    assert np.array_equal(episode.final, expected(episode.task))
    assert len(server.requests[-1].images) > len(server.requests[0].images)
    [trace] = json.loads(next(tmp_path.rglob("traces.jsonl")).read_text())["traces"]
    assert trace["rewards"]["likeness"]["score"] == pytest.approx(row.scores["likeness"])
    assert sum(trace["info"]["likeness_gains"]) == pytest.approx(row.scores["likeness"])
