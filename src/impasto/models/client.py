"""The way to a model, for agents and judges alike."""

import time
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

from impasto.core.agent_spec import AgentSpec
from impasto.core.caps import Caps
from impasto.core.events import Tokens, Turn
from impasto.errors import InputError, suggest
from impasto.models.faults import TransientError
from impasto.models.messages import CHARACTERS_IN_A_TOKEN, Prompt
from impasto.models.pacing import Pacer, pacer_for
from impasto.models.pictures import tokens_of_a_picture
from impasto.models.prices import cost_of
from impasto.models.providers import EFFORTS, Endpoint
from impasto.models.retries import DEFAULT_RETRIES, retrying

if TYPE_CHECKING:
    from impasto.models.backend import Backend

_TYPICAL_OUTPUT_TOKENS = 2_000


class Client:
    """Cheap to build, and shared by any number of concurrent requests on one event loop."""

    def __init__(self, spec: AgentSpec) -> None:
        if spec.effort is not None and spec.effort not in EFFORTS:
            raise InputError(f"There is no effort {spec.effort!r}; {suggest(spec.effort, EFFORTS)}")
        self.spec = spec
        self.endpoint = Endpoint.of(spec)
        self.tokens_of_a_picture = tokens_of_a_picture(self.endpoint.model, spec.extra_body)
        self._backend: Backend | None = None
        self._pacer: Pacer | None = None

    @property
    def settings_sent(self) -> dict[str, Any] | None:
        """What the first request really carried, besides messages and tools."""
        return self._backend.settings_sent if self._backend else None

    def cost_of(self, tokens: Tokens) -> float | None:
        return cost_of(tokens, self.endpoint, self.spec.price)

    async def preflight(self) -> None:
        """Raise `InputError` for a missing or rejected key, or for a model that is not there."""
        from impasto.models.preflight import check_model

        await check_model(self.endpoint)
        self._connected()

    async def served(self) -> str | None:
        """What the server says that it serves under this name, if it does. It costs nothing."""
        from impasto.models.preflight import served_by

        return await served_by(self.endpoint)

    async def ask(
        self,
        prompt: Prompt,
        caps: Caps | None = None,
        keep: Callable[[Turn], Awaitable[None]] | None = None,
    ) -> Turn:
        """One reply, after retries. Raises `AgentError`, or the caps' `PausedError`.

        `keep` gets the reply before the bill is settled, so that no failure there can lose it.
        """
        caps, expected = caps or Caps(), self._tokens_expected(prompt)
        estimate = self.cost_of(expected)
        backend = self._connected()
        self._pacer = pacer = pacer_for(self.endpoint)
        retries = DEFAULT_RETRIES if self.spec.retries is None else self.spec.retries

        async def attempt() -> Turn:
            await pacer.wait(caps)
            async with caps.spending(self.spec.name, estimate, expected.total) as bill:
                began = time.monotonic()
                try:
                    with pacer.sending(caps, retries):
                        turn = await backend.ask(prompt, expected)
                except TransientError as error:
                    bill.cost = (error.billed and self.cost_of(error.billed)) or 0.0
                    bill.tokens = error.billed.total if error.billed else 0
                    raise
                turn.seconds = round(time.monotonic() - began, 3)
                if turn.cost is None and turn.tokens != Tokens():
                    turn.cost = self.cost_of(turn.tokens)
                # A server that reports no usage must not slip under a cap.
                bill.cost = (estimate or 0.0) if turn.cost is None else turn.cost
                bill.tokens = turn.tokens.total or expected.total
                if keep:
                    await keep(turn)
                return turn

        return await retrying(attempt, retries, caps)

    async def close(self) -> None:
        if backend := self._backend:
            self._backend = self._pacer = None
            await backend.close()

    def _connected(self) -> "Backend":
        # pydantic-ai and an SDK take seconds to import, which a dry run should not pay.
        from impasto.models.backend import Backend

        self._backend = self._backend or Backend(self.spec, self.endpoint)
        return self._backend

    def _tokens_expected(self, prompt: Prompt) -> Tokens:
        sizes = (
            len(item) // CHARACTERS_IN_A_TOKEN
            if isinstance(item, str)
            else self.tokens_of_a_picture
            for item in prompt.contents()
        )
        most = self.spec.max_output_tokens or _TYPICAL_OUTPUT_TOKENS
        return Tokens(input=sum(sizes), output=min(most, _TYPICAL_OUTPUT_TOKENS))
