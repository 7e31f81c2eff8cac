"""Which row of a table each mark was painted for. Call stacks cannot tell one row from the next."""

import json
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tree_sitter import Node

from impasto.editability.edit import Change, changed
from impasto.editability.elements import Mask
from impasto.media.code.edits.changes import insert_after, insert_before
from impasto.media.code.edits.program import (
    Stack,
    TracedProgram,
    call_offsets,
    children,
    field,
    method_of,
)
from impasto.media.code.engine import Render
from impasto.media.code.syntax import text_of, walk

MOST_ROWS = 800
MOST_PASSES = 4
_REPORTS_CANVAS = (7, 13)
_ROWS = ("array", "object", "new_expression", "call_expression", "arrow_function", "identifier")
_LOOPS = ("for_statement", "for_in_statement", "while_statement", "do_statement")

_Loop = tuple[tuple[int, ...], Node]
"""The calls that lead to a loop, and the loop."""


class TextLine(NamedTuple):
    """A row of a table that is written as one string, with a line for each thing."""

    string: Node
    start: int
    text: str

    def becoming(self, text: str) -> Change:
        return Change(self.start, self.start + len(self.text.encode()), text)


Table = Sequence[Node | TextLine]


@dataclass(frozen=True, eq=False)
class TableRow:
    entry: Node | TextLine
    marks: Mask
    scale: tuple[float, float]
    """Pixels for each of the program's units."""
    table: list["TableRow"]
    """The rows of its table that marks were traced to. It is empty if none was traced to this."""

    @property
    def node(self) -> Node:
        return self.entry.string if isinstance(self.entry, TextLine) else self.entry


def _find_tables(tree: Node) -> list[Table]:
    """Lists of records, written out, pushed or held in a string. The outermost come first."""
    tables: list[Table] = []
    pushed: dict[str, list[Node]] = defaultdict(list)
    waiting, room = [tree], MOST_ROWS
    for node in waiting:
        members = children(node)
        if node.type in ("array", "object"):
            if len(members) > room:
                continue
            values = [field(member, "value") or member for member in members]
            if len(values) > 1 and all(value.type in _ROWS for value in values):
                tables.append(values)
                room -= len(values)
        elif node.type == "template_string" and 2 < len(lines := _lines_of(node)) <= room:
            tables.append(lines)
            room -= len(lines)
        elif node.type == "call_expression" and members[-1].type == "arguments":
            given = [each for each in children(members[-1]) if each.type in _ROWS[1:3]]
            if given or method_of(node) == "push":
                pushed[text_of(members[0])] += given or children(members[-1])
        if len(members) <= MOST_ROWS:
            waiting += [member for member in members if member.child_count]
    lists = ([row for row in rows if row.type in _ROWS] for rows in pushed.values())
    return [*tables, *(rows for rows in lists if 1 < len(rows) <= room)]


class RowReporter:
    """A copy of a program that reports, in its trace, each row as it is read."""

    def __init__(self, source: str, tree: Node) -> None:
        self._original, self._tree = source, tree
        self.tables = _find_tables(tree)
        prelude = files(__package__).joinpath("rows.js").read_text("utf-8")
        changes = [Change(0, 0, prelude)]
        # Of two wrappers that start at one place, the outer is opened first.
        for node, opening in sorted(self._wrappers(), key=lambda pair: -pair[0].end_byte):
            changes += [insert_before(node, f" {opening}"), insert_after(node, ")")]
        self.source = changed(source, changes)
        changes.sort(key=lambda change: change.start)
        self._added = list(accumulate(len(change.text.encode()) for change in changes))
        self._ends = [each.start + added for each, added in zip(changes, self._added, strict=True)]

    def read(self, reported: Render) -> tuple[TracedProgram, list[TableRow]]:
        """The original program as if it had been traced itself, and its rows."""
        trace, labels = reported.trace, reported.labels
        assert trace is not None
        assert labels is not None
        is_report = np.array([size == _REPORTS_CANVAS for size in trace.canvas_sizes])
        is_report = is_report[trace.canvases]
        counts = np.cumsum(~is_report)
        columns = {name: held for name, held in vars(trace).items() if isinstance(held, np.ndarray)}
        own = replace(trace, **{name: column[~is_report] for name, column in columns.items()})
        used = set(own.stack_ids.tolist())
        stacks = [
            self._in_original(stack) if number in used else ()
            for number, stack in enumerate(call_offsets(self.source, reported))
        ]
        labels = np.where(labels < 0, -1, counts[labels] - 1)
        traced = replace(reported, trace=own, labels=labels)
        program = TracedProgram(self._original, self._tree, traced, stacks)
        return program, _rows(program, self.tables, counts[is_report], trace.boxes[is_report])

    def _wrappers(self) -> Iterator[tuple[Node, str]]:
        """Each expression that is passed through a function of rows.js, and how that call opens."""
        index = 0
        for number, table in enumerate(self.tables):
            if lines := [row for row in table if isinstance(row, TextLine)]:
                texts = json.dumps([line.text for line in lines])
                yield lines[0].string, f"impastoLines({number},{index},{texts},"
            for at, row in enumerate(table, index):
                if isinstance(row, Node):
                    yield row, f"impastoRow({number},{at},"
            index += len(table)
        for node in walk(self._tree) if self.tables else ():
            method = method_of(node) if node.type == "call_expression" else ""
            if method in ("split", "filter"):
                yield node, "impastoList("
            elif method == "map" and (receiver := field(field(node, "function"), "object")):
                yield node, "impastoMapped("
                yield receiver, "impastoFrom("

    def _in_original(self, stack: Stack) -> Stack:
        """Calls from the prelude are dropped."""
        passed = ((offset, bisect_right(self._ends, offset)) for offset in stack)
        return tuple(offset - self._added[count - 1] for offset, count in passed if count)


