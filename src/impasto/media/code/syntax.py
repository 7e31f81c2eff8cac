"""Walking a program's syntax tree. Offsets count bytes of UTF-8."""

from collections.abc import Iterator

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser


def parse(source: str) -> Node:
    return Parser(Language(tree_sitter_javascript.language())).parse(source.encode()).root_node


def walk(root: Node) -> Iterator[Node]:
    """Every named node, in the order of the text."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed(node.named_children)


def text_of(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""


def line_of(node: Node) -> int:
    row, _ = node.start_point
    return row + 1
