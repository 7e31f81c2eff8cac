"""The part of a program that paints an element: a few steps, a function's body or a table's row."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray
from tree_sitter import Node

from impasto.editability.elements import Mask, PictureElement, stride_of
from impasto.editability.medium import MOST_PLACES
from impasto.media.code.edits.literals import leading_number
from impasto.media.code.edits.program import (
    TracedProgram,
    children,
    field,
    is_body,
    method_of,
    sample_of,
)
from impasto.media.code.edits.rows import TableRow
from impasto.media.code.syntax import text_of

_NEIGHBOURS = 12
_SHORTLIST = 6
_GOOD_FIT = 0.5
_SELF_CONTAINED = ("save", "restore", "beginPath", "closePath")
PATH_METHODS = (
    *("moveTo", "lineTo", "quadraticCurveTo", "bezierCurveTo"),
    *("arc", "arcTo", "ellipse", "rect", "roundRect"),
)


@dataclass(frozen=True, eq=False)
class ProgramPart:
    nodes: tuple[Node, ...]
    marks: Mask
    depth: int
    """How many calls deep it runs. A row counts as outside them all."""
    row: TableRow | None = None
    places: int = 1
    """How many steps or rows around here paint the element."""
    is_guess: bool = False
    """Whether it is a row that no mark was traced to, and that states a place on the element."""

    @property
    def wholeness(self) -> float:
        return 1 if self.places <= MOST_PLACES else len(self.nodes) / self.places


def find_parts(
    program: TracedProgram, rows: Sequence[TableRow], element: PictureElement
) -> list[ProgramPart]:
    """The likeliest first. Of two that fit alike, the larger and then the outer one wins."""
    owners = program.labels[sample_of(element.core)]
    owners = owners[owners >= 0]
    on_core, showing = program.stacks_in(element.core), program.stacks_in(program.labels >= 0)

    def fit(part: ProgramPart) -> float:
        return element.fit(program.footprint(part.marks)) * (1 if part.wholeness == 1 else 0.6)

    def is_on_core(marks: Mask) -> bool:
        if (footprint := program.footprint(marks)).any():
            return bool(element.core[footprint].mean() > 0.5)
        # An underpainting may be wholly hidden, and must still go with what covers it.
        boxes = np.nan_to_num(program.trace.boxes[marks], posinf=0, neginf=0)
        centres = (boxes[:, 1::-1] + boxes[:, :1:-1]) / 2 / stride_of(program.pixels)
        down, across = np.clip(centres, 0, np.array(element.core.shape) - 1).astype(int).T
        sides = (boxes[:, 2:] - boxes[:, :2]) / stride_of(program.pixels)
        is_small = sides.prod(axis=1) < element.near.sum()
        return bool((element.core[down, across] & is_small).mean() > 0.5)

    def is_own(part: ProgramPart) -> bool:
        """A helper that is also called for other things is not this element's source."""
        callers = (program.count_callers(part.nodes[0], each) for each in (on_core, showing))
        return next(callers) >= 0.75 * next(callers)

    def ranked(parts: Sequence[ProgramPart]) -> list[ProgramPart]:
        fits = {part: fit(part) for part in parts}
        good = 0.9 * max(fits.values(), default=0)

        def standing(part: ProgramPart) -> tuple[float, int, int, int]:
            size = int(part.marks.sum())
            return min(fits[part], good), size, -part.depth, -part.nodes[0].start_byte

        return sorted(filter(fits.__getitem__, parts), key=standing, reverse=True)

    found = [
        ProgramPart((row.node,), row.marks, -1, row) for row in rows if row.marks[owners].any()
    ]
    found += filter(is_own, _steps_that_paint(program, owners))
    parts = []
    for part in ranked(found)[:_SHORTLIST]:
        neighbours = _neighbours(program, part)
        beside = [(node, marks is part.marks or is_on_core(marks)) for node, marks in neighbours]
        places = sum(on for _, on in beside)
        parts.append(replace(part, places=places))
        if part.row is None and not is_body(part.nodes[0]):
            runs = [_run_around(part.nodes[0], beside), _saved_together(program, part.nodes[0])]
            for run in (run for run in runs if len(run) > 1 and places <= MOST_PLACES):
                painted = np.any([program.painted_by(node) for node in run], axis=0)
                parts.append(ProgramPart(run, painted, part.depth, places=places))
    parts = ranked(parts)
    good = [part for part in parts if fit(part) >= _GOOD_FIT]
    guesses = _rows_placed_on(program, rows, element)
    return [*good, *guesses[:1], *parts[len(good) :], *guesses[1:2]]


