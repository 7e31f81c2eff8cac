"""The process that stays between calls, as real commands meet it."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import psutil
import pytest

from impasto import Episode
from impasto.cli._play_client import address_for
from tests.adapters.coding_clis.rig import wait_for
from tests.adapters.script import CALLS, SIZE, expected
from tests.helpers import invoke

pytestmark = pytest.mark.slow


@pytest.fixture
def folder(target, tmp_path):
    flags = ("--target", target, "--size", SIZE, "--out", tmp_path / "out", "--json")
    folder = json.loads(invoke("play", "start", *flags).stdout)["episode"]
    yield folder
    for process in residents(folder):
        process.kill()


def residents(folder):
    lines = ((each, each.info["cmdline"] or ()) for each in psutil.process_iter(["cmdline"]))
    return [each for each, line in lines if "impasto.cli._play_resident" in line and folder in line]


def call(folder, tool, args=None, **environment):
    words = ["-X", "importtime", "-m", "impasto", "play", "call", folder, tool]
    words += [] if args is None else [json.dumps(args)]
    options = {"capture_output": True, "text": True, "timeout": 240}
    return subprocess.run([sys.executable, *words], env=os.environ | environment, **options)


def test_it_serves_every_call_loses_nothing_and_ends_with_the_episode(folder, target):
    first, refused, view, second, stop = CALLS["ink"]
    assert call(folder, *first).returncode == 0
    [resident] = residents(folder)
    made = call(folder, *refused)
    assert (made.returncode, residents(folder)) == (1, [resident])
    assert "numpy" not in made.stderr
    assert "pydantic" not in made.stderr
    made = call(folder, "[{")
    assert (made.returncode, "is not valid JSON" in made.stderr) == (2, True)

    resident.kill()
    wait_for(lambda: not residents(folder))
    assert "Picture: " in call(folder, *view).stdout
    assert call(folder, *second, IMPASTO_PLAY_IDLE_SECONDS="0").returncode == 0
    assert call(folder, *stop).returncode == 0
    assert np.array_equal(Episode(folder).final, expected(target))
    assert Episode(folder).result.steps == 5
    assert Episode(folder).damage(thorough=True) is None
    wait_for(lambda: not residents(folder))


def test_changed_code_is_not_served(folder, tmp_path, monkeypatch):
    (module := tmp_path / "sitecustomize.py").write_text("")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    call(folder, "view_canvas")
    [old] = residents(folder)
    module.write_text("changed = True")
    assert call(folder, "view_canvas").returncode == 0
    wait_for(lambda: old not in residents(folder))


def test_it_ends_when_idle(folder):
    assert call(folder, "view_canvas", IMPASTO_PLAY_IDLE_SECONDS="1").returncode == 0
    assert residents(folder)
    wait_for(lambda: not residents(folder))


def test_a_folder_of_sockets_that_others_can_enter_is_not_used(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    home = address_for(Path(folder)).parent
    assert home.stat().st_mode & 0o777 == 0o700
    home.chmod(0o777)
    assert invoke("play", "call", folder, "view_canvas").exit_code == 0
    assert (residents(folder), list(home.iterdir())) == ([], [])
