"""An edit to a source text, and its diff."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

EditKind = Literal["recolour", "move", "remove"]
KINDS: tuple[EditKind, ...] = ("recolour", "move", "remove")

_MOST_LINES = 60
_CONTEXT = 60
"""Bytes of a long line that a diff shows on each side of a change."""


class Change(NamedTuple):
    """Offsets count bytes of UTF-8."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Edit:
    kind: EditKind
    description: str
    changes: Sequence[Change]


def changed(source: str, changes: Iterable[Change]) -> str:
    data, pieces, at = source.encode(), [], 0
    for start, end, text in sorted(changes, key=lambda change: change[:2]):
        pieces += [data[at:start], text.encode()]
        at = max(at, end)
    return b"".join([*pieces, data[at:]]).decode()


def diff_of(source: str, changes: Sequence[Change], file: str) -> str:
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
    lines, drift = [f"--- {file}", f"+++ {file}"], 0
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
