"""Cutting a shape of squares or hexagons into given pieces."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import cycle, pairwise, product
from random import Random

import numpy as np

from impasto.suites.figures_hard.drawing import LineDrawing, UnfitDrawingError, require
from impasto.suites.figures_hard.geometry import CENTRE, closed, gap, on_page, snapped, turn
from impasto.suites.figures_hard.puzzles.cover import is_unique_and_hard
from impasto.suites.figures_hard.puzzles.marks import PALE, PEN, add_dot, joined

Cell = tuple[int, int]
Cells = tuple[Cell, ...]
Segment = tuple[complex, complex]

_CELL = 42
_SMALL = 0.5
"""The scale at which the pieces are shown."""


@dataclass(frozen=True)
class Lattice:
    steps: Cells
    """To a cell's neighbours, in order round it, starting with (1, 0)."""
    down: complex
    """The step (0, 1) on the page."""
    corners: tuple[complex, ...]

    def centre(self, cell: Cell) -> complex:
        return _CELL * cell[0] + self.down * cell[1]

    def neighbours(self, cell: Cell) -> list[Cell]:
        return [(cell[0] + dx, cell[1] + dy) for dx, dy in self.steps]

    def poses(self, cells: Collection[Cell]) -> list[Cells]:
        """Every different way to turn and flip them, with the first cell at (0, 0)."""
        poses = set()
        for one, other in pairwise([*self.steps, self.steps[0]]):
            for (ax, ay), (bx, by) in (one, other), (other, one):
                moved = sorted((x * ax + y * bx, x * ay + y * by) for x, y in cells)
                poses.add(tuple((x - moved[0][0], y - moved[0][1]) for x, y in moved))
        return sorted(poses)

    def outline(self, cells: Iterable[Cell]) -> list[Segment]:
        sides = [
            (self.centre(cell) + start, self.centre(cell) + end)
            for cell in cells
            for start, end in pairwise([*self.corners, self.corners[0]])
        ]
        every = set(sides)
        return [(start, end) for start, end in sides if (end, start) not in every]

    def is_connected(self, cells: Iterable[Cell]) -> bool:
        unseen = set(cells)
        reached = [unseen.pop()] if unseen else []
        for cell in reached:
            reached += (found := unseen.intersection(self.neighbours(cell)))
            unseen -= found
        return not unseen

    def is_whole(self, cells: Iterable[Cell]) -> bool:
        """Whether they are in one part, and have no hole."""
        outline = self.outline(cells)
        return len(dict(outline)) == len(outline) and len(joined(outline)) == 1


SQUARES = Lattice(
    ((1, 0), (0, 1), (-1, 0), (0, -1)), 42j, (21 + 21j, -21 + 21j, -21 - 21j, 21 - 21j)
)
HEXAGONS = Lattice(
    ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)),
    21 + 36j,
    (21 + 12j, 24j, -21 + 12j, -21 - 12j, -24j, 21 - 12j),
)


def dissection(drawing: LineDrawing, pieces: int, cells: int, dead_ends: int) -> None:
    """There are `pieces` pieces of `cells` squares each. cover.py explains `dead_ends`."""
    _add_puzzle(drawing, SQUARES, pieces, cells, dead_ends)


def honeycomb(drawing: LineDrawing, pieces: int, cells: int, dead_ends: int) -> None:
    """As `dissection`, with hexagons."""
    _add_puzzle(drawing, HEXAGONS, pieces, cells, dead_ends)


