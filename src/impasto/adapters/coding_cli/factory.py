"""A coding CLI as a run knows it."""

from functools import cache, partial
from importlib import import_module
from importlib.resources import files
from importlib.util import find_spec

from impasto.adapters.coding_cli.program import SEALED_PROMPT, CliProgram
from impasto.core.agent import Agent
from impasto.core.caps import Caps
from impasto.core.events import Tokens
from impasto.core.medium import find_medium
from impasto.core.redaction import without_secrets
from impasto.core.spec import PROMPTS, TARGET, Identity
from impasto.core.task import Task
from impasto.errors import InputError, missing_extra
from impasto.files import digest_of

STAND_IN_KEY = "the-harness-holds-the-key"
_TOKENS_OF_A_PROMPT = 15_000
_TOKENS_OF_A_REPLY = 700
_TOKENS_OF_A_REPLY_IN_CODE = 3_000
_TOKENS_BEFORE_COMPACTING = 150_000


class CodingCli(CliProgram):
    concurrency = 8

    def identity(self, task: Task) -> Identity:
        """Without the CLI's version, or an upgrade would have finished episodes run again."""
        self._check_fit(task)
        shaping = {"effort", "max_output_tokens", "extra_body"}
        chosen = without_secrets(self.spec.model_dump(include=shaping, exclude_defaults=True))
        # This follows the medium alone, so that all the tasks of a suite have one identity.
        if has_shell := find_medium(task.medium).source is not None:
            chosen[TARGET] = "file" if self.spec.target_file else "sealed"
        return Identity(
            name=self.spec.label or self.spec.name,
            model=self.api.endpoint.name,
            harness=self.harness,
            settings={"confined": not self.spec.unconfined, **chosen, PROMPTS: _prompts(has_shell)},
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

    def _check_fit(self, task: Task) -> None:
        endpoint = self.api.endpoint
        if not task.is_question and find_medium(task.medium).is_one_shot(task):
            raise InputError(
                f"{self.title} does not work with the option one_shot; use {endpoint.name}."
            )
        self.pictures.reduction_for(task)


@cache
def _prompts(has_shell: bool) -> str:
    prompts = [file for file in files(__package__).iterdir() if file.name.endswith(".md")]
    if has_shell:
        prompts.append(files(__package__) / SEALED_PROMPT)
    return digest_of({file.name: file.read_text("utf-8") for file in prompts})[:12]
