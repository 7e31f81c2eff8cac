"""One try at a request: our types into pydantic-ai's, and its reply or failure back into ours."""

import asyncio
import warnings
from collections.abc import Sequence
from typing import Any, cast

from pydantic import TypeAdapter
from pydantic_ai import exceptions as failures
from pydantic_ai import messages as ai
from pydantic_ai.direct import model_request, model_request_stream
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition

from impasto.core.action import RefusalError
from impasto.core.agent import AgentError, AgentSpec
from impasto.core.call_arguments import decode
from impasto.core.events import Request, Tokens, Turn
from impasto.errors import describe
from impasto.models.connection import RECEIPT, Connection, Receipt
from impasto.models.messages import Content, Message, Prompt, Said, ToolResult
from impasto.models.prices import reported_cost
from impasto.models.providers import Endpoint
from impasto.models.retries import PassingError, TooLongError
from impasto.models.sdks import build

DEFAULT_TIMEOUT = 900.0
_PASSING_STATUSES = (408, 409, 425, 429)


class Backend:
    def __init__(self, spec: AgentSpec, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._timeout = spec.request_timeout or DEFAULT_TIMEOUT
        self.connection = Connection(endpoint, self._timeout)
        self._model, self._settings = build(spec, endpoint, self.connection)
        self._stored = TypeAdapter(ai.ModelResponse)
        # Anthropic's own API drops a request that is silent for ten minutes.
        self._streams = endpoint.kind == "anthropic" and endpoint.url == endpoint.provider.url
        warnings.filterwarnings("ignore", "Pydantic serializer warnings")

    async def ask(self, prompt: Prompt) -> Turn:
        """The turn's cost is set only if the provider reported it."""
        messages = self._history(prompt.messages)
        RECEIPT.set(receipt := Receipt())
        try:
            async with asyncio.timeout(self._timeout):
                response = await self._request(messages, prompt)
        except Exception as error:
            raise self._explained(error) from None
        if response.state != "complete":
            raise PassingError(f"The reply of {self._endpoint.name} broke off.")
        _number_calls(response, len(messages))
        return Turn(
            reasoning=response.thinking or "",
            text=response.text or (response.provider_details or {}).get("refusal") or "",
            calls=[_request_of(call) for call in response.tool_calls],
            tokens=_tokens_of(response, receipt),
            cost=reported_cost(receipt.usage),
            raw=self._stored.dump_python(
                response, mode="json", exclude_none=True, exclude={"usage", "provider_url"}
            ),
        )

    async def _request(self, messages: list[ai.ModelMessage], prompt: Prompt) -> ai.ModelResponse:
        options: dict[str, Any] = {
            "model_settings": self._settings_for(prompt),
            "model_request_parameters": self._parameters_for(prompt),
        }
        if not self._streams:
            return await model_request(self._model, messages, **options)
        async with model_request_stream(self._model, messages, **options) as stream:
            async for _ in stream:
                pass
        if stream.get().finish_reason is None:
            raise EOFError("the stream ended early")
        return stream.get()

    def _parameters_for(self, prompt: Prompt) -> ModelRequestParameters:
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
        if prompt.instructions:
            parameters.instruction_parts = [ai.InstructionPart(prompt.instructions)]
        if prompt.schema and self._model.profile.get("supports_json_schema_output"):
            parameters.output_mode = "native"
            parameters.output_object = OutputObjectDefinition(prompt.schema, name="reply")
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

    def _history(self, messages: Sequence[Message]) -> list[ai.ModelMessage]:
        history: list[ai.ModelMessage] = []
        for message in messages:
            if isinstance(message, Turn):
                history.append(self._stored.validate_python(message.raw))
            elif history and isinstance(last := history[-1], ai.ModelRequest):
                last.parts = [*last.parts, _part_of(message)]
            else:
                history.append(ai.ModelRequest([_part_of(message)]))
        return history

    def _explained(self, error: Exception) -> AgentError:
        name = self._endpoint.name
        if isinstance(error, TimeoutError | failures.ModelTimeoutError):
            return PassingError(f"{name} timed out.")
        if not isinstance(error, failures.ModelHTTPError):
            cause = describe(AgentError(self._endpoint.redacted(str(error) or repr(error))))
            if isinstance(error, failures.UserError | failures.ModelRequestRejectedError):
                return AgentError(f"{name} cannot take the request: {cause[:400].rstrip('.')}.")
            # The SDKs fail in any number of ways on a body that is not what they expect.
            return PassingError(f"{name} gave no usable reply: {cause[:400].rstrip('.')}.")
        status = error.status_code
        said = " ".join(self._endpoint.redacted(_message_in(error.body)).split())[:400]
        message = f"{name} answered HTTP {status}: {said.rstrip('.') or 'no reason given'}."
        if status == 413 or isinstance(error, failures.ModelContextWindowExceededError):
            return TooLongError(message)
        if status == 401:
            return AgentError(f"{message} Check {self._endpoint.key_variable}.")
        out_of_credit = isinstance(error, failures.ModelQuotaExceededError)
        if status >= 500 or (status in _PASSING_STATUSES and not out_of_credit):
            return PassingError(message, error.retry_after)
        return AgentError(message)


def _part_of(message: Said | ToolResult) -> ai.UserPromptPart | ai.ToolReturnPart:
    content = [_item_of(item) for item in message.content]
    if isinstance(message, Said):
        marker = [ai.CachePoint()] if message.stable else []
        return ai.UserPromptPart([*content[: message.stable], *marker, *content[message.stable :]])
    return ai.ToolReturnPart(
        message.call.tool,
        content[0] if len(content) == 1 else content,
        message.call.id,
        outcome="failed" if message.refused else "success",
    )


def _item_of(content: Content) -> str | ai.BinaryContent:
    if isinstance(content, str):
        return content
    kind = "png" if content.startswith(b"\x89PNG") else "jpeg"
    return ai.BinaryContent(content, media_type=f"image/{kind}")


def _number_calls(response: ai.ModelResponse, position: int) -> None:
    """Replace ids that are repeated, or random for want of one, so that requests are repeatable."""
    taken = set()
    for number, call in enumerate(response.tool_calls):
        if call.tool_call_id in taken or call.tool_call_id.startswith("pyd_ai_"):
            call.tool_call_id = f"call_{position}_{number}"
        taken.add(call.tool_call_id)


def _request_of(call: ai.ToolCallPart) -> Request:
    """Arguments that are not a JSON object stay as they came, for the easel to refuse."""
    try:
        args: Any = decode(call.args)
    except RefusalError:
        args = call.args
    return Request(id=call.tool_call_id, tool=call.tool_name, args=args)


def _tokens_of(response: ai.ModelResponse, receipt: Receipt) -> Tokens:
    usage = response.usage
    # Some servers count reasoning in the total but not in the output.
    total = receipt.usage.get("total_tokens")
    uncounted = max(0, total - usage.total_tokens) if isinstance(total, int) else 0
    return Tokens(
        input=usage.input_tokens,
        cached=usage.cache_read_tokens,
        cache_write=usage.cache_write_tokens,
        output=usage.output_tokens + uncounted,
        reasoning=usage.output_reasoning_tokens or usage.details.get("reasoning_tokens", uncounted),
    )


def _message_in(body: object) -> str:
    if isinstance(body, dict) and (inner := body.get("error") or body.get("message")):
        # OpenRouter keeps the words of the provider behind it apart from its own.
        metadata = body.get("metadata")
        upstream = metadata.get("raw", "") if isinstance(metadata, dict) else ""
        return f"{_message_in(inner)} {upstream}"
    return str(body or "")
