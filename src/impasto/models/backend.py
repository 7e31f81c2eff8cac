"""A model behind its SDK, and what has been learnt of its server's habits."""

import json
import logging
import re
from contextlib import AsyncExitStack
from dataclasses import replace
from enum import Enum
from typing import Any

from pydantic_ai.messages import InstructionPart
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.tools import ToolDefinition

from impasto.core.agent import AgentError
from impasto.core.agent_spec import AgentSpec
from impasto.core.events import Tokens, Turn
from impasto.core.redaction import without_secrets
from impasto.models.attempt import Attempt
from impasto.models.connection import Connection, Exchange
from impasto.models.faults import TransientError
from impasto.models.messages import Prompt
from impasto.models.ollama import ContextGuard
from impasto.models.providers import DEFAULT_TIMEOUT, Endpoint
from impasto.models.sdks import build
from impasto.models.translation import history_of

_NOT_SETTINGS = {"messages", "input", "contents", "system", "instructions", "systemInstruction"}
_NOT_SETTINGS |= {"tools", "toolConfig", "prompt_cache_key"}

logger = logging.getLogger(__name__)


class Workaround(Enum):
    """A way to ask that only some servers need: the words of their refusal, and what is said."""

    NO_SUMMARIES = (
        r"reasoning[ .]summar",
        "gives this account no summaries of its reasoning, so they are not recorded",
    )
    NO_STREAM = (
        r"verified to stream|stream_options|(not|n't) support\w* .{0,30}stream"
        r"|stream\w*'? (mode )?(is )?not (yet )?(supported|allowed)|WithResponseStream",
        "refuses to stream, so each reply must be whole within --request-timeout",
    )
    NO_TOOL_PARSER = (
        r"requires --enable-auto-tool-choice",
        "is served without a tool parser, so its calls are read from its text",
    )
    ALTERNATE_ROLES = (
        r"role '?\w+'? after|roles must alternate|message_order",
        "takes no picture straight after a tool's result, so a short turn is put between them",
    )


