import os
from dataclasses import replace

import pytest

from impasto import Easel, Task
from impasto.adapters.coding_cli.desk import MAX_IDLE_TURNS, Desk, ProgramDesk
from impasto.core.events import Turn
from impasto.media.code.engine import LIMITS
from tests.adapters.coding_clis.rig import PROGRAM
from tests.adapters.script import CALLS


def desk_for(task, folder, name="work"):
    (folder / name).mkdir()
    kind = ProgramDesk if task.medium == "code" else Desk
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
    desk = desk_for(Task.from_image(target, "code", size=64), tmp_path)
    make(tmp_path / "work" / "painting.js", tmp_path / "other.js")
    assert why in desk.call("render", {}).error
    desk.put_away()
    assert desk.hand_in() == why
    assert "navy" not in (tmp_path / "episode" / "journal.jsonl").read_text()


def test_an_interruption_never_spends_the_last_action(target, tmp_path):
    task = Task.from_image(target, "code", size=64, max_actions=1)
    desk = desk_for(task, tmp_path)
    (tmp_path / "work" / "painting.js").write_text(PROGRAM)
    desk.put_away()
    assert desk.easel.actions_left == 1
    desk.easel.close()

    prompt, _ = desk_for(task, tmp_path, "again").lay_out()
    assert (tmp_path / "again" / "painting.js").read_text() == PROGRAM
    assert "as you left it" in prompt


@pytest.mark.parametrize("medium", ["ink", "code"])
def test_a_hidden_target_is_not_laid_out(target, tmp_path, medium):
    task = replace(Task.from_image(target, medium, size=64), target_shown=False)
    desk = desk_for(task, tmp_path)
    assert desk.lay_out()[1] == {}
    assert not list((tmp_path / "work").iterdir())
    assert "view_target" not in [tool.name for tool in desk.tools]


def test_actions_per_turn_and_idle_turns_are_counted_by_replies(target, tmp_path):
    desk = desk_for(Task.from_image(target, size=64, actions_per_turn=1), tmp_path)
    assert desk.hand_in() == "It drew nothing."
    stroke = CALLS["ink"][0]
    assert [bool(desk.call(*stroke).error) for _ in range(2)] == [False, True]
    for _ in range(MAX_IDLE_TURNS):
        assert not desk.is_idle
        desk.add_turn(Turn())
    assert desk.is_idle
    assert not desk.call(*stroke).error
    assert not desk.is_idle
    assert desk.hand_in() is None
