"""An episode that is played from a shell, one command at a time."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from shlex import quote
from typing import Any

from impasto.adapters.session import Session
from impasto.core.action import Call
from impasto.core.easel import Reply
from impasto.core.episode import JOURNAL, SPEC, Episode
from impasto.core.spec import Identity
from impasto.core.task import Task
from impasto.errors import InputError
from impasto.files import slug, write_atomically
from impasto.templates import fill

HARNESS = "shell"

Output = tuple[str, int]
"""What a command prints, and its exit code."""


def start(task: Task, label: str | None, out: Path, as_json: bool) -> Output:
    agent = Identity(name=label or "player", harness=HARNESS)
    session = Session.begin(task, agent, out, resume=True)
    try:
        return _output(session, [], as_json)
    finally:
        session.close()


class ShellEpisode:
    """Between commands it keeps the easel in memory, but does not hold the folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._kept: tuple[Session, object] | None = None
        self.has_ended = False

    def call(self, calls: Sequence[Call], as_json: bool) -> Output:
        session, replies = self._open(), []
        try:
            for call in calls:
                replies.append(session.call(*call))
                if session.easel.done:
                    break
            output = _output(session, replies, as_json, len(calls) - len(replies))
            if not session.easel.done:
                # Paused now, so that the files are stamped while the folder is still held.
                session.easel.end("paused", "It was left unfinished.")
                self._kept = session, self._stamp()
        finally:
            session.close()
        self.has_ended = session.easel.done
        return output

    def discard(self, as_json: bool) -> Output:
        session = self._open()
        if session.easel.done:
            session.close()
            raise InputError(f"{self._folder} has ended already, so it cannot be discarded.")
        session.end("forfeit", "The player discarded it.")
        return _output(session, [Reply("`impasto play start` begins the next repeat.")], as_json)

    def _open(self) -> Session:
        spec = Episode(self._folder).spec
        if (harness := spec.agent.harness) != HARNESS:
            raise InputError(
                f"{self._folder} belongs to the {harness} harness; use `impasto play start`."
            )
        kept, self._kept = self._kept, None
        # The second look is under the lock. The first keeps a replaced folder from being written.
        if kept and kept[1] == self._stamp():
            kept[0].easel.reopen(self._folder, spec)
            if kept[1] == self._stamp():
                return kept[0]
            kept[0].easel.close()
        return Session.reopen(self._folder)

    def _stamp(self) -> object:
        return (self._folder / SPEC).read_bytes(), hash((self._folder / JOURNAL).read_bytes())


def _output(session: Session, replies: list[Reply], as_json: bool, skipped: int = 0) -> Output:
    """Pictures are copies as the agent sees them, which may be with a grid."""
    easel, folder = session.easel, session.folder
    assert folder

    def saved(name: str, png: bytes) -> str:
        write_atomically(path := folder / "view" / f"{name}.png", png, sync=False)
        return str(path)

    state: dict[str, Any] = {
        "episode": str(folder),
        "canvas": saved("canvas", easel.view("canvas")),
    }
    if easel.task.target:
        state["target"] = saved("target", easel.view("target"))
    state |= {"actions_left": easel.actions_left, "done": easel.done}
    told: list[dict[str, Any]] = []
    for step, reply in enumerate(replies, len(easel.steps) - len(replies) + 1):
        images = [saved(f"call-{step}-{n}", png) for n, png in enumerate(reply.images, 1)]
        told.append({"text": reply.text, "error": reply.error, "images": images})
    error = next((reply.error for reply in replies if reply.error), None)
    if replies:
        text = "\n".join(reply.text for reply in replies)
        images = [path for reply in told for path in reply["images"]]
        state |= {"text": text, "error": error, "images": images}
        state |= {"replies": told, "skipped": skipped}
    else:
        others = [view for view in easel.opening_views() if view not in ("target", "canvas")]
        state["other_views"] = [saved(slug(view), easel.view(view)) for view in others]
        state |= {"instructions": easel.instructions, "tools": [*map(asdict, easel.tools)]}
    if as_json:
        return json.dumps(state, indent=1), int(bool(error))
    values = {"easel": easel, "state": state, "folder": quote(str(folder))}
    return fill(__package__, "shell.txt", **values), int(bool(error))
