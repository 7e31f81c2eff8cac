"""`program:FILE_OR_FOLDER` submits canvas programs or SVG documents that were made elsewhere."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from impasto.agents.task_files import TaskFiles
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

    The medium says what its source file is called, and so which suffix counts.
    """

    local = True

    def __init__(self, spec: AgentSpec) -> None:
        super().__init__(spec)
        if not spec.argument:
            raise InputError("The program agent needs a file or folder, as in program:wave.js.")
        self._path = Path(spec.argument).expanduser()
        self._files = TaskFiles(self._path)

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
        source, suffixes = find_medium(task.medium).source, _source_suffixes()
        fitting = [name for name in suffixes if suffixes[name] == self._path.suffix.lower()]
        if source is None or (fitting and Path(source.file).suffix != self._path.suffix.lower()):
            media = " or ".join(fitting or suffixes)
            raise InputError(f"{self.spec.name} paints only in {media}; add --medium {media}.")
        return read_text(self._files.for_task(task, source.file))


@cache
def _source_suffixes() -> dict[str, str]:
    sources = {name: find_medium(name).source for name in MEDIA.names()}
    return {name: Path(source.file).suffix for name, source in sources.items() if source}


AGENT = SourceSubmitter
