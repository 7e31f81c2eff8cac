import json
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from statistics import fmean

import pytest

from impasto import load_results
from tests.helpers import need


@pytest.mark.slow
def test_the_quick_form_learns_from_imitation_and_then_from_the_reward(tmp_path):
    need(find_spec("autograd"), "autograd is not installed")
    out = tmp_path / "policy"
    done = subprocess.run(
        [sys.executable, "-m", "examples.small_policy", "--quick", "--out", out],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    curve = json.loads((out / "curve.json").read_text())
    untrained, imitated, rewarded = (fmean(point["likeness"]) for point in curve)
    assert untrained < 0.1
    assert imitated > untrained + 0.2
    assert rewarded > imitated + 0.02
    played = load_results(out / "figures", summary=True)
    likeness = {row["agent"].rpartition(":")[2]: row["scores"]["likeness"] for row in played}
    assert likeness["untrained"] < 0.1 < 0.4 < likeness["rewarded"]
    assert "Gain from the reward" in done.stdout