class Backend:
    def __init__(self, spec: AgentSpec, endpoint: Endpoint) -> None:
        self.settings_sent: dict[str, Any] | None = None
        """The first accepted request's body, without its messages, tools and secrets."""
        self._spec, self._endpoint = spec, endpoint
        self._timeout = spec.request_timeout or DEFAULT_TIMEOUT
        self._closing = AsyncExitStack()
        connection = Connection(endpoint, self._timeout)
        self._closing.push_async_callback(connection.aclose)
        self._model, self._settings = build(spec, connection, self._closing)
        self._workarounds: frozenset[Workaround] = frozenset()
        self._is_ollama = endpoint.kind == "ollama"
        self._guard = ContextGuard(endpoint)

    async def ask(self, prompt: Prompt, expected: Tokens) -> Turn:
        turn = await self._ask_as_needed(prompt, expected)

        async def count_tokens(other: Prompt) -> int:
            return (await self._ask_as_needed(other, expected, max_tokens=1)).tokens.input

        if self._is_ollama:
            await self._guard.check(prompt, expected, turn, count_tokens)
        return turn

    async def close(self) -> None:
        await self._closing.aclose()

    async def _ask_as_needed(self, prompt: Prompt, expected: Tokens, **settings: Any) -> Turn:
        """Each time round, one more workaround is in use."""
        in_use = self._workarounds
        while True:
            exchange = Exchange(Workaround.NO_STREAM not in in_use, is_ollama=self._is_ollama)
            try:
                return await self._ask_once(prompt, expected, in_use, exchange, settings)
            except AgentError as error:
                if needed := self._workaround_for(error, in_use):
                    in_use |= {needed}
                elif exchange.streams and _ollama_hid_its_error(exchange, error):
                    in_use |= {Workaround.NO_STREAM}
                else:
                    raise
            finally:
                self._is_ollama |= exchange.is_ollama
                # The event loop's sockets and timers keep the context that holds the exchange.
                exchange.sent = b""

    async def _ask_once(
        self,
        prompt: Prompt,
        expected: Tokens,
        workarounds: frozenset[Workaround],
        exchange: Exchange,
        more_settings: dict[str, Any],
    ) -> Turn:
        settings = self._settings_for(prompt) | more_settings
        if Workaround.NO_SUMMARIES in workarounds:
            del settings["thinking_summary"]
        if Workaround.NO_TOOL_PARSER in workarounds:
            # vLLM still shows the model its tools.
            settings["extra_body"] = {"tool_choice": "none"} | settings.get("extra_body", {})
        most = self._spec.max_output_tokens
        turn = await Attempt(self._endpoint, exchange, expected, self._timeout, most).run(
            self._model,
            history_of(prompt.messages, alternate=Workaround.ALTERNATE_ROLES in workarounds),
            model_settings=settings,
            model_request_parameters=self._parameters_for(prompt),
        )
        if self.settings_sent is None and exchange.sent:
            body = json.loads(exchange.sent)
            sent = json.dumps({name: body[name] for name in body if name not in _NOT_SETTINGS})
            self.settings_sent = without_secrets(json.loads(self._endpoint.without_key(sent)))
        return turn

    def _workaround_for(
        self, error: AgentError, in_use: frozenset[Workaround]
    ) -> Workaround | None:
        for workaround in Workaround:
            words, effect = workaround.value
            applies = workaround != Workaround.NO_SUMMARIES or "thinking_summary" in self._settings
            if applies and workaround not in in_use and re.search(words, str(error), re.IGNORECASE):
                if workaround not in self._workarounds:
                    self._workarounds |= {workaround}
                    self.settings_sent = None
                    logger.warning(f"{self._endpoint.name} {effect}.")
                return workaround
        return None

    def _parameters_for(self, prompt: Prompt) -> ModelRequestParameters:
        parameters = ModelRequestParameters()
        parameters.function_tools = [
            ToolDefinition(
                name=tool.name,
                description=tool.description,
                parameters_json_schema=_with_whole_numbers(tool.parameters),
                strict=False,
            )
            for tool in prompt.tools
        ]
        if prompt.schema and self._model.profile.get("supports_json_schema_output"):
            parameters.output_mode = "native"
            strict = True if self._endpoint.wire in ("messages", "converse") else None
            parameters.output_object = OutputObjectDefinition(prompt.schema, "reply", strict=strict)
        instructions = [InstructionPart(prompt.instructions)] if prompt.instructions else None
        return replace(parameters, instruction_parts=instructions)

    def _settings_for(self, prompt: Prompt) -> dict[str, Any]:
        # Writing to a cache costs extra, so a prompt that nothing will follow is not cached whole.
        settings = self._settings | {"cache": prompt.continues or {"messages": False}}
        if self._endpoint.wire == "responses":
            if prompt.cache_key:
                settings["openai_prompt_cache_key"] = prompt.cache_key
            # Elsewhere, forcing is refused by some models or keeps them from reasoning.
            if prompt.tools and self._model.profile.get("supports_forced_tool_choice", True):
                settings["tool_choice"] = "required"
        return settings


def _with_whole_numbers(schema: dict[str, Any]) -> Any:
    """0.0 becomes 0. One float in a request makes OpenAI's SDK encode its pictures far slower."""

    def number(text: str) -> float:
        return int(text[:-2]) if text.endswith(".0") else float(text)

    return json.loads(json.dumps(schema), parse_float=number)


def _ollama_hid_its_error(exchange: Exchange, error: AgentError) -> bool:
    """In mid-stream, Ollama sends an empty event in an error's place. Unstreamed, it tells."""
    is_broken = isinstance(error, TransientError) and str(error).endswith("it broke off.")
    return exchange.is_ollama and is_broken