def _rows(
    program: TracedProgram,
    tables: Sequence[Table],
    starts: NDArray[np.intp],
    reports: NDArray[np.float32],
) -> list[TableRow]:
    """`starts` gives how many marks were painted before each report."""
    indices, scales = reports[:, 0].round().astype(int), reports[:, 2:] - reports[:, :2]
    loops, count = _LoopIndex(program), len(program.trace)
    rows: list[TableRow] = []
    first, unpainted = 0, np.zeros(count, bool)
    for table in tables:
        reads = np.flatnonzero((first <= indices) & (indices < first + len(table)))
        ends = np.append(starts[reads][1:], count)
        fruitful = starts[reads] < ends[: len(reads)]
        reads, ends = reads[fruitful], ends[: len(reads)][fruitful]
        found: dict[int, TableRow] = {}
        siblings: list[TableRow] = []
        if len(reads) <= MOST_PASSES * len(table):
            for read, end in zip(reads, loops.trimmed(starts[reads], ends), strict=True):
                if end > starts[read]:
                    index, (across, down) = indices[read] - first, scales[read].tolist()
                    blank = TableRow(table[index], np.zeros(count, bool), (across, down), siblings)
                    found.setdefault(index, blank).marks[starts[read] : end] = True
        siblings += found.values()
        rows += siblings
        rows += [
            TableRow(entry, unpainted, program.page_scale, [])
            for index, entry in enumerate(table)
            if index not in found
        ]
        first += len(table)
    return rows


def _lines_of(string: Node) -> list[TextLine]:
    """The lines of a template string, if it is plain text."""
    is_tagged = string.parent is not None and string.parent.type == "call_expression"
    if is_tagged or [child.type for child in string.named_children] != ["string_fragment"]:
        return []
    lines = re.finditer(rb"\S([^\n]*\S)?", (string.text or b"")[1:-1])
    return [
        TextLine(string, string.start_byte + 1 + line.start(), line[0].decode()) for line in lines
    ]


class _LoopIndex:
    def __init__(self, program: TracedProgram) -> None:
        self._program = program
        self._stack_ids = program.trace.stack_ids
        self._around = cache(self._loops_around)

    def trimmed(self, starts: NDArray[np.intp], ends: NDArray[np.intp]) -> Iterator[int]:
        """A row's marks end where the next row's begin, or with the loop that reads them both."""
        loop = None
        for start, end in zip(starts, ends, strict=True):
            stacks = np.unique(self._stack_ids[start : end + 1]).tolist()
            around = self._around(self._stack_ids[start])
            common = [each for each in around if all(each in self._around(s) for s in stacks)]
            if common and end < len(self._stack_ids):
                loop = common[-1]
                yield end
            else:
                inside = [stack for stack in stacks if loop in self._around(stack)]
                still_inside = np.isin(self._stack_ids[start:end], inside)
                yield start + int(np.append(still_inside, False).argmin())
                loop = None

    def _loops_around(self, stack_id: int) -> list[_Loop]:
        stack = self._program.stacks[stack_id]
        return [
            (stack[:depth], node)
            for depth, offset in enumerate(stack)
            for node in self._program.enclosing(offset)
            if node.type in _LOOPS or method_of(node) in ("forEach", "map", "reduce")
        ]
