import os
from dataclasses import replace

import pytest

from impasto import Easel, Task
from impasto.adapters.coding_cli.workspace import MAX_IDLE_TURNS, SourceWorkspace, Workspace
from impasto.core.events import Turn
from impasto.media.code.engine import LIMITS
from tests.adapters.coding_clis.rig import PROGRAM
from tests.adapters.script import CALLS


def desk_for(task, folder, name="work"):
    (folder / name).mkdir()
    kind = SourceWorkspace if task.medium == "code" else Workspace
    return kind(Easel(task, folder / "episode"), task, folder / name)


@pytest.mark.parametrize(
    ("make", "why"),
    [
        (lambda path, other: None, "There is no painting.js."),
        (lambda path, other: path.symlink_to(other), "painting.js is a link."),
        (lambda path, other: path.hardlink_to(other), "painting.js is a link."),
        (lambda path, other: os.mkfifo(path), "painting.js is not a regular file."),
        (lambda path, other: path.mkdir(), "painting.js is not a regular file."),
        (lambda path, other: path.write_text("\n"), "painting.js is empty."),
        (
            lambda path, other: path.write_text("/" * (LIMITS.source_bytes + 1)),
            "painting.js is over the limit of 200,000 bytes.",
        ),
    ],
)
def test_only_a_plain_file_is_taken(target, tmp_path, make, why):
    (tmp_path / "other.js").write_text(PROGRAM)
    workspace = desk_for(Task.from_image(target, "code", size=64), tmp_path)
    make(tmp_path / "work" / "painting.js", tmp_path / "other.js")
    assert why in workspace.call("render", {}).error
    workspace.suspend()
    assert workspace.submit() == why
    assert "navy" not in (tmp_path / "episode" / "journal.jsonl").read_text()


def test_an_interruption_never_spends_the_last_action(target, tmp_path):
    task = Task.from_image(target, "code", size=64, max_actions=1)
    workspace = desk_for(task, tmp_path)
    (tmp_path / "work" / "painting.js").write_text(PROGRAM)
    workspace.suspend()
    assert workspace.easel.actions_left == 1
    workspace.easel.close()

    prompt, _ = desk_for(task, tmp_path, "again").prepare()
    assert (tmp_path / "again" / "painting.js").read_text() == PROGRAM
    assert "as you left it" in prompt


@pytest.mark.parametrize("medium", ["ink", "code"])
def test_a_hidden_target_is_not_laid_out(target, tmp_path, medium):
    task = replace(Task.from_image(target, medium, size=64), target_shown=False)
    workspace = desk_for(task, tmp_path)
    assert workspace.prepare()[1] == {}
    assert not list((tmp_path / "work").iterdir())
    assert "view_target" not in [tool.name for tool in workspace.tools]


@pytest.mark.slow
def test_actions_per_turn_and_idle_turns_are_counted_by_replies(target, tmp_path):
    workspace = desk_for(Task.from_image(target, size=64, actions_per_turn=1), tmp_path)
    assert workspace.submit() == "It drew nothing."
    stroke = CALLS["ink"][0]
    assert [bool(workspace.call(*stroke).error) for _ in range(2)] == [False, True]
    for _ in range(MAX_IDLE_TURNS):
        assert not workspace.is_idle
        workspace.add_turn(Turn())
    assert workspace.is_idle
    assert not workspace.call(*stroke).error
    assert not workspace.is_idle
    assert workspace.submit() is None
