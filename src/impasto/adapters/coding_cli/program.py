"""A coding CLI as a program: where it is installed, and how it is started and read."""

import asyncio
import re
import shutil
from abc import abstractmethod
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from impasto.adapters.coding_cli.api import Api
from impasto.adapters.coding_cli.process import CliProcess, Invocation
from impasto.adapters.coding_cli.sandbox import Sandbox
from impasto.core.agent import AgentFactory
from impasto.core.agent_spec import AgentSpec
from impasto.errors import InputError, suggest
from impasto.models.providers import Endpoint
from impasto.models.reduction import PictureLimit

SEALED_PROMPT = "sealed/pictures.md"
"""Apart from the other prompts, since it is no part of the identity of a CLI without a shell."""
_SECONDS_FOR_THE_VERSION = 60
_LONGEST_SIDE = 2000
"""The CLIs themselves shrink a larger picture."""


@dataclass(frozen=True)
class Launch:
    """What a CLI is started with."""

    sandbox: Sandbox
    prompt: str
    pictures: dict[str, bytes]
    """PNG files to attach to the prompt, by name."""
    has_shell: bool
    mcp_url: str
    api_url: str


class CliProgram(AgentFactory):
    harness: ClassVar[str]
    title: ClassVar[str]
    command: ClassVar[str]
    npm_package: ClassVar[str]
    provider: ClassVar[str]
    efforts: ClassVar[tuple[str, ...]]

    def __init__(self, spec: AgentSpec) -> None:
        super().__init__(spec)
        if not spec.argument.strip():
            raise InputError(f"{spec.name!r} names no model; write {self.harness}:MODEL.")
        if spec.effort is not None and spec.effort not in self.efforts:
            hint = suggest(spec.effort, self.efforts)
            raise InputError(f"{self.title} has no effort {spec.effort!r}; {hint}")
        as_model = spec.model_copy(update={"name": f"{self.provider}:{spec.argument}"})
        self.api = Api(spec, Endpoint.of(as_model))
        self.pictures = PictureLimit(spec.name, self.api.endpoint, _LONGEST_SIDE)
        self.retries = self.api.retries
        self._installed: tuple[Path, str] | None = None

    @abstractmethod
    def invocation(self, launch: Launch) -> Invocation:
        """Write the CLI's settings in its home, and say how to start it."""

    @abstractmethod
    def failure_in(self, event: dict[str, Any]) -> str | None:
        """Why the CLI gave up, if the event says so."""

    @abstractmethod
    def worth_keeping(self, event: dict[str, Any]) -> dict[str, Any] | None:
        """What an event adds to the turns and steps that the journal has anyway."""

    async def installed(self) -> tuple[Path, str]:
        """The program and its version, which it gives from inside a sandbox like an episode's."""
        if self._installed is None:
            program = self._find_program()
            self._installed = program, await self._version_of(program)
        return self._installed

    def _find_program(self) -> Path:
        if not (found := shutil.which(self.command)):
            raise InputError(
                f"{self.title} is not on the PATH: run `npm install -g {self.npm_package}`."
            )
        return Path(found).resolve()

    async def _version_of(self, program: Path) -> str:
        said = ""
        with Sandbox.fresh(program, not self.spec.unconfined) as sandbox:
            async with CliProcess.waiting_in(sandbox) as process:
                process.start(Invocation(["--version"]))
                with suppress(TimeoutError):
                    async with asyncio.timeout(_SECONDS_FOR_THE_VERSION):
                        said = " ".join([line async for line in process.lines()])
        if not (version := re.search(r"\d+\.\d+\S*", said)):
            cause = " ".join((process.errors or said or "it gave no version").split())[-300:]
            raise InputError(
                f"{program} does not run in a fresh home ({cause}); put the program itself on the "
                f"PATH, not a wrapper, or run `npm install -g {self.npm_package}`."
            )
        return version[0]