def _add_puzzle(
    drawing: LineDrawing, lattice: Lattice, count: int, cells: int, dead_ends: int
) -> None:
    random, (dark, bright, _) = drawing.random, drawing.colours
    shape = _round_shape(random, lattice, count * cells)
    pieces = _cut(random, lattice, shape, cells)

    outline = lattice.outline(shape)
    shift = CENTRE - _middle(outline)
    for cell in shape:
        tile = lattice.centre(cell) + shift + 0.56 * closed(lattice.corners)
        drawing.add("cell", PALE, tile, width=2, given=True)
    drawing.add("outline", dark, np.array(joined(outline)[0]) + shift, width=PEN, given=True)
    sides = [side for piece in pieces for side in lattice.outline(piece)]
    cuts = [(a + shift, b + shift) for a, b in sides if (a, b) not in outline and _before(a, b)]
    drawing.add("cuts", bright, *joined(cuts), width=PEN)

    random.shuffle(pieces)
    taken = np.ravel(outline) + shift
    inks = cycle(ink for ink in drawing.inks if ink not in (dark, bright))
    for number, (piece, ink) in enumerate(zip(pieces, inks, strict=False)):
        place = snapped(CENTRE - 412j * turn(360 * number / count))
        poses = lattice.poses(piece)
        for pose in random.sample(poses, len(poses)):
            border = lattice.outline(pose)
            origin = place - _SMALL * _middle(border)
            corners = origin + _SMALL * np.ravel(border)
            if on_page(corners, 12) and gap(corners, taken) >= 30:
                break
        else:
            raise UnfitDrawingError
        taken = np.concatenate([taken, corners])
        drawing.add("piece", ink, origin + _SMALL * np.array(joined(border)[0]), given=True)
        for cell in pose:
            add_dot(drawing, origin + _SMALL * lattice.centre(cell), 3.5, ink)
    require(drawing.ask(lambda: is_unique_and_hard(_placements(lattice, shape, pieces), dead_ends)))
    drawing.facts = {"pieces": count, "cells": cells, "cell": _CELL}


def _round_shape(random: Random, lattice: Lattice, size: int) -> list[Cell]:
    """A nearly round shape. Cells that stick out would show where a piece goes."""
    middle = complex(random.randrange(_CELL), random.randrange(_CELL))

    def remoteness(cell: Cell) -> float:
        offset = lattice.centre(cell) - middle
        return (offset.real * offset.real + offset.imag * offset.imag) * random.uniform(1, 1.1)

    shape = sorted(sorted(product(range(-9, 11), range(-9, 11)), key=remoteness)[:size])
    require(lattice.is_whole(shape))
    return shape


def _cut(random: Random, lattice: Lattice, shape: list[Cell], cells: int) -> list[Cells]:
    """Pieces that all differ, cut off one by one."""
    rest, pieces = set(shape), dict[Cells, Cells]()
    while rest:
        first = min(sorted(rest), key=lambda cell: len(rest.intersection(lattice.neighbours(cell))))
        for _ in range(12):
            piece = [first]
            while len(piece) < cells:
                beside = Counter(n for cell in piece for n in lattice.neighbours(cell))
                free = [cell for cell in beside if cell in rest and cell not in piece]
                # Thin pieces fit together in fewer ways than plump ones.
                piece.append(random.choices(free, [2 ** -beside[cell] for cell in free])[0])
            left, form = rest.difference(piece), lattice.poses(piece)[0]
            if form not in pieces and lattice.is_connected(left) and lattice.is_whole(piece):
                break
        else:
            raise UnfitDrawingError
        rest, pieces[form] = left, tuple(piece)
    return list(pieces.values())


def _placements(lattice: Lattice, shape: list[Cell], pieces: list[Cells]) -> list[list[Cell | int]]:
    inside = set(shape)
    return [
        [number, *cells]
        for number, piece in enumerate(pieces)
        for pose in lattice.poses(piece)
        for left, top in shape
        if inside.issuperset(cells := [(left + x, top + y) for x, y in pose])
    ]


def _middle(outline: Sequence[Segment]) -> complex:
    xs, ys = [z.real for z, _ in outline], [z.imag for z, _ in outline]
    return complex(min(xs) + max(xs), min(ys) + max(ys)) / 2


def _before(one: complex, other: complex) -> bool:
    return (one.real, one.imag) < (other.real, other.imag)
