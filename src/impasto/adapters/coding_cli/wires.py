"""Reading a model's reply, streamed or whole, in the two formats that the CLIs speak."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from impasto.core.events import Request, Tokens, Turn
from impasto.models.messages import MAX_REPLY_CHARACTERS
from impasto.models.outcomes import Ending, ending_in_error, ending_named
from impasto.models.providers import Wire

Json = dict[str, Any]


@dataclass
class ParsedReply:
    turn: Turn = field(default_factory=Turn)
    usage: Json = field(default_factory=dict)
    ending: Ending | None = None
    """Why the model stopped, or None if the reply broke off or failed."""
    error: Any = None
    """An error that came in the stream."""


def read_reply(wire: Wire, body: bytes) -> ParsedReply:
    """As much as can be made of it."""
    reading = ParsedReply()
    with suppress(AttributeError, LookupError, TypeError, ValueError):
        (_read_responses if wire == "responses" else _read_messages)(_events(body), reading)
    if reading.error:
        reading.ending = ending_in_error(None, reading.error)
    turn = reading.turn
    turn.text, turn.reasoning = (
        turn.text[:MAX_REPLY_CHARACTERS],
        turn.reasoning[:MAX_REPLY_CHARACTERS],
    )
    turn.truncated = reading.ending == "length"
    return reading


def _ending(reason: str) -> Ending | None:
    ending = ending_named(reason) or "stop"
    return None if ending == "failed" else ending


def _events(body: bytes) -> list[Json]:
    texts = [line[5:] for line in body.splitlines() if line.startswith(b"data:")] or [body]
    events = []
    for text in texts:
        with suppress(ValueError):
            events.append(json.loads(text))
    return events


def _read_responses(events: list[Json], reading: ParsedReply) -> None:
    replies = (event.get("response", event) for event in reversed(events))
    reply: Json = next((each for each in replies if "output" in each or "usage" in each), {})
    kinds = {event.get("type") for event in events} | {f"response.{reply.get('status')}"}
    if kinds & {"response.completed", "response.incomplete"}:
        reading.ending = _ending((reply.get("incomplete_details") or {}).get("reason") or "stop")
    errors = (event for event in events if event.get("type") == "error")
    reading.error, reading.turn.served = (
        reply.get("error") or next(errors, None),
        reply.get("model"),
    )
    usage = reading.usage = reply.get("usage") or {}
    cache, turn = usage.get("input_tokens_details") or {}, reading.turn
    turn.tokens = Tokens(
        input=usage.get("input_tokens") or 0,
        cached=cache.get("cached_tokens") or 0,
        cache_write=cache.get("cache_write_tokens") or 0,
        output=usage.get("output_tokens") or 0,
        reasoning=(usage.get("output_tokens_details") or {}).get("reasoning_tokens") or 0,
    )
    done = [event["item"] for event in events if event.get("type") == "response.output_item.done"]
    for item in done or reply.get("output") or []:
        parts = [*(item.get("summary") or []), *(item.get("content") or [])]
        words = [part.get("text") or part.get("refusal") or "" for part in parts]
        if any(part.get("refusal") for part in parts):
            reading.ending = "content_filter"
        if item["type"] == "reasoning":
            turn.reasoning = _joined(turn.reasoning, *words)
        elif item["type"] == "message":
            turn.text = _joined(turn.text, *words)
        elif "call_id" in item:
            tool, args = item.get("name", item["type"]), item.get("arguments", item.get("input"))
            turn.calls.append(Request(id=item["call_id"], tool=tool, args=args))


def _read_messages(events: list[Json], reading: ParsedReply) -> None:
    blocks: dict[int, Json] = {}
    usage, turn = reading.usage, reading.turn
    for event in events:
        part: Json = event.get("message") or event
        usage |= {name: n for name, n in (part.get("usage") or {}).items() if n is not None}
        if reason := event.get("delta", part).get("stop_reason"):
            reading.ending = _ending(reason)
        reading.error = event.get("error") or reading.error
        turn.served = part.get("model") or turn.served
        match event.get("type"):
            case "message":
                blocks = dict(enumerate(event["content"]))
            case "content_block_start":
                blocks[event["index"]] = event["content_block"]
            case "content_block_delta":
                block = blocks[event["index"]]
                for name in event["delta"].keys() & {"text", "thinking", "partial_json"}:
                    block[name] = block.get(name, "") + event["delta"][name]
    cached = usage.get("cache_read_input_tokens", 0)
    written = usage.get("cache_creation_input_tokens", 0)
    turn.tokens = Tokens(
        input=usage.get("input_tokens", 0) + cached + written,
        cached=cached,
        cache_write=written,
        output=usage.get("output_tokens", 0),
        reasoning=usage.get("output_tokens_details", {}).get("thinking_tokens") or 0,
    )
    for block in blocks.values():
        turn.text = _joined(turn.text, block.get("text", ""))
        turn.reasoning = _joined(turn.reasoning, block.get("thinking", ""))
        if block["type"] == "tool_use":
            args = block.get("partial_json") or block["input"]
            turn.calls.append(Request(id=block["id"], tool=block["name"], args=args))


def _joined(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
