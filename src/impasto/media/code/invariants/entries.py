"""Every piece of data in a program's text, and the part that it plays there."""

import re
from collections.abc import Hashable, Iterator
from itertools import accumulate
from typing import Literal, NamedTuple

from tree_sitter import Node

from impasto.media.code.syntax import text_of

Kind = Literal["number", "colour", "name", "character"]

PATH = "path"
"""The role of every number in a `Path2D` string."""

_ROW = 12
"""A list no longer than this is a record, in which each position has a meaning of its own."""
_LISTS = ("array", "arguments", "object")
_DEPTH = 6
_LONG_NUMBER, _LONG_NAME = 24, 100

_NUMBER = r"-?(?:\d+(?:\.\d*)?|\.\d+)(?:e-?\d+)?"
_TOKEN = re.compile(
    rf"""(?P<colour>\#(?:[\da-f]{{8}}|[\da-f]{{6}}|[\da-f]{{3,4}})\b|(?:rgb|hsl)a?\([^()]*\)
        |(?<![\w.])[\da-f]{{6}}(?![\w.]))
    |(?<![\w.])(?!\d{{6}})(?P<number>{_NUMBER})(?:px|%|deg)?(?![\w.])
    |(?<!\w)(?P<name>(?![a-z]*(?P<letter>[a-z])(?P=letter){{2}})[a-z]{{2,14}})(?!\w)""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_PATH = re.compile(r"(?<![a-z])m\s*-?\.?\d(?:[mlhvcsqtaz\s,.-]|\d{1,17}(?!\d))*", re.I | re.ASCII)
_TAG = re.compile(r"[a-z](?:[\w-]{0,3}|[a-z]{2,9}[_-]?\d{1,3})", re.I | re.ASCII)
_CHARACTER = re.compile(r"\\u\{\w+\}|\\u\w{4}|\\x\w{2}|\\.|.")
_PUNCTUATION = re.compile(r"""\\[nt]|[\s()\[\]{}"']|(?<![,;:|=])[,;:|=](?![,;:|=])""")


class Entry(NamedTuple):
    kind: Kind
    start: int
    text: str
    role: Hashable
    """The same for entries that stand in the same kind of place, such as calls of one function."""
    column: int | None
    """Its position in a record."""
    literal: int
    """Where the outermost array or string round it starts."""
    wrapping: str = "{}"
    """How another entry's text can stand in its place."""

    @property
    def end(self) -> int:
        return self.start + len(self.text.encode())


def entries_in(tree: Node) -> Iterator[Entry]:
    for node, ancestry in _leaves(tree):
        place = _place(ancestry)
        text, start = text_of(node), node.start_byte
        parent, index = ancestry[-1]
        if parent.type == "pair" and index == 0 and len(text) < _LONG_NUMBER:
            continue
        if node.type in ("string", "template_string"):
            for offset, fragment in _fragments(node):
                yield from _in_text(fragment, offset, place)
        elif node.type == "number" and len(text) >= _LONG_NUMBER:
            digits = re.sub(r"^0[xob]|n$", "", text, flags=re.IGNORECASE)
            yield from _characters(digits, start + text.index(digits), place)
        elif node.type in ("number", "unary_expression"):
            yield Entry("number", start, text, *place, wrapping=" {}")
        elif len(text) >= _LONG_NAME:
            yield from _characters(text, start, place)
        elif parent.type == "array" or (index == 0 and text_of(parent) == f"{text}()"):
            yield Entry("name", start, text, *place)


class _Step(NamedTuple):
    node: Node
    child: int
    """Which of its children the way down goes through."""


class _Place(NamedTuple):
    role: Hashable
    column: int | None
    literal: int


def _leaves(tree: Node) -> Iterator[tuple[Node, tuple[_Step, ...]]]:
    """Literals and names, each with its nearest ancestors."""
    waiting: list[tuple[Node, tuple[_Step, ...]]] = [(tree, ())]
    while waiting:
        node, ancestry = waiting.pop()
        children = [child for child in node.named_children if child.type != "comment"]
        is_negative = node.type == "unary_expression" and re.fullmatch(_NUMBER, text_of(node))
        is_name = node.type.endswith("identifier") or node.type == "regex_pattern"
        if is_negative or is_name or node.type in ("number", "string", "template_string"):
            yield node, ancestry
        if not is_negative:
            for index in reversed(range(len(children))):
                waiting.append((children[index], (*ancestry[-_DEPTH:], _Step(node, index))))


def _place(ancestry: tuple[_Step, ...]) -> _Place:
    role: list[Hashable] = []
    column, literal, in_list = None, -1, False
    for node, index in reversed(ancestry):
        if node.type.endswith(("statement", "declaration")):
            break
        role.append(node.type)
        if node.type in _LISTS:
            if node.named_child_count <= _ROW and not in_list:
                column = index
                role.append(node.named_child_count)
            in_list = True
            literal = node.start_byte if node.type == "array" else literal
        elif node.type == "binary_expression" and not in_list:
            role.append(index)
        elif node.type == "call_expression" and index:
            callee = node.named_children[0]
            role.append(text_of(callee) if callee.end_byte - callee.start_byte < 40 else "")
    return _Place(tuple(role), column, literal)


def _fragments(string: Node) -> Iterator[tuple[int, str]]:
    """The text between the quotes, apart from a template's substitutions."""
    text, origin = string.text or b"", string.start_byte
    at = origin + 1
    for child in string.named_children:
        if child.type == "template_substitution":
            yield at, text[at - origin : child.start_byte - origin].decode()
            at = child.end_byte
    yield at, text[at - origin : -1].decode()


def _in_text(text: str, start: int, place: _Place) -> Iterator[Entry]:
    """The numbers, colours and words of a text that is made of them, or else its characters."""
    place = place._replace(literal=start if place.literal < 0 else place.literal)
    if _TAG.fullmatch(text) and not _TOKEN.fullmatch(text):
        yield Entry("name", start, text, (place.role, "text", False), place.column, place.literal)
        return
    paths = [path for path in _PATH.finditer(text) if len(path[0]) > 8]
    rest = _PATH.sub(lambda path: " " * len(path[0]) if len(path[0]) > 8 else path[0], text)
    tokens = list(_TOKEN.finditer(rest))
    understood = sum(len(match[0]) for match in [*paths, *tokens])
    if len(_PUNCTUATION.sub("", _TOKEN.sub("", rest))) * 2 > understood or not understood:
        yield from _characters(text, start, place)
        return
    offsets = _offsets(text, start)
    for path in paths:
        for number in re.finditer(_NUMBER, path[0]):
            # An arc's flags can be nothing else.
            if number[0] not in ("0", "1"):
                at = offsets[path.start() + number.start()]
                yield Entry("number", at, number[0], PATH, None, place.literal, " {} ")
    for token in tokens:
        kind: Kind = "colour" if token["colour"] else "number" if token["number"] else "name"
        column = place.column if len(tokens) == 1 else None
        role = (place.role, "text", token[0].startswith("#") or "(" in token[0])
        yield Entry(kind, offsets[token.start(kind)], token[kind], role, column, place.literal)


def _characters(text: str, start: int, place: _Place) -> Iterator[Entry]:
    offsets = _offsets(text, start)
    for match in _CHARACTER.finditer(text):
        if match[0] != r"\n":
            yield Entry(
                "character", offsets[match.start()], match[0], place.role, None, place.literal
            )


def _offsets(text: str, start: int) -> list[int]:
    return list(accumulate((len(character.encode()) for character in text), initial=start))
