"""An edit to a program's text, and its diff."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

from tree_sitter import Node

from impasto.media.code.syntax import text_of
from impasto.scoring.editability.program import is_body, is_in_block

Kind = Literal["recolour", "move", "remove"]
KINDS: tuple[Kind, ...] = ("recolour", "move", "remove")

_MOST_LINES = 60
_CONTEXT = 60
"""Bytes of a long line that a diff shows on each side of a change."""


class Change(NamedTuple):
    """Offsets count bytes of UTF-8."""

    start: int
    end: int
    text: str

    @classmethod
    def of(cls, node: Node, text: str) -> "Change":
        return cls(node.start_byte, node.end_byte, text)

    @classmethod
    def before(cls, node: Node, text: str) -> "Change":
        return cls(node.start_byte, node.start_byte, text)

    @classmethod
    def after(cls, node: Node, text: str) -> "Change":
        return cls(node.end_byte, node.end_byte, text)


@dataclass(frozen=True)
class Edit:
    kind: Kind
    description: str
    changes: Sequence[Change]


def changed(source: str, changes: Iterable[Change]) -> str:
    data, pieces, at = source.encode(), [], 0
    for start, end, text in sorted(changes, key=lambda change: change[:2]):
        pieces += [data[at:start], text.encode()]
        at = max(at, end)
    return b"".join([*pieces, data[at:]]).decode()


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
            Change.before(first, f"({', '.join(opening)}, "),
            Change.after(last, f", {closing})"),
        ]
    joint = "; " if statement_of(first) else ", "
    ending = (
        f"; {closing};" if is_in_block(last) else f"{';' if statement_of(last) else ','} {closing}"
    )
    return [Change.before(first, joint.join([*opening, ""])), Change.after(last, ending)]


def statement_of(step: Node) -> Node | None:
    """The statement of a block that is this step and nothing more."""
    if step.parent and step.parent.type == "expression_statement":
        step = step.parent
    return step if is_in_block(step) else None


def quoted(node: Node) -> str:
    text = " ".join(text_of(node).split())
    return text if len(text) <= 40 else f"{text[:39]}…"


def diff_of(source: str, changes: Sequence[Change]) -> str:
    """A unified diff without context lines. Long lines, and long diffs, are cut short."""
    data = source.encode()
    spans: list[tuple[int, int]] = []
    ordered = sorted(changes)
    for start, end, _ in ordered:
        first, last = data.rfind(b"\n", 0, start) + 1, data.find(b"\n", end) % (len(data) + 1)
        if last - first > 4 * _CONTEXT:
            first, last = max(first, start - _CONTEXT), min(last, end + _CONTEXT)
        joins = spans and first <= spans[-1][1]
        spans.append((spans[-1][0], max(last, spans[-1][1])) if joins else (first, last))
    lines, drift = ["--- painting.js", "+++ painting.js"], 0
    for first, group in groupby(zip(spans, ordered, strict=True), lambda pair: pair[0][0]):
        members = list(group)
        last = members[-1][0][1]
        old = new = data[first:last]
        for _, (start, end, text) in reversed(members):
            new = new[: start - first] + text.encode() + new[end - first :]
        head = "" if first == 0 or data[first - 1 : first] == b"\n" else "…"
        tail = "" if data[last : last + 1] in (b"", b"\n") else "…"
        before, after = (f"{head}{t.decode(errors='ignore')}{tail}".split("\n") for t in (old, new))
        line = data.count(b"\n", 0, first) + 1
        lines.append(f"@@ -{line},{len(before)} +{line + drift},{len(after)} @@")
        lines += [*(f"-{text}" for text in before), *(f"+{text}" for text in after)]
        drift += len(after) - len(before)
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [f"… and {len(lines) - _MOST_LINES} more lines"]
    return "".join(f"{line[:500]}{'…' * (len(line) > 500)}\n" for line in lines)
