"""The numbers that a piece of source states, in the groups in which it states them."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from tree_sitter import Node

from impasto.editability.edit import Change
from impasto.media.code.edits.changes import replace_node
from impasto.media.code.edits.program import children, field
from impasto.media.code.syntax import text_of, walk

_LISTS = ("arguments", "array", "object", "template_string", "statement_block", "formal_parameters")
_JOINED = (
    "expression_statement",
    "sequence_expression",
    "lexical_declaration",
    "variable_declaration",
)
_WRAPPERS = ("parenthesized_expression", "template_substitution")


class NumberLiteral(NamedTuple):
    node: Node
    value: float

    def becoming(self, value: float) -> Change:
        text = f"{value:.0f}" if abs(value - self.value) >= 5 else f"{round(value, 3):g}"
        follows_sign = self.node.parent and self.node.parent.type == "binary_expression"
        return replace_node(self.node, f"({text})" if value < 0 and follows_sign else text)


def number_lists(root: Node) -> Iterator[tuple[Node, list[NumberLiteral | None]]]:
    """Each list of arguments, entries or assignments, with the leading number of each member."""
    for node in walk(root):
        if node.type in _LISTS:
            yield node, [leading_number(member) for member in _members(node)]


def leading_number(node: Node | None) -> NumberLiteral | None:
    """The 40 of `40`, `x: 40`, `x += 40`, `left + 40` and `40 + random() * 9`."""
    if node is None:
        return None
    if node.type in ("number", "unary_expression"):
        text = text_of(node)
        with suppress(ValueError):
            value = float(int(text, 16) if text[:2].lower() == "0x" else text)
            return NumberLiteral(node, value) if abs(value) < 2**53 else None
        return None
    if node.type == "binary_expression":
        return leading_number(field(node, "left")) or leading_number(field(node, "right"))
    if node.type in _WRAPPERS:
        return leading_number(children(node)[0])
    is_setting = node.type in ("pair", "variable_declarator") or "assignment" in node.type
    return leading_number(field(node, "value") or field(node, "right")) if is_setting else None


def _members(node: Node) -> Iterator[Node]:
    for child in children(node):
        if child.type in _JOINED:
            yield from _members(child)
        elif child.type != "string_fragment":
            yield child
