"""One try at a request, through pydantic-ai, and what to make of its failure."""

import asyncio
import re
from dataclasses import replace
from typing import Any, cast

from pydantic_ai import exceptions as failures
from pydantic_ai.direct import model_request, model_request_stream
from pydantic_ai.messages import InstructionPart, ModelMessage, ModelResponse
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition

from impasto.core.agent import AgentError
from impasto.core.agent_spec import AgentSpec
from impasto.core.events import Turn
from impasto.models.connection import EXCHANGE, Connection, Exchange
from impasto.models.messages import Prompt
from impasto.models.providers import Endpoint
from impasto.models.retries import TooLongError, TransientError
from impasto.models.sdks import build, without_schema_rewriting
from impasto.models.translation import history_of, turn_of

DEFAULT_TIMEOUT = 900.0
_PASSING_STATUSES = (408, 409, 425, 429)
_TOO_LONG = re.compile(r"context (size|length|window)|at most \d+ image", re.IGNORECASE)


class Backend:
    def __init__(self, spec: AgentSpec, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._timeout = spec.request_timeout or DEFAULT_TIMEOUT
        self.connection = Connection(endpoint, self._timeout)
        model, self._settings = build(spec, endpoint, self.connection)
        self._rewrite_schemas = model.customize_request_parameters
        self._model = without_schema_rewriting(model)
        self._rewritten: dict[str, ModelRequestParameters] = {}
        # Anthropic's own API drops a request that is silent for ten minutes.
        self._streams = endpoint.kind == "anthropic" and endpoint.url == endpoint.provider.url

    async def ask(self, prompt: Prompt) -> Turn:
        exchange = Exchange()
        history = history_of(prompt.messages, exchange.pictures)
        token = EXCHANGE.set(exchange)
        try:
            async with asyncio.timeout(self._timeout):
                response = await self._request(history, prompt)
        except Exception as error:
            raise self._explained(error) from None
        finally:
            EXCHANGE.reset(token)
        return turn_of(response, exchange.usage, len(history))

    async def _request(self, history: list[ModelMessage], prompt: Prompt) -> ModelResponse:
        options: dict[str, Any] = {
            "model_settings": self._settings_for(prompt),
            "model_request_parameters": self._parameters_for(prompt),
        }
        if self._streams:
            async with model_request_stream(self._model, history, **options) as stream:
                async for _ in stream:
                    pass
            response = stream.get()
        else:
            response = await model_request(self._model, history, **options)
        if self._broke_off(response):
            raise EOFError("it was empty or broke off")
        return response

    def _broke_off(self, response: ModelResponse) -> bool:
        """Such a reply is the provider's failure, and must not count against the model."""
        # Not pydantic-ai's `error`, which includes a malformed call: that is the model's doing.
        ending = (response.provider_details or {}).get("finish_reason") or response.finish_reason
        unended = not ending and (self._streams or not response.parts)
        return unended or ending in ("error", "failed") or response.state != "complete"

    def _parameters_for(self, prompt: Prompt) -> ModelRequestParameters:
        schemas = repr((prompt.tools, prompt.schema))
        if schemas not in self._rewritten:
            self._rewritten[schemas] = self._rewrite_schemas(self._schemas_of(prompt))
        instructions = [InstructionPart(prompt.instructions)] if prompt.instructions else None
        return replace(self._rewritten[schemas], instruction_parts=instructions)

    def _schemas_of(self, prompt: Prompt) -> ModelRequestParameters:
        parameters = ModelRequestParameters()
        parameters.function_tools = [
            ToolDefinition(
                name=tool.name,
                description=tool.description,
                parameters_json_schema=tool.parameters,
                strict=False,
            )
            for tool in prompt.tools
        ]
        if prompt.schema and self._model.profile.get("supports_json_schema_output"):
            parameters.output_mode = "native"
            strict = True if self._endpoint.kind == "anthropic" else None
            parameters.output_object = OutputObjectDefinition(prompt.schema, "reply", strict=strict)
        return parameters

    def _settings_for(self, prompt: Prompt) -> ModelSettings:
        # Writing to a cache costs extra, so a prompt that nothing will follow is not cached whole.
        settings = self._settings | {"cache": prompt.continues or {"messages": False}}
        if self._endpoint.provider.wire == "responses":
            if prompt.cache_key:
                settings["openai_prompt_cache_key"] = prompt.cache_key
            # Elsewhere, forcing is refused by some models or keeps them from reasoning.
            if prompt.tools and self._model.profile.get("supports_forced_tool_choice", True):
                settings["tool_choice"] = "required"
        return cast(ModelSettings, settings)

    def _explained(self, error: Exception) -> AgentError:
        name = self._endpoint.name
        if isinstance(error, failures.ModelHTTPError):
            return self._explained_status(error)
        if isinstance(error, TimeoutError | failures.ModelTimeoutError):
            return TransientError(f"{name} timed out.")
        cause = self._quoted(str(error) or type(error).__name__)
        if isinstance(error, failures.UserError | failures.ModelRequestRejectedError):
            return AgentError(f"{name} cannot take the request: {cause}.")
        # The SDKs fail in any number of ways on a body that is not what they expect.
        return TransientError(f"{name} gave no usable reply: {cause}.")

    def _explained_status(self, error: failures.ModelHTTPError) -> AgentError:
        status, said = error.status_code, self._quoted(_message_in(error.body))
        message = f"{self._endpoint.name} answered HTTP {status}: {said or 'no reason given'}."
        overflowed = isinstance(error, failures.ModelContextWindowExceededError)
        if overflowed or status == 413 or (status == 400 and _TOO_LONG.search(said)):
            return TooLongError(message)
        if status == 401:
            return AgentError(f"{message} Check {self._endpoint.key_variable}.")
        out_of_credit = isinstance(error, failures.ModelQuotaExceededError)
        if status >= 500 or (status in _PASSING_STATUSES and not out_of_credit):
            return TransientError(message, error.retry_after)
        return AgentError(message)

    def _quoted(self, text: str) -> str:
        return " ".join(self._endpoint.redacted(text).split())[:400].rstrip(".")


def _message_in(body: object) -> str:
    if isinstance(body, dict) and (inner := body.get("error") or body.get("message")):
        # OpenRouter keeps the words of the provider behind it apart from its own.
        metadata = body.get("metadata")
        upstream = metadata.get("raw", "") if isinstance(metadata, dict) else ""
        return f"{_message_in(inner)} {upstream}"
    return str(body or "")
