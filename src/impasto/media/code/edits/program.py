"""A program's syntax tree, joined to the trace of what it painted.

A *step* is a statement or an operand of a comma, so that minifying changes no program's steps.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray
from tree_sitter import Node

from impasto.editability.elements import Mask, stride_of
from impasto.media.code.engine import Position, Render
from impasto.media.code.syntax import text_of

BLOCKS = ("program", "statement_block", "switch_case", "switch_default")
FUNCTIONS = (
    "arrow_function",
    "function_declaration",
    "function_expression",
    "generator_function",
    "generator_function_declaration",
    "method_definition",
)
_JOINTS = (
    "expression_statement",
    "sequence_expression",
    "parenthesized_expression",
    "return_statement",
)
_SAMPLES = 128

Stack = tuple[int, ...]
"""The byte offsets of the calls that led to a mark, outermost first."""


class TracedProgram:
    def __init__(self, source: str, tree: Node, traced: Render, stacks: Sequence[Stack]) -> None:
        assert traced.pixels is not None
        assert traced.trace is not None
        assert traced.labels is not None
        self.source = source
        self.tree = tree
        self.pixels = traced.pixels
        self.trace = traced.trace
        stride = stride_of(self.pixels)
        self.labels = traced.labels[::stride, ::stride].copy()
        """The mark that shows in each cell of the grid, or -1."""
        self.stacks = stacks
        callers: dict[Stack, int] = {}
        frames = sorted(
            (at, number, callers.setdefault(stack[:depth], len(callers)))
            for number, stack in enumerate(stacks)
            for depth, at in enumerate(stack)
        )
        self._offsets = [at for at, _, _ in frames]
        _, self._stack_ids, self._callers = np.array(frames, int).reshape(-1, 3).T
        self.enclosing = cache(self._enclosing)
        self.painted_by = cache(self._painted_by)
        self._steps = cache(_steps)
        self._painting_steps = cache(lambda block: list(filter(self.paints, self._steps(block))))

    def stack_of(self, mark: int) -> tuple[int, ...]:
        return self.stacks[int(self.trace.stack_ids[mark])]

    def footprint(self, marks: Mask) -> Mask:
        """The cells in which some marks show."""
        return np.append(marks, False)[self.labels]

    def stacks_in(self, cells: Mask) -> Mask:
        """For each stack, whether one of its marks shows in some cells."""
        marks = self.labels[cells]
        return np.bincount(self.trace.stack_ids[marks[marks >= 0]], minlength=len(self.stacks)) > 0

    def count_callers(self, node: Node, stacks: Mask) -> int:
        """By how many routes some stacks reach a node."""
        frames = slice(*(bisect_left(self._offsets, at) for at in node.byte_range))
        # The first call inside the node has the fewest calls before it, and so the lowest number.
        ids, callers = self._stack_ids[frames], self._callers[frames]
        first = np.full(len(self.stacks), len(self._callers))
        np.minimum.at(first, ids, callers)
        return len(np.unique(first[ids[stacks[ids]]]))

    @cached_property
    def page_scale(self) -> tuple[float, float]:
        """Pixels for each unit of the program's usual coordinates."""
        # One mark for each call stack, so that a loop of many small marks does not decide.
        return self.scale_of(np.unique(self.trace.stack_ids, return_index=True)[1])

    def scale_of(self, marks: NDArray[np.integer]) -> tuple[float, float]:
        across, down = np.median(self.trace.scales[marks], axis=0).tolist()
        return (across, down) if 0 < across * down < np.inf else (1, 1)

    def paints(self, node: Node) -> bool:
        return bisect_left(self._offsets, node.start_byte) < bisect_left(
            self._offsets, node.end_byte
        )

    def is_step(self, node: Node) -> bool:
        joined = node.parent is not None and node.parent.type == "sequence_expression"
        is_member = is_in_block(_holder(node)) or joined
        return is_member and node.type not in _JOINTS and not _only_defines(node)

    def siblings(self, step: Node) -> list[Node]:
        """The steps of its block, itself among them."""
        return self._steps(_block(step))

    def painting_siblings(self, step: Node) -> list[Node]:
        return self._painting_steps(_block(step))

    def _painted_by(self, node: Node) -> Mask:
        first, last = (bisect_left(self._offsets, at) for at in node.byte_range)
        stacks = np.zeros(len(self.stacks), bool)
        stacks[self._stack_ids[first:last]] = True
        return stacks[self.trace.stack_ids]

    def _enclosing(self, offset: int) -> list[Node]:
        """The nodes around a call, from the body of its function inwards."""
        nodes: list[Node] = []
        node = self.tree.descendant_for_byte_range(offset, offset + 1)
        while node and node.parent and node.type not in FUNCTIONS:
            nodes.insert(0, node)
            node = node.parent
        return nodes


def call_offsets(source: str, traced: Render) -> list[Stack]:
    """Each stack of the trace."""
    assert traced.trace is not None
    # V8 ends lines at these characters, and counts columns in UTF-16.
    lines = re.split("(?<=[\n\u2028\u2029])", source)
    starts = [0, *accumulate(len(line.encode()) for line in lines)]

    @cache
    def offset(position: Position) -> int:
        line, before = lines[position.line - 1], position.column - 1
        if not line.isascii():
            units = line.encode("utf-16-le")[: 2 * before]
            before = len(units.decode("utf-16-le", errors="ignore").encode())
        return starts[position.line - 1] + before

    return [tuple(map(offset, stack[::-1])) for stack in traced.trace.stacks]


def sample_of(mask: Mask) -> tuple[NDArray[np.intp], ...]:
    """The rows and columns of some of a mask's cells."""
    cells = np.argwhere(mask)
    return tuple(np.random.default_rng(0).choice(cells, min(_SAMPLES, len(cells)), replace=False).T)


def children(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


def field(node: Node | None, name: str) -> Node | None:
    return node.child_by_field_name(name) if node else None


def method_of(node: Node) -> str:
    """`fill`, for `ctx.fill()`."""
    return text_of(field(field(node, "function"), "property"))


def is_in_block(node: Node) -> bool:
    return node.parent is not None and node.parent.type in BLOCKS


def is_body(node: Node) -> bool:
    return node.parent is not None and node.parent.type in FUNCTIONS


def _holder(step: Node) -> Node:
    while step.parent and step.parent.type in _JOINTS:
        step = step.parent
    return step


def _block(step: Node) -> Node:
    holder = _holder(step)
    return holder.parent if holder.parent and is_in_block(holder) else holder


def _steps(holder: Node) -> list[Node]:
    def flattened(node: Node) -> Iterator[Node]:
        if node.type in _JOINTS:
            for child in children(node):
                yield from flattened(child)
        elif not _only_defines(node):
            yield node

    members = children(holder) if holder.type in BLOCKS else [holder]
    return [step for member in members for step in flattened(member)]


def _only_defines(node: Node) -> bool:
    value = field(node, "right") if node.type == "assignment_expression" else None
    return node.type.endswith("declaration") or (value is not None and value.type in FUNCTIONS)
