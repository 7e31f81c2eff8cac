"""The calls in a completion, which is a text or a list of chat messages."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from impasto.core.action import Call
from impasto.core.common_actions import UpdateNotes, ViewCanvas, ViewTarget, WritePlan
from impasto.core.medium import SourceFile
from impasto.core.reply_parser import calls_in, one_shot_calls
from impasto.core.zoom import Zoom

MAX_CHARACTERS = 1_000_000
"""About 300,000 tokens. A longer text is not read."""
ONLY_FOR_TURNS = UpdateNotes, WritePlan, ViewTarget, ViewCanvas, Zoom
"""These are of no use to a model that has one reply."""

Completion = str | Sequence[Mapping[str, Any]]

_SIGN_OF_SOURCE = re.compile(r"[(={]\W|\w\(|<[a-zA-Z?]|[{}]|\($")


def calls_of(completion: Completion | None, source: SourceFile | None) -> Iterator[Call]:
    """Only the assistant's messages count. One without `tool_calls` is read for calls in text."""
    has_calls = False
    for message in _messages(completion):
        calls = [_call(call) for call in message.get("tool_calls") or ()]
        text = "" if calls else _text(message.get("content"))
        if 0 < len(text) <= MAX_CHARACTERS:
            text = text.encode(errors="replace").decode()
            calls = _source_calls(text, source, has_calls) if source else calls_in(text)
        has_calls = has_calls or bool(calls)
        yield from calls


def _source_calls(text: str, source: SourceFile, follows_calls: bool) -> list[Call]:
    """A program, or the calls that write and edit one. Prose is not a program."""
    listed = calls_in(text)
    write = next(iter(one_shot_calls(text, source)), None)
    if write is None or write in listed:
        return listed
    if "```" in text or "~~~" in text:
        return [write]
    is_source = not follows_calls and _SIGN_OF_SOURCE.search(write.args["source"])
    return [write] if is_source else listed


def _messages(completion: Any) -> list[Mapping[str, Any]]:
    if isinstance(completion, str) or completion is None:
        return [{"content": completion}]
    messages = [completion] if isinstance(completion, Mapping) else completion
    messages = [{"content": each} if isinstance(each, str) else each for each in messages]
    return [each for each in messages if each.get("role", "assistant") == "assistant"]


def _call(call: Any) -> Call:
    """A trainer builds these from the model's text, so they may have any shape."""
    function = call.get("function", call) if isinstance(call, Mapping) else None
    if not isinstance(function, Mapping):
        return Call("")
    return Call(function.get("name", ""), function.get("arguments"))


def _text(content: Any) -> str:
    if isinstance(content, str) or content is None:
        return content or ""
    return "\n".join(part if isinstance(part, str) else part.get("text") or "" for part in content)
