"""A later Impasto, with other words and another tool, goes on with today's stored work."""

import shutil
from pathlib import Path

import pytest

import impasto
from tests.helpers import impasto as command
from tests.runs.painter import PRICED, painter, rows_of, sweep
from tests.servers import ModelServer

REWORDINGS = {
    "core/briefing.md": ("The canvas starts", "At first the canvas is"),
    "core/task.py": ("Reproduce the target picture", "Copy the picture"),
    "core/common_actions.py": ('tool = "undo"', 'tool = "undo"\n    times: int = 1'),
    "media/ink/options.py": ("    notes: bool", "    new_option: int = 3\n    notes: bool"),
}


@pytest.mark.slow
def test_finished_work_is_done_and_paused_work_keeps_its_briefing_and_tools(target, tmp_path):
    later = shutil.copytree(Path(impasto.__file__).parent, tmp_path / "later/impasto")
    for name, (old, new) in REWORDINGS.items():
        text = (later / name).read_text()
        assert old in text
        (later / name).write_text(text.replace(old, new))
    upgraded = {"env": {"PYTHONPATH": str(later.parent)}}

    with ModelServer(painter) as server:
        flags = sweep(target, tmp_path / "run", server, *PRICED, "--repeats", 2, "--concurrency", 1)
        flags += ["--no-metric", "process", "--no-metric", "pixels"]
        before = rows_of(*flags, "--max-cost", 3)
        assert [row["turns"] for row in before] == [4, 2]
        assert "2 episodes of this run began under an earlier" in command(*flags, **upgraded).stderr
        assert len(server.requests) == 8
        assert len({(seen.instructions, str(seen.body["tools"])) for seen in server.requests}) == 1
        again = rows_of(*flags, "--redo-outdated", **upgraded)
    assert server.requests[-1].instructions.startswith("Copy the picture")
    assert again[0]["harness_version"] != before[0]["harness_version"]
    lines = impasto.load_results(tmp_path / "run", summary=True)
    assert [line["episodes"] for line in lines] == [2, 2]
