"""The same rewards in every kind of process."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from impasto import training
from impasto.core.medium import find_medium
from tests.training.drawings import MEDIA, as_text

pytestmark = pytest.mark.slow


def batch():
    media = MEDIA
    return {
        "completions": [as_text(find_medium(medium).examples()) for medium in media],
        "task": [training.prompts(medium, 1, size=128)[0]["task"] for medium in media],
    }


def test_forked_spawned_and_own_workers_agree():
    work = batch()
    expected = training.reward(**work)
    assert min(expected) >= 0.04
    done = subprocess.run(
        [sys.executable, Path(__file__).with_name("in_workers.py")],
        input=json.dumps(work),
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    assert found.pop("children") >= 2
    assert found == dict.fromkeys(["own", "here", "fork", "spawn", "here again"], expected)
