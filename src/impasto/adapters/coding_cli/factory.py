"""A coding CLI as a run knows it."""

import asyncio
import re
import shutil
from abc import abstractmethod
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from importlib import import_module
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Any, ClassVar

from impasto.adapters.coding_cli.api import Api
from impasto.adapters.coding_cli.process import Invocation, Process
from impasto.adapters.coding_cli.sandbox import Sandbox
from impasto.core.agent import Agent, AgentFactory
from impasto.core.agent_spec import AgentSpec
from impasto.core.caps import Caps
from impasto.core.events import Tokens
from impasto.core.medium import find_medium
from impasto.core.redaction import without_secrets
from impasto.core.spec import Identity
from impasto.core.task import Task
from impasto.errors import InputError, missing_extra, suggest
from impasto.files import digest_of
from impasto.imaging.read import DEFAULT_SIDE
from impasto.models.pictures import size_seen
from impasto.models.providers import Endpoint

STAND_IN_KEY = "the-harness-holds-the-key"
_LONGEST_SIDE = 2000
_SECONDS_FOR_THE_VERSION = 60
_TOKENS_OF_A_PROMPT = 15_000
_TOKENS_OF_A_REPLY = 700
_TOKENS_OF_A_REPLY_IN_CODE = 3_000
_TOKENS_BEFORE_COMPACTING = 150_000


@dataclass(frozen=True)
class Launch:
    """What a CLI is started with."""

    sandbox: Sandbox
    prompt: str
    pictures: dict[str, bytes]
    """PNG files by name, which the working folder also holds."""
    has_shell: bool
    mcp_url: str
    api_url: str


class CodingCli(AgentFactory):
    concurrency = 8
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

    def identity(self, task: Task) -> Identity:
        """Without the CLI's version, or an upgrade would have finished episodes run again."""
        self._check_fit(task)
        shaping = {"effort", "max_output_tokens", "extra_body"}
        chosen = without_secrets(self.spec.model_dump(include=shaping, exclude_defaults=True))
        return Identity(
            name=self.spec.label or self.spec.name,
            model=self.api.endpoint.name,
            harness=self.harness,
            settings={"confined": not self.spec.unconfined, **chosen, "prompts": _prompts()},
        )

    def estimate(self, task: Task) -> float | None:
        """As if the whole budget were used, at one action a turn."""
        turns = 1 if task.is_question else task.budget
        reply = (
            _TOKENS_OF_A_REPLY_IN_CODE if find_medium(task.medium).source else _TOKENS_OF_A_REPLY
        )
        earlier = _TOKENS_OF_A_PROMPT + min(reply * turns, _TOKENS_BEFORE_COMPACTING // 2)
        cost = self.api.cost_of(Tokens(input=earlier + 2 * reply, cached=earlier, output=reply))
        return None if cost is None else cost * turns

    async def preflight(self) -> None:
        from impasto.models.preflight import check_model

        if find_spec("mcp") is None:
            raise missing_extra(self.title, "mcp")
        import_module(f"{__package__}.episode")  # Now, so that no episode's clock runs meanwhile.
        self._find_program()
        has_key = bool(self.api.key())
        await self.installed()
        if has_key:
            await check_model(self.api.endpoint)

    def agent(self, task: Task, caps: Caps) -> Agent:
        from impasto.adapters.coding_cli.episode import run_cli

        return partial(run_cli, self, task, caps)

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
            async with Process.waiting_in(sandbox) as process:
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

    def _check_fit(self, task: Task) -> None:
        endpoint = self.api.endpoint
        if not task.is_question and find_medium(task.medium).is_one_shot(task):
            raise InputError(
                f"{self.title} cannot take a task of one reply without tools; use {endpoint.name}."
            )
        side = min(max(size_seen(endpoint.kind, endpoint.model, task.size)), _LONGEST_SIDE)
        if max(task.size) > max(side, DEFAULT_SIDE):
            raise InputError(
                f"{self.spec.name} would see a {task.size[0]}x{task.size[1]} canvas shrunk, "
                f"which shifts its coordinates; use --size {side}."
            )


@cache
def _prompts() -> str:
    prompts = (file for file in files(__package__).iterdir() if file.name.endswith(".md"))
    return digest_of({file.name: file.read_text("utf-8") for file in prompts})[:12]
