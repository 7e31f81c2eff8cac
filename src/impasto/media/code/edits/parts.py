"""The part of a program that paints an element: a few steps, a function's body or a table's row."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np
from tree_sitter import Node

from impasto.editability.elements import Mask, PictureElement
from impasto.editability.marks import SAMPLES, Indices
from impasto.editability.medium import MOST_PLACES
from impasto.media.code.edits.program import TracedProgram, field, is_body, method_of
from impasto.media.code.edits.rows import TableRow
from impasto.media.code.syntax import text_of

_NEIGHBOURS = 12
_SHORTLIST = 6
_SELF_CONTAINED = ("save", "restore", "beginPath", "closePath")


@dataclass(frozen=True, eq=False)
class ProgramPart:
    nodes: tuple[Node, ...]
    marks: Mask
    depth: int
    """How many calls deep it runs. A row counts as outside them all."""
    row: TableRow | None = None
    places: int = 1
    """How many steps or rows around here paint the element."""

    @property
    def wholeness(self) -> float:
        return 1 if self.places <= MOST_PLACES else len(self.nodes) / self.places


def find_parts(
    program: TracedProgram, rows: Sequence[TableRow], region: PictureElement, owners: Indices
) -> list[ProgramPart]:
    """The likeliest first. Of two that fit alike, the larger and then the outer one wins."""
    marks = program.marks
    in_zone, on_core = marks.areas_on(region.zone), marks.areas_on(region.core)

    def fit(part: ProgramPart) -> float:
        inside = in_zone[part.marks].sum() / max(marks.areas[part.marks].sum(), 1)
        # A helper that paints half of the picture is no element, wherever its marks lie.
        showing = max(part.marks[marks.showing].sum() - 3, 0) / SAMPLES
        modesty = min(8 * region.core.mean() / showing, 1) if showing else 1
        spread = 1 if part.wholeness == 1 else 0.6
        return float(part.marks[owners].mean() * inside**2 * modesty * spread)

    def is_on_core(painted: Mask) -> bool:
        return bool(on_core[painted].sum() > 0.5 * marks.areas[painted].sum())

    def ranked(parts: Sequence[ProgramPart]) -> list[ProgramPart]:
        fits = {part: fit(part) for part in parts}
        good = 0.9 * max(fits.values(), default=0)

        def standing(part: ProgramPart) -> tuple[float, int, int, int]:
            size = int(part.marks.sum())
            return min(fits[part], good), size, -part.depth, -part.nodes[0].start_byte

        return sorted(parts, key=standing, reverse=True)

    found = [
        ProgramPart((row.node,), row.marks, -1, row) for row in rows if row.marks[owners].any()
    ]
    found += _steps_that_paint(program, owners)
    parts = []
    for part in ranked(found)[:_SHORTLIST]:
        beside = [(node, is_on_core(painted)) for node, painted in _neighbours(program, part)]
        places = sum(on or node in part.nodes for node, on in beside)
        parts.append(replace(part, places=places))
        if part.row is None and not is_body(part.nodes[0]):
            runs = [_run_around(part.nodes[0], beside), _saved_together(program, part.nodes[0])]
            for run in (run for run in runs if len(run) > 1 and places <= MOST_PLACES):
                painted = np.any([program.painted_by(node) for node in run], axis=0)
                parts.append(ProgramPart(run, painted, part.depth, places=places))
    return ranked(parts)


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
    """Those of a kind that other parts have too, such as moving a cursor on.

    The rest, such as one `ctx.scale`, set up the picture as a whole.
    """
    if not (steps := lead_in(program, part)):
        return []
    kinds = Counter(map(_kind_of, program.siblings(part.nodes[0])))
    return [step for step in steps if _kind_of(step) and kinds[_kind_of(step)] >= 3]


def steps_to_bracket(program: TracedProgram, part: ProgramPart) -> list[Node]:
    """The part, from the `beginPath` of its path if it has one."""
    begun = [step for step in lead_in(program, part) if method_of(step) == "beginPath"]
    earlier = [step for step in begun if step.start_byte < part.nodes[0].start_byte]
    return [*earlier[-1:], *part.nodes]


def _kind_of(step: Node) -> str:
    """What it calls or assigns. A style that is set outright carries nothing over."""
    target = field(step, "function") or field(step, "left") or field(step, "argument")
    sets_property = step.type == "assignment_expression" and field(target, "property")
    if sets_property and text_of(target) not in text_of(field(step, "right")):
        return ""
    return "" if method_of(step) in _SELF_CONTAINED else text_of(target)


def _steps_that_paint(program: TracedProgram, owners: Indices) -> Iterator[ProgramPart]:
    frames = {frame for owner in owners for frame in enumerate(program.stack_of(owner))}
    seen = set()
    for depth, offset in sorted(frames):
        for node in program.enclosing(offset):
            if node not in seen and (is_body(node) or program.is_step(node)):
                seen.add(node)
                yield ProgramPart((node,), program.painted_by(node), depth)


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