def lead_in(program: TracedProgram, part: ProgramPart) -> list[Node]:
    """The steps that paint nothing between the part and whatever was painted before it."""
    if part.row or is_body(part.nodes[0]):
        return []
    steps = program.siblings(part.nodes[0])
    first = steps.index(part.nodes[0])
    while first > 0 and not program.paints(steps[first - 1]):
        first -= 1
    return [step for step in steps[first : steps.index(part.nodes[-1])] if not program.paints(step)]


def own_lead_in(program: TracedProgram, part: ProgramPart) -> list[Node]:
    """Its path, and steps of a kind that other parts have too, such as moving a cursor on.

    The rest, such as one `ctx.scale`, set up the picture as a whole.
    """
    if not (steps := lead_in(program, part)):
        return []
    kinds = Counter(map(_kind_of, program.siblings(part.nodes[0])))
    repeated = {kind for kind, count in kinds.items() if kind and count >= 3}
    return [step for step in steps if _kind_of(step) in repeated or method_of(step) in PATH_METHODS]


def steps_to_bracket(program: TracedProgram, part: ProgramPart) -> list[Node]:
    """The part, from the first step that builds its path. A path is placed when it is built."""
    path = [step for step in lead_in(program, part) if method_of(step) in PATH_METHODS]
    return [*(step for step in path[:1] if step.start_byte < part.nodes[0].start_byte), *part.nodes]


def _kind_of(step: Node) -> str:
    """What it calls or assigns. A style that is set outright carries nothing over."""
    target = field(step, "function") or field(step, "left") or field(step, "argument")
    sets_property = step.type == "assignment_expression" and field(target, "property")
    if sets_property and text_of(target) not in text_of(field(step, "right")):
        return ""
    return "" if method_of(step) in _SELF_CONTAINED else text_of(target)


def _steps_that_paint(program: TracedProgram, owners: NDArray[np.int32]) -> Iterator[ProgramPart]:
    frames = {frame for owner in owners for frame in enumerate(program.stack_of(owner))}
    seen = set()
    for depth, offset in sorted(frames):
        for node in program.enclosing(offset):
            if node not in seen and (is_body(node) or program.is_step(node)):
                seen.add(node)
                yield ProgramPart((node,), program.painted_by(node), depth)


def _rows_placed_on(
    program: TracedProgram, rows: Sequence[TableRow], element: PictureElement
) -> list[ProgramPart]:
    """A row that is read for every stroke or pixel has no marks, but it may state its place."""
    cells = np.divide(program.page_scale, stride_of(program.pixels))
    centre = np.argwhere(element.core).mean(axis=0)[::-1]
    height, width = element.core.shape
    placed = []
    for row in rows:
        if isinstance(row.entry, Node) and not row.table:
            numbers = [leading_number(member) for member in children(row.entry)]
            if len(numbers) > 3 and numbers[0] and numbers[1]:
                x, y = cells * (numbers[0].value, numbers[1].value)
                if 0 <= x < width and 0 <= y < height and element.core[int(y), int(x)]:
                    part = ProgramPart((row.node,), row.marks, -1, row, is_guess=True)
                    placed.append((math.dist((x, y), centre), part))
    return [part for _, part in sorted(placed, key=lambda pair: pair[0])]


def _neighbours(program: TracedProgram, part: ProgramPart) -> list[tuple[Node, Mask]]:
    if part.row:
        at = part.row.table.index(part.row)
        rows = part.row.table[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS + 1]
        return [(row.node, row.marks) for row in rows]
    steps = [*part.nodes] if is_body(part.nodes[0]) else program.painting_siblings(part.nodes[0])
    at = steps.index(part.nodes[0])
    near = steps[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS + 1]
    return [(step, program.painted_by(step)) for step in near]


def _saved_together(program: TracedProgram, step: Node) -> tuple[Node, ...]:
    """The few painting steps between one `save` and its `restore`."""
    steps = program.siblings(step)
    at = steps.index(step)
    sides = steps[max(at - _NEIGHBOURS, 0) : at][::-1], steps[at : at + _NEIGHBOURS]
    run: list[Node] = []
    for side, bound in zip(sides, ("save", "restore"), strict=True):
        inside = list(takewhile(lambda each: method_of(each) not in ("save", "restore"), side))
        if inside == side or method_of(side[len(inside)]) != bound:
            return ()
        run += filter(program.paints, inside)
    return tuple(sorted(run, key=lambda each: each.start_byte)) if len(run) <= MOST_PLACES else ()


def _run_around(step: Node, beside: Sequence[tuple[Node, bool]]) -> tuple[Node, ...]:
    first = last = [node for node, _ in beside].index(step)
    while first > 0 and beside[first - 1][1]:
        first -= 1
    while last + 1 < len(beside) and beside[last + 1][1]:
        last += 1
    return tuple(node for node, _ in beside[first : last + 1])
