"""One request through pydantic-ai, and what came of it."""

import asyncio
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError
from pydantic_ai import exceptions as failures
from pydantic_ai import messages as ai
from pydantic_ai.direct import model_request, model_request_stream
from pydantic_ai.models import Model

from impasto.core.agent import AgentError
from impasto.core.events import Tokens, Turn
from impasto.models.connection import EXCHANGE, Exchange
from impasto.models.faults import RefusedRequestError, TransientError
from impasto.models.messages import CHARACTERS_IN_A_TOKEN
from impasto.models.outcomes import (
    Ending,
    ending_in_error,
    ending_named,
    error_for,
    message_in,
    quoted,
)
from impasto.models.providers import Endpoint
from impasto.models.translation import LIMITS, cut_to_limits, tokens_of, turn_of

TIMEOUTS_WITHOUT_CONTENT = 8
"""Keep-alive messages break a silence, but a stream of nothing else is given up in the end."""
_DELTAS = {"text": "text", "thinking": "thinking", "tool_call": "tool-call"}


@dataclass
class Attempt:
    endpoint: Endpoint
    exchange: Exchange
    expected: Tokens
    """What the request is taken to cost if its usage never comes."""
    timeout: float
    max_output_tokens: int | None
    _response: ai.ModelResponse = field(default_factory=lambda: ai.ModelResponse([]))
    _characters: Counter[str] = field(default_factory=Counter)

    async def run(self, model: Model, history: list[ai.ModelMessage], **options: Any) -> Turn:
        """Raises an `AgentError` of the kind that says what to do next."""
        token = EXCHANGE.set(self.exchange)
        try:
            await self._receive(model, history, options)
        except Exception as error:
            ending = self._ending_despite(error)
            self._response.parts = []
        else:
            ending = self._ending()
        finally:
            EXCHANGE.reset(token)
        turn = turn_of(self._response, ending, self.exchange.usage, self.endpoint, len(history))
        if any(self._characters[kind] > limit for kind, limit in LIMITS.items()):
            turn.tokens = self._billed()
        return turn

    async def _receive(
        self, model: Model, history: list[ai.ModelMessage], options: dict[str, Any]
    ) -> None:
        if self.exchange.streams:
            try:
                return await self._read_stream(model, history, options)
            except Exception:
                if self.exchange.whole is None:
                    raise
        # If the whole reply is already here, the connection gives it back and sends nothing.
        async with asyncio.timeout(self.timeout * TIMEOUTS_WITHOUT_CONTENT):
            self._response = await model_request(model, history, **options)
        return None

    async def _read_stream(
        self, model: Model, history: list[ai.ModelMessage], options: dict[str, Any]
    ) -> None:
        patience, clock = self.timeout * TIMEOUTS_WITHOUT_CONTENT, asyncio.get_running_loop()
        async with (
            asyncio.timeout(patience) as deadline,
            model_request_stream(model, history, **options) as stream,
        ):
            try:
                async for event in stream:
                    deadline.reschedule(clock.time() + patience)
                    kind, size = _size_of(event)
                    self._characters[kind] += size
                    if self._characters[kind] > LIMITS.get(kind, 0):
                        await stream.cancel()
                        break
            finally:
                self._response = stream.get()

    def _ending(self) -> Ending:
        """Raises if the reply is the provider's failure, which must not count against the model."""
        response, exchange = self._response, self.exchange
        if cut_to_limits(response):
            return "length"
        # OpenRouter gives the reason of the provider behind it, as well as its own.
        reasons = [(response.provider_details or {}).get("finish_reason"), exchange.ending]
        endings = [ending_named(reason) for reason in reasons]
        tokens = tokens_of(response, exchange.usage)
        is_at_limit = tokens.output >= (self.max_output_tokens or float("inf"))
        if "malformed_call" in endings:
            return "length" if is_at_limit else "malformed_call"
        if exchange.error:
            return self._ending_despite(EOFError("it ended in an error"))
        reason = next(filter(None, reasons), None)
        if "failed" in endings:
            raise self._broken(f"it ended with {reasons[endings.index('failed')]}")
        if "content_filter" in (*endings, response.finish_reason):
            return "content_filter"
        # vLLM reports `tool_calls` for a call that it cut off.
        if "length" in endings or is_at_limit:
            return "length"
        if reason is None or response.state != "complete":
            raise self._broken("it broke off")
        if response.tool_calls or (response.text or "").strip():
            return "stop"
        # A model that chooses to say nothing has still written the token that ends its turn.
        is_the_models_choice = "stop" in endings and (tokens.output or response.thinking)
        is_gemini = self.endpoint.wire == "gemini" or "gemini" in self.endpoint.model
        if is_gemini or not is_the_models_choice or ending_named(exchange.ending or "stop") is None:
            raise self._broken(f"it was empty, and ended with {exchange.ending or reason}")
        return "stop"

    def _ending_despite(self, error: Exception) -> Ending:
        status = getattr(error, "status_code", None)
        body = self.exchange.error or getattr(error, "body", None)
        if status is None and isinstance(body, dict) and str(body.get("code")).isdigit():
            status = int(body["code"])
        is_ollama = self.exchange.is_ollama
        if body and (ending := ending_in_error(status, body, is_ollama=is_ollama)):
            refusal = quoted(self.endpoint, str(body)) if ending == "content_filter" else None
            self._response.provider_details = {"block_reason": refusal} if refusal else None
            return ending
        raise self._explained(error, status, body) from None

    def _explained(self, error: Exception, status: int | None, body: Any) -> AgentError:
        name = self.endpoint.name
        if status is not None and status >= 400:
            explained = error_for(
                self.endpoint,
                status,
                body,
                retry_after=getattr(error, "retry_after", None),
                out_of_credit=isinstance(error, failures.ModelQuotaExceededError),
            )
            # A gateway that timed out, or a stream that failed, may have kept the model at work.
            if isinstance(explained, TransientError) and (self._characters or status in (504, 524)):
                explained.billed = self._billed()
            return explained
        cause = quoted(self.endpoint, _cause_of(error, body))
        if getattr(error, "phase", None) in ("connect", "pool"):
            return TransientError(f"{name} could not be reached: {cause}.")
        if isinstance(error, TimeoutError | failures.ModelTimeoutError):
            message = f"{name} timed out: it was silent for {self.timeout:g} s."
            return TransientError(message, billed=self._billed())
        if isinstance(error, failures.ModelContextWindowExceededError):
            return RefusedRequestError(f"{name} cannot take the request: {cause}.")
        is_login = type(error).__name__ in ("RefreshError", "NoCredentialsError")
        if is_login or isinstance(error, failures.UserError | failures.ModelRequestRejectedError):
            return AgentError(f"{name} cannot take the request: {cause}.", permanent=True)
        # The SDKs fail in any number of ways on a body that is not what they expect.
        return self._broken(cause)

    def _broken(self, cause: str) -> TransientError:
        message = f"{self.endpoint.name} gave no usable reply: {quoted(self.endpoint, cause)}."
        return TransientError(message, billed=self._billed())

    def _billed(self) -> Tokens:
        """The usage if it came, and otherwise an estimate."""
        known = tokens_of(self._response, self.exchange.usage)
        reason = (self._response.provider_details or {}).get("finish_reason")
        if known.input and reason:
            return known
        output = max(self.expected.output, self._characters.total() // CHARACTERS_IN_A_TOKEN)
        return (known if known.input else self.expected).model_copy(update={"output": output})


def _size_of(event: ai.ModelResponseStreamEvent) -> tuple[str, int]:
    """The kind of part that an event adds to, and how many characters it adds."""
    if isinstance(event, ai.PartStartEvent) and event.part.part_kind in LIMITS:
        added = getattr(event.part, "content", None) or getattr(event.part, "args", None)
        return event.part.part_kind, len(str(added or ""))
    if isinstance(event, ai.PartDeltaEvent) and event.delta.part_delta_kind in _DELTAS:
        added = getattr(event.delta, "content_delta", None) or getattr(
            event.delta, "args_delta", ""
        )
        return _DELTAS[event.delta.part_delta_kind], len(str(added or ""))
    return "", 0


def _cause_of(error: BaseException, body: Any) -> str:
    cause: BaseException | None = error
    while cause is not None:
        if isinstance(cause, ValidationError):
            where = ".".join(map(str, cause.errors()[0]["loc"]))
            return f"it is not in the API's format at {where or 'its top level'}"
        cause = cause.__cause__
    return message_in(body) or str(error) or type(error).__name__
