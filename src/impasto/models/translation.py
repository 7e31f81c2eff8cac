"""Our messages as pydantic-ai's, and its replies as the journal's turns."""

import base64
import json
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import groupby
from typing import Any

from pydantic import TypeAdapter
from pydantic_ai import messages as ai
from pydantic_core import to_jsonable_python

from impasto.core.action import RefusalError
from impasto.core.call_arguments import MAX_ARGUMENT_BYTES, decode
from impasto.core.events import Request, Tokens, Turn
from impasto.models.messages import MAX_REPLY_CHARACTERS, Content, Message, ToolResult, UserMessage
from impasto.models.outcomes import Ending
from impasto.models.pictures import media_type
from impasto.models.prices import reported_cost
from impasto.models.providers import Endpoint

LIMITS = {
    "text": MAX_REPLY_CHARACTERS,
    "thinking": MAX_REPLY_CHARACTERS,
    # The easel refuses a call that is only somewhat too large, and says why.
    "tool-call": 2 * MAX_ARGUMENT_BYTES,
}
"""The characters that a reply may have in each kind of part."""
_NOT_STORED = {"usage", "provider_url", "request_timestamp", "duration"}
_BEFORE_PICTURES = "I will look at the pictures."


class _EncodedPicture(ai.BinaryContent):
    """A target is sent on every turn of many episodes, which share one encoding of it."""

    @property
    def data_uri(self) -> str:
        return _encoded(self.data, f"data:{self.media_type};base64,")

    @property
    def base64(self) -> str:
        return _encoded(self.data, "")


@lru_cache(maxsize=16)
def _encoded(picture: bytes, prefix: str) -> str:
    return prefix + base64.b64encode(picture).decode()


def history_of(messages: Sequence[Message], *, alternate: bool = False) -> list[ai.ModelMessage]:
    """With `alternate`, the model has a turn between tools' results and their pictures.

    Chat Completions takes pictures only from the user, and Mistral's models refuse a user's
    message that follows a tool's.
    """
    history: list[ai.ModelMessage] = []
    for is_turn, group in groupby(messages, lambda message: isinstance(message, Turn)):
        if is_turn:
            history += [_response_of(turn) for turn in group if isinstance(turn, Turn)]
            continue
        said = [message for message in group if not isinstance(message, Turn)]
        results = [message for message in said if isinstance(message, ToolResult)]
        pictures = [
            item for result in results for item in result.content if isinstance(item, bytes)
        ]
        if alternate and pictures:
            history.append(ai.ModelRequest([_part_of(_without_pictures(r)) for r in results]))
            history.append(ai.ModelResponse([ai.TextPart(_BEFORE_PICTURES)]))
            said = [UserMessage(pictures)]
        elif len(said) > 1 and not results:
            said = [UserMessage([item for message in said for item in message.content])]
        history.append(ai.ModelRequest([_part_of(message) for message in said]))
    return history


def cut_to_limits(response: ai.ModelResponse) -> bool:
    """Returns whether anything was cut."""
    left = dict(LIMITS)
    for part in response.parts:
        if isinstance(part, ai.TextPart | ai.ThinkingPart):
            size, part.content = len(part.content), part.content[: max(0, left[part.part_kind])]
            left[part.part_kind] -= size
        elif isinstance(part, ai.ToolCallPart):
            left[part.part_kind] -= len(text := str(part.args))
            if left[part.part_kind] < 0:
                part.args = text[:1000]
    return min(left.values()) < 0


def turn_of(
    response: ai.ModelResponse,
    ending: Ending,
    usage: dict[str, Any],
    endpoint: Endpoint,
    position: int,
) -> Turn:
    """Its cost is set only if the provider reported one in its own `usage`."""
    _number_calls(response, position)
    response.finish_reason = "error" if ending == "malformed_call" else ending
    response.state = "complete"
    stored = _stored().dump_python(response, exclude_none=True, exclude=_NOT_STORED)
    text = json.dumps(stored, ensure_ascii=False, default=to_jsonable_python)
    # This replaces halves of surrogate pairs, which could never be sent back.
    raw = json.loads(endpoint.without_key(text).encode(errors="replace"))
    kept = _stored().validate_python(raw)
    calls = [_request_of(call) for call in kept.tool_calls]
    if ending == "length" and calls and not (last := kept.tool_calls[-1]).args and last.args != {}:
        # It was cut off before its arguments began.
        calls[-1] = calls[-1].model_copy(update={"args": ""})
    return Turn(
        reasoning=kept.thinking or "",
        text=kept.text or str((kept.provider_details or {}).get("refusal") or ""),
        calls=calls,
        tokens=tokens_of(response, usage),
        cost=reported_cost(usage),
        truncated=ending == "length",
        served=kept.model_name,
        raw=raw,
    )


def tokens_of(response: ai.ModelResponse, reported: dict[str, Any]) -> Tokens:
    usage, total = response.usage, reported.get("total_tokens")
    # Some servers count reasoning in the total but not in the output.
    uncounted = max(0, total - usage.total_tokens) if isinstance(total, int) else 0
    return Tokens(
        input=usage.input_tokens,
        cached=usage.cache_read_tokens,
        cache_write=usage.cache_write_tokens,
        output=usage.output_tokens + uncounted,
        reasoning=usage.output_reasoning_tokens or usage.details.get("reasoning_tokens", uncounted),
    )


@cache
def _stored() -> TypeAdapter[ai.ModelResponse]:
    return TypeAdapter(ai.ModelResponse)


def _response_of(turn: Turn) -> ai.ModelResponse:
    response = _stored().validate_python(turn.raw)
    if not (response.tool_calls or (response.text or "").strip()):
        # An empty turn would be left out, and some servers refuse two user messages in a row.
        response.parts = [*response.parts, ai.TextPart("(no reply)")]
    return response


def _without_pictures(result: ToolResult) -> ToolResult:
    texts = [item for item in result.content if isinstance(item, str)]
    return ToolResult(result.call, texts, result.refused)


def _part_of(message: UserMessage | ToolResult) -> ai.UserPromptPart | ai.ToolReturnPart:
    content = [_item_of(item) for item in message.content]
    if isinstance(message, UserMessage):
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
    return _EncodedPicture(content, media_type=media_type(content))


def _number_calls(response: ai.ModelResponse, position: int) -> None:
    """Replace ids that are repeated, or random for want of one, so that requests are repeatable."""
    taken = {""}
    for number, call in enumerate(response.tool_calls):
        if call.tool_call_id in taken or call.tool_call_id.startswith("pyd_ai_"):
            # Mistral takes only ids of nine letters and digits.
            call.tool_call_id = f"c{position:04}{number:04}"
        taken.add(call.tool_call_id)


def _request_of(call: ai.ToolCallPart) -> Request:
    """Arguments that are not a JSON object stay as they came, for the easel to refuse."""
    try:
        args: Any = decode(call.args)
    except RefusalError:
        args = call.args
    return Request(id=call.tool_call_id, tool=call.tool_name, args=args)
