"""The easel as a CLI meets it: tools to draw with, or a program to leave in a file."""

import os
import stat
import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from impasto.adapters.coding_cli.program import SEALED_PROMPT
from impasto.adapters.coding_cli.seal import Seal
from impasto.adapters.coding_cli.transcript import readable
from impasto.core.action import RefusalError, Tool
from impasto.core.easel import Easel, Reply
from impasto.core.events import Remark, Step, Turn
from impasto.core.interruption import in_thread
from impasto.core.medium import find_medium
from impasto.core.source_actions import EditProgram, RenderProgram, WriteProgram
from impasto.core.task import Task
from impasto.core.views import View, is_of_target
from impasto.files import slug
from impasto.models.reduction import Reduction
from impasto.templates import fill

MAX_IDLE_TURNS = 200
"""Replies in a row that use no action, after which the work is taken as it stands."""
_DRAFT = "draft"

Result = TypeVar("Result")


class Workspace:
    """For media that are drawn call by call. One thread at a time may use it."""

    has_shell = False
    """With a shell, a script could make the calls."""

    def __init__(
        self,
        easel: Easel,
        task: Task,
        work: Path,
        reduction: Reduction | None = None,
        seal: Seal | None = None,
    ) -> None:
        self.easel, self._work, self.seal = easel, work, seal
        self._reduction = reduction or Reduction(task.size, task.size)
        self._is_question = task.is_question
        self._lock = threading.Lock()
        self._idle_turns = 0
        self._actions_before_turn = easel.result.actions
        self._steps_before_turn = len(easel.steps)
        self._source = None if task.is_question else find_medium(task.medium).source

    @property
    def tools(self) -> list[Tool]:
        return self.easel.tools

    @property
    def is_idle(self) -> bool:
        is_acting = self.easel.result.actions > self._actions_before_turn
        return self._idle_turns >= MAX_IDLE_TURNS and not is_acting

    def locked(self, work: Callable[..., Result], *args: Any) -> Result:
        with self._lock:
            return work(*args)

    async def do(self, work: Callable[..., Result], *args: Any) -> Result:
        return await in_thread(lambda: self.locked(work, *args))

    def prepare(self) -> tuple[str, dict[str, bytes]]:
        """Fill the working folder. Returns the prompt and the pictures that go with it."""
        easel, pictures, files = self.easel, {}, []
        for view in easel.opening_views():
            name = slug(view).replace("target", "reference", is_of_target(view)) + ".png"
            pictures[name] = self._as_shown(view, png := easel.view(view))
            if not (self.seal and is_of_target(view)):
                (self._work / name).write_bytes(png)
                files.append(name)
        is_sealed = len(files) < len(pictures)
        prompt = fill(
            __package__,
            "prompt.md",
            easel=easel,
            pictures={} if is_sealed else pictures,
            is_question=self._is_question,
            has_shell=self.has_shell,
            source=self._source,
            has_draft=self._source and (self._work / self._source.file).exists(),
        )
        sealed = is_sealed and fill(__package__, SEALED_PROMPT, pictures=pictures, files=files)
        return "\n\n".join(
            filter(None, (prompt, sealed or "", self._reduction.explanation))
        ), pictures

    def answer(self, tool: str, args: Any) -> Reply:
        """Make a call, and give its pictures as the CLI may have them."""
        reply = self.call(tool, args)
        views = self.easel.steps[-1].shown if reply.images else ()
        shown = [self._as_shown(*pair) for pair in zip(views, reply.images, strict=True)]
        return replace(reply, images=shown)

    def call(self, tool: str, args: Any) -> Reply:
        return self.easel.call_in_reply(tool, args, self.easel.steps[self._steps_before_turn :])

    def add_turn(self, turn: Turn) -> None:
        self.easel.record(turn)
        has_acted = self.easel.result.actions > self._actions_before_turn
        self._idle_turns = 1 if has_acted else self._idle_turns + 1
        self._actions_before_turn = self.easel.result.actions
        self._steps_before_turn = len(self.easel.steps)

    def remark(self, topic: str, data: Any) -> None:
        if not self.easel.done:
            self.easel.record(Remark(topic=topic, data=readable(data)))

    def keep_draft(self) -> None:
        """Journal any work that is not on the easel yet."""

    def suspend(self) -> None:
        """The CLI was cut short, and a later run will go on."""

    def submit(self) -> str | None:
        """The CLI has finished. Returns why it forfeits, if it does."""
        if self._is_question:
            return "It gave no answer."
        return None if any(step.changed for step in self.easel.steps) else "It drew nothing."

    def _as_shown(self, view: View, png: bytes) -> bytes:
        png = self._reduction.applied_to(png)
        return self.seal.stand_in_for(png) if self.seal and is_of_target(view) else png


