"""The one reader of calls that a model wrote as text."""

import ast
import json
import re
from collections.abc import Iterator
from contextlib import suppress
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
# Each of these has a tool's name, then its arguments, and for the first two a closing tag.
_QWEN = re.compile(r"<function=([\w.-]{1,100})>(.*?)(?:(</function>)|(?=<function=)|\Z)", re.DOTALL)
_GLM = re.compile(
    r"<tool_call>\s{0,9}([\w.-]{1,100})\s{0,9}(?=<arg_key>|</tool_call>)"
    r"(.*?)(?:(</tool_call>)|(?=<tool_call>)|\Z)",
    re.DOTALL,
)
_MISTRAL = re.compile(
    r"\[TOOL_CALLS\]([\w.-]{1,100})(?:\[ARGS\])?(.*?)(?=\[TOOL_CALLS\]|\Z)", re.DOTALL
)
_TAGGED_ARGUMENT = re.compile(
    r"<(?:parameter=|arg_key>)(\w{1,100})(?:>|</arg_key>\s{0,9}<arg_value>)"
    r"(.*?)(?:</parameter>|</arg_value>|\Z)",
    re.DOTALL,
)
_PYTHON = re.compile(r"\s*+(?:<\|python_start\|>|```\w*+)?\s*+(\[\s*\w+\(.*\])", re.DOTALL)


def calls_in(text: str) -> list[Call]:
    """The calls in a reply, in order: as JSON, or as Qwen, GLM, Mistral or Llama writes them.

    A malformed call is returned with its text as its arguments, so that the easel refuses it.
    """
    text = _without_thoughts(text)
    if tagged := _QWEN.findall(text) or _GLM.findall(text):
        return [Call(name, _tagged_arguments(body) if end else body) for name, body, end in tagged]
    if marked := _MISTRAL.findall(text):
        return [Call(name, _json_or_text(body)) for name, body in marked]
    return _python_calls(text) or _json_calls(text)


def _tagged_arguments(body: str) -> Any:
    """The values stay text, which every kind of argument accepts."""
    pairs = _TAGGED_ARGUMENT.findall(body)
    values = {name: value.removeprefix("\n").removesuffix("\n") for name, value in pairs}
    return values if pairs or not body.strip() else _json_or_text(body)


def _json_or_text(body: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.JSONDecoder(strict=False).raw_decode(body.strip())[0]
    return body


def _python_calls(text: str) -> list[Call]:
    """A reply that starts with a list such as `[draw_line(x1=0), stop()]`. Nothing in it is run."""
    calls = []
    with suppress(SyntaxError, ValueError, TypeError, AttributeError, RecursionError, MemoryError):
        listed: Any = ast.parse(match[1] if (match := _PYTHON.match(text)) else "[]", mode="eval")
        for call in listed.body.elts:
            named = {word.arg: ast.literal_eval(word.value) for word in call.keywords}
            args = ast.unparse(call) if call.args else json.loads(json.dumps(named))
            calls.append(Call(call.func.id, args))
    return calls


def _json_calls(text: str) -> list[Call]:
    """Every JSON object that names a tool, whether in a list, a fence, a tag or prose."""
    decoder = json.JSONDecoder(strict=False)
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
    pages = [content for language, content in blocks if language == "html"]
    if source.language == "javascript":
        pages = ["\n".join(_SCRIPT.findall(page)) for page in pages]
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
