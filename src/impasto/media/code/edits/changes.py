"""Changes to a program's text, stated in terms of its syntax tree."""

from collections.abc import Sequence

from tree_sitter import Node

from impasto.editability.edit import Change
from impasto.media.code.edits.program import is_body, is_in_block
from impasto.media.code.syntax import text_of


def replace_node(node: Node, text: str) -> Change:
    return Change(node.start_byte, node.end_byte, text)


def insert_before(node: Node, text: str) -> Change:
    return Change(node.start_byte, node.start_byte, text)


def insert_after(node: Node, text: str) -> Change:
    return Change(node.end_byte, node.end_byte, text)


def bracketed(steps: Sequence[Node], opening: Sequence[str], closing: str) -> list[Change]:
    """Put expressions before the first of some steps, and one after the last."""
    first, last = steps[0], steps[-1]
    if is_body(first) and first.type == "statement_block":
        inside = first.start_byte + 1, first.end_byte - 1
        return [
            Change(inside[0], inside[0], f" {'; '.join(opening)};"),
            Change(inside[1], inside[1], f";{closing}; "),
        ]
    if is_body(first):
        return [
            insert_before(first, f"({', '.join(opening)}, "),
            insert_after(last, f", {closing})"),
        ]
    joint = "; " if statement_of(first) else ", "
    ending = (
        f"; {closing};" if is_in_block(last) else f"{';' if statement_of(last) else ','} {closing}"
    )
    return [insert_before(first, joint.join([*opening, ""])), insert_after(last, ending)]


def statement_of(step: Node) -> Node | None:
    """The statement of a block that is this step and nothing more."""
    if step.parent and step.parent.type == "expression_statement":
        step = step.parent
    return step if is_in_block(step) else None


def quoted(node: Node) -> str:
    return shortened(text_of(node))


def shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= 40 else f"{text[:39]}…"
