"""`program:FILE_OR_FOLDER` submits canvas programs that were made elsewhere."""

import unicodedata
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

from impasto.core.action import Call
from impasto.core.agent import Agent, AgentFactory, scripted_agent
from impasto.core.agent_spec import AgentSpec
from impasto.core.caps import Caps
from impasto.core.easel import Easel
from impasto.core.medium import find_medium
from impasto.core.plugins import MEDIA
from impasto.core.spec import Identity
from impasto.core.task import Task
from impasto.errors import InputError
from impasto.files import digest_of, read_text


class SourceSubmitter(AgentFactory):
    """In a folder, a task's file is NAME.js or NAME/painting.js, named by its id or title.

    The medium says what its source file is called.
    """

    local = True

    def __init__(self, spec: AgentSpec) -> None:
        super().__init__(spec)
        if not spec.argument:
            raise InputError("The program agent needs a file or folder, as in program:wave.js.")
        self._path = Path(spec.argument).expanduser()
        self._programs = cache(partial(_programs_in, self._path))

    def identity(self, task: Task) -> Identity:
        name = self.spec.label or f"program:{self._path.resolve().name}"
        settings = {"program": digest_of(self._source(task))[:16]}
        if not (self.spec.model or self.spec.harness):
            return Identity(name=name, settings=settings)
        harness = self.spec.harness or "unknown"
        return Identity(name=name, model=self.spec.model, harness=harness, settings=settings)

    def agent(self, task: Task, caps: Caps) -> Agent:
        source = self._source(task)

        def submit(easel: Easel) -> Iterator[Call]:
            yield Call("write_program", {"source": source})
            if easel.steps[-1].refused:
                easel.end("forfeit", f"It breaks `completes`: {easel.steps[-1].text}")
            yield Call("stop")

        return scripted_agent(submit, caps)

    def _source(self, task: Task) -> str:
        if (source := find_medium(task.medium).source) is None:
            media = " or ".join(name for name in MEDIA.names() if find_medium(name).source)
            raise InputError(f"{self.spec.name} paints only in {media}; add --medium {media}.")
        if not self._path.is_dir():
            return read_text(self._path)
        for name in (task.id, task.id.rpartition("/")[2], task.title):
            match self._programs(source.file).get(_plain(name), []):
                case [path]:
                    return read_text(path)
                case [one, other, *_]:
                    raise InputError(f"Both {one} and {other} are named for the task {task.id}.")
        raise InputError(
            f"{self._path} holds no program for the task {task.id}: name one for its id or for "
            f"its title, {task.title!r:.60}, or leave an empty file to count it as a forfeit."
        )


def _programs_in(folder: Path, file: str) -> dict[str, list[Path]]:
    found: dict[str, list[Path]] = {}
    for path in sorted(folder.iterdir()):
        if path.name.startswith("."):
            continue
        if (path / file).is_file():
            found.setdefault(_plain(path.name), []).append(path / file)
        elif path.suffix.lower() == Path(file).suffix:
            found.setdefault(_plain(path.stem), []).append(path)
    return found


def _plain(name: str) -> str:
    """Names match whatever their case, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", name).casefold()))


AGENT = SourceSubmitter
