import json
import shutil
import subprocess
from pathlib import Path

import pytest

from impasto import Easel, Task
from impasto.core.suite import Selection
from impasto.media.solid import MEDIUM
from impasto.suites.solids import SUITE
from tests.helpers import need

VALIDATOR = Path(__file__).parents[3] / "node_modules" / "gltf-validator"


def final_glb(folder, task, calls):
    with Easel(task, folder) as easel:
        for call in calls:
            assert easel.call(*call).error is None
        easel.call("stop")
    return folder / "final.glb"


@pytest.mark.slow
def test_the_khronos_validator_finds_no_fault_in_final_glb(tmp_path):
    need(shutil.which("node") and VALIDATOR.is_dir(), "Run `npm ci` to get the glTF validator")
    prompt = Task.from_prompt("a table", "solid", size=64)
    completion = next(SUITE.tasks(Selection(medium="solid", size=64, where={"family": "beetle"})))
    box = {"center": [0, 0, 0], "size": [9, 9, 9], "name": 'é "</script>" 椅'}
    larger = {"center": [0, 0, 0], "size": [20, 20, 20], "cut": True}
    files = [
        final_glb(tmp_path / "empty", prompt, []),
        final_glb(tmp_path / "cut-away", prompt, [("add_box", box), ("add_box", larger)]),
        final_glb(tmp_path / "named", prompt, [("add_box", box)]),
        final_glb(tmp_path / "every-tool", prompt, MEDIUM.examples()),
        final_glb(tmp_path / "completion", completion, MEDIUM.oracle(completion)),
    ]
    damaged = tmp_path / "damaged.glb"
    damaged.write_bytes(files[2].read_bytes()[:-4] + b"\xff\xff\0\0")
    command = ["node", Path(__file__).with_name("validate_glb.js"), *files, damaged]
    *reports, control = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert [report["issues"]["messages"] for report in reports] == [[]] * len(files)
    triangles = [report["info"]["totalTriangleCount"] for report in reports]
    assert triangles[:3] == [0, 0, 12]
    assert min(triangles[3:]) > 1000
    assert control["issues"]["numErrors"]
