"""Which row of a table each mark was painted for. Call stacks cannot tell one row from the next."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
from tree_sitter import Node

from impasto.editability.edit import changed
from impasto.editability.elements import Mask
from impasto.media.code.edits.changes import (
    insert_after,
    insert_before,
)
from impasto.media.code.edits.program import TracedProgram, children, field, method_of
from impasto.media.code.engine import Render
from impasto.media.code.syntax import text_of

MOST_ROWS = 800
MOST_PASSES = 4
_REPORTS_CANVAS = (7, 13)
_ROWS = ("array", "object", "new_expression", "call_expression", "arrow_function", "identifier")
_LOOPS = ("for_statement", "for_in_statement", "while_statement", "do_statement")

Table = Sequence[Node]
_Loop = tuple[tuple[int, ...], Node]
"""The calls that lead to a loop, and the loop."""


@dataclass(frozen=True, eq=False)
class TableRow:
    node: Node
    marks: Mask
    scale: tuple[float, float]
    """Pixels for each of the program's units."""
    table: list["TableRow"]


def find_tables(tree: Node) -> list[Table]:
    """Lists of records, written out or pushed one by one. The outermost come first."""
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
        elif node.type == "call_expression" and members[-1].type == "arguments":
            given = [each for each in children(members[-1]) if each.type in _ROWS[1:3]]
            if given or method_of(node) == "push":
                pushed[text_of(members[0])] += given or children(members[-1])
        if len(members) <= MOST_ROWS:
            waiting += [member for member in members if member.child_count]
    lists = ([row for row in rows if row.type in _ROWS] for rows in pushed.values())
    return [*tables, *(rows for rows in lists if 1 < len(rows) <= room)]


def reporting(source: str, tables: Sequence[Table]) -> str:
    """A copy of the program that reports each row as it is read."""
    rows = [(number, row) for number, table in enumerate(tables) for row in table]
    changes = []
    for index, (number, row) in enumerate(rows):
        changes += [insert_before(row, f"impastoRow({number},{index},"), insert_after(row, ")")]
    return files(__package__).joinpath("rows.js").read_text("utf-8") + changed(source, changes)


def read_rows(program: TracedProgram, tables: Sequence[Table], reported: Render) -> list[TableRow]:
    """No rows, if the reporting changed what the program paints."""
    trace = reported.trace
    if trace is None or _REPORTS_CANVAS not in trace.canvas_sizes:
        return []
    is_report = trace.canvases == trace.canvas_sizes.index(_REPORTS_CANVAS)
    if (~is_report).sum() != len(program.marks):
        return []
    starts, boxes = np.cumsum(~is_report)[is_report], trace.boxes[is_report]
    indices, scales = boxes[:, 0].round().astype(int), boxes[:, 2:] - boxes[:, :2]
    loops = _LoopIndex(program)
    rows: list[TableRow] = []
    first = 0
    for table in tables:
        reads = np.flatnonzero((first <= indices) & (indices < first + len(table)))
        ends = np.append(starts[reads][1:], len(program.marks))
        fruitful = starts[reads] < ends[: len(reads)]
        reads, ends = reads[fruitful], ends[: len(reads)][fruitful]
        found: dict[int, TableRow] = {}
        siblings: list[TableRow] = []
        if len(reads) <= MOST_PASSES * len(table):
            for read, end in zip(reads, loops.trimmed(starts[reads], ends), strict=True):
                if end > starts[read]:
                    index, (across, down) = indices[read] - first, scales[read].tolist()
                    blank = np.zeros(len(program.marks), bool)
                    row = found.setdefault(
                        index, TableRow(table[index], blank, (across, down), siblings)
                    )
                    row.marks[starts[read] : end] = True
        siblings += found.values()
        rows += siblings
        first += len(table)
    return rows


class _LoopIndex:
    def __init__(self, program: TracedProgram) -> None:
        self._program = program
        self._stack_ids = program.trace.stack_ids
        self._around = cache(self._loops_around)

    def trimmed(self, starts: Sequence[int], ends: Sequence[int]) -> Iterator[int]:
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
