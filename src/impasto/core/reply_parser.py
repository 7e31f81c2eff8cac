"""The one reader of calls that a model wrote as text."""

import json
import re
from collections.abc import Iterator
from typing import Any

from impasto.core.action import Call
from impasto.core.medium import SourceFile
from impasto.core.source_actions import WriteProgram

MAX_MALFORMED = 100
"""Reading stops after this many objects that are not JSON, since each takes time to find."""

_ARGUMENT_KEYS = ("args", "arguments", "parameters", "input")
_THOUGHTS = re.compile(r"<(think|thinking)>.*?(?:</\1>|\Z)", re.DOTALL)
_OBJECT = re.compile(r'\{\s*"')
_STARTS_LIKE_A_CALL = re.compile(r'\{\s*"(?:tool|name|args|arguments|parameters)"\s*:')
_TOOL_NAME = re.compile(r'"(?:tool|name)"\s*:\s*"([^"\n]{0,100})"')
_INDENT_OF_A_FENCE = re.compile(r"^[ \t]+(?=```|~~~)", re.MULTILINE)
_SCRIPT = re.compile(r"<script\b[^<>]*>(.*?)(?:</script>|\Z)", re.DOTALL | re.IGNORECASE)


def calls_in(text: str) -> list[Call]:
    """Every JSON object that names a tool, in order, whether in a list, a fence, a tag or prose.

    A malformed call is returned with its text as its arguments, so that the easel refuses it.
    """
    text, decoder = _without_thoughts(text), json.JSONDecoder(strict=False)
    calls: list[Call] = []
    at = malformed = 0
    while malformed < MAX_MALFORMED and (start := _OBJECT.search(text, at)):
        try:
            value, at = decoder.raw_decode(text, start.start())
            is_tagged = text[max(0, start.start() - 40) : start.start()].rstrip().endswith("call>")
            calls += _calls_within(value, is_tagged)
        except (ValueError, RecursionError) as error:
            at, malformed = start.end(), malformed + 1
            line_end = text.find("\n", getattr(error, "pos", at)) % (len(text) + 1)
            broken = text[start.start() : line_end]
            if _STARTS_LIKE_A_CALL.match(broken) and (name := _TOOL_NAME.search(broken)):
                calls.append(Call(name[1], broken))
                at = start.start() + name.end()
    return calls


def one_shot_calls(text: str, source: SourceFile) -> list[Call]:
    """Submit the longest block in the source's language, or else a call's source, or the text."""
    from markdown_it import MarkdownIt
    from pygments.lexers import get_lexer_by_name

    text = _without_thoughts(text)
    if not text.strip():
        return []
    names = {*get_lexer_by_name(source.language).aliases, source.file.rpartition(".")[2]}
    # A fence counts however it is indented, and after any tag.
    tokens = MarkdownIt().disable("html_block").parse(_INDENT_OF_A_FENCE.sub("", text))
    fences = (token for token in tokens if token.type == "fence")
    blocks = [(t.info.strip().lower().partition(" ")[0], t.content) for t in fences]
    blocks = [(language, content) for language, content in blocks if content.strip()]
    own = [content for language, content in blocks if language in names]
    pages = ["\n".join(_SCRIPT.findall(page)) for language, page in blocks if language == "html"]
    written = [] if own else [call for call in calls_in(text) if call.tool == WriteProgram.tool]
    choices = own or [*filter(None, pages)] or [content for _, content in blocks] or [text]
    return [
        *(written or [Call(WriteProgram.tool, {"source": max(choices, key=len)})]),
        Call("stop"),
    ]


def _without_thoughts(text: str) -> str:
    # Some chat templates put the opening tag in the prompt, so the reply only closes it.
    return _THOUGHTS.sub("", text).rpartition("</think>")[2]


def _calls_within(value: Any, is_tagged: bool = False) -> Iterator[Call]:
    if isinstance(value, dict):
        key = next((key for key in _ARGUMENT_KEYS if key in value), None)
        if isinstance(value.get("tool"), str):
            others = {name: item for name, item in value.items() if name != "tool"}
            yield Call(value["tool"], value[key] if key else others)
        elif isinstance(value.get("name"), str) and (key or is_tagged):
            yield Call(value["name"], value.get(key))
        else:
            yield from _calls_within(list(value.values()))
    elif isinstance(value, list):
        for item in value:
            yield from _calls_within(item)