class SourceWorkspace(Workspace):
    """For a medium with a source file, which goes to the easel before it is needed."""

    has_shell = True
    _saved = _draft = ""

    @property
    def _path(self) -> Path:
        assert self._source
        return self._work / self._source.file

    def _read(self) -> str:
        assert self._source
        return read_program(self._path, self._source.max_bytes)

    @property
    def tools(self) -> list[Tool]:
        rendering = fill(__package__, "render.md", file=self._path.name)
        return [
            replace(tool, description=rendering) if tool.name == RenderProgram.tool else tool
            for tool in self.easel.tools
            if tool.name not in (WriteProgram.tool, EditProgram.tool)
        ]

    def prepare(self) -> tuple[str, dict[str, bytes]]:
        for event in self.easel.events():
            if isinstance(event, Remark) and event.topic == _DRAFT:
                self._draft = event.data
            elif isinstance(event, Step) and event.tool == WriteProgram.tool and not event.refused:
                self._saved = self._draft = event.args["source"]
        if self._draft:
            self._path.write_bytes(self._draft.encode())
        return super().prepare()

    def call(self, tool: str, args: Any) -> Reply:
        if self.easel.done:
            return self.easel.call(tool, args)
        try:
            if tool in (WriteProgram.tool, EditProgram.tool):
                raise RefusalError(f"Write the program in {self._path.name} instead.")
            if tool in (RenderProgram.tool, "stop"):
                self._save()
        except RefusalError as refusal:
            return self.easel.refuse(tool, args, str(refusal))
        return self.easel.call(tool, args)

    def keep_draft(self) -> None:
        try:
            source = self._read()
        except RefusalError:
            return
        if source != self._draft and not self.easel.done:
            self.easel.record(Remark(topic=_DRAFT, data=source))
            self._draft = source

    def suspend(self) -> None:
        self.keep_draft()
        # The last action would finish the episode, so then the draft waits in the journal.
        if self._draft != self._saved and self.easel.actions_left > 1:
            self.easel.call(WriteProgram.tool, {"source": self._draft})

    def submit(self) -> str | None:
        try:
            self._save()
        except RefusalError as refusal:
            return str(refusal)
        return None

    def _save(self) -> None:
        source = self._read()
        if source != self._saved:
            if error := self.easel.call(WriteProgram.tool, {"source": source}).error:
                raise RefusalError(error)
            self._saved = self._draft = source


def read_program(path: Path, max_bytes: int) -> str:
    """Whatever the CLI has put there, this follows no link, waits on no pipe and reads little."""
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    except FileNotFoundError:
        raise RefusalError(f"There is no {path.name}.") from None
    except OSError as error:
        problem = "is a link" if os.path.islink(path) else f"cannot be read: {error.strerror}"  # noqa: PTH114
        raise RefusalError(f"{path.name} {problem}.") from None
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise RefusalError(f"{path.name} is not a regular file.")
        if status.st_nlink > 1:
            raise RefusalError(f"{path.name} is a link.")
        content = os.read(descriptor, max_bytes + 1)
    finally:
        os.close(descriptor)
    if len(content) > max_bytes:
        raise RefusalError(f"{path.name} is over the limit of {max_bytes:,} bytes.")
    if not content.strip():
        raise RefusalError(f"{path.name} is empty.")
    return content.decode(errors="replace")
