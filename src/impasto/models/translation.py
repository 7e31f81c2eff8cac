"""Our messages as pydantic-ai's, and its replies as the journal's turns."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from pydantic import TypeAdapter
from pydantic_ai import messages as ai

from impasto.core.action import RefusalError
from impasto.core.call_arguments import decode
from impasto.core.events import Request, Tokens, Turn
from impasto.models.attachments import stand_in
from impasto.models.messages import Content, Message, ToolResult, UserMessage
from impasto.models.prices import reported_cost

_NOT_STORED = {"usage", "provider_url", "request_timestamp", "duration"}


def history_of(messages: Sequence[Message], pictures: list[bytes]) -> list[ai.ModelMessage]:
    """The history has stand-ins. The pictures themselves are appended to `pictures`."""
    history: list[ai.ModelMessage] = []
    for message in messages:
        if isinstance(message, Turn):
            history.append(_stored().validate_python(message.raw))
        elif history and isinstance(last := history[-1], ai.ModelRequest):
            last.parts = [*last.parts, _part_of(message, pictures)]
        else:
            history.append(ai.ModelRequest([_part_of(message, pictures)]))
    return history


def turn_of(response: ai.ModelResponse, usage: dict[str, Any], position: int) -> Turn:
    """Its cost is set only if the provider reported one in its own `usage`."""
    _number_calls(response, position)
    return Turn(
        reasoning=response.thinking or "",
        text=response.text or (response.provider_details or {}).get("refusal") or "",
        calls=[_request_of(call) for call in response.tool_calls],
        tokens=_tokens_of(response, usage.get("total_tokens")),
        cost=reported_cost(usage),
        raw=_stored().dump_python(response, mode="json", exclude_none=True, exclude=_NOT_STORED),
    )


@cache
def _stored() -> TypeAdapter[ai.ModelResponse]:
    return TypeAdapter(ai.ModelResponse)


def _part_of(
    message: UserMessage | ToolResult, pictures: list[bytes]
) -> ai.UserPromptPart | ai.ToolReturnPart:
    content = [_item_of(item, pictures) for item in message.content]
    if isinstance(message, UserMessage):
        marker = [ai.CachePoint()] if message.stable else []
        return ai.UserPromptPart([*content[: message.stable], *marker, *content[message.stable :]])
    return ai.ToolReturnPart(
        message.call.tool,
        content[0] if len(content) == 1 else content,
        message.call.id,
        outcome="failed" if message.refused else "success",
    )


def _item_of(content: Content, pictures: list[bytes]) -> str | ai.BinaryContent:
    if isinstance(content, str):
        return content
    pictures.append(content)
    kind = "png" if content.startswith(b"\x89PNG") else "jpeg"
    return ai.BinaryContent(stand_in(len(pictures) - 1), media_type=f"image/{kind}")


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


def _tokens_of(response: ai.ModelResponse, total: object) -> Tokens:
    usage = response.usage
    # Some servers count reasoning in the total but not in the output.
    uncounted = max(0, total - usage.total_tokens) if isinstance(total, int) else 0
    return Tokens(
        input=usage.input_tokens,
        cached=usage.cache_read_tokens,
        cache_write=usage.cache_write_tokens,
        output=usage.output_tokens + uncounted,
        reasoning=usage.output_reasoning_tokens or usage.details.get("reasoning_tokens", uncounted),
    )
