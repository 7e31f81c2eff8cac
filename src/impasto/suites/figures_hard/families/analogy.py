"""A is to B as C is to D, with one rule for each colour."""

from itertools import pairwise, product
from random import Random

import numpy as np

from impasto.suites.figures.palette import DISTINCT, SLATE
from impasto.suites.figures_hard.drawing import LineDrawing, UnfitDrawingError
from impasto.suites.figures_hard.geometry import Path, rectangle

PANEL = 472
_CORNERS = (24 + 24j, 528 + 24j, 24 + 528j, 528 + 528j)
_STEPS = (1, 1 + 1j, 1j, -1 + 1j, -1, -1 - 1j, -1j, 1 - 1j)
_SYMMETRIES = tuple(product((1, 1j, -1, -1j), (False, True)))


def analogy(drawing: LineDrawing, shapes: int, segments: int, dots: int) -> None:
    """Each panel has `dots` × `dots` dots, and up to six `shapes` of `segments` lines each."""
    random, spacing = drawing.random, PANEL // dots // 2 * 2
    inset = (1 + 1j) * (PANEL - spacing * (dots - 1)) / 2
    for corner in _CORNERS:
        border = rectangle(corner, PANEL * (1 + 1j))
        drawing.add("panel", SLATE, border, width=2, given=True)
        places = (corner + inset + spacing * complex(*at) for at in product(range(dots), repeat=2))
        drawing.add("dots", "#aab2bd", *([place, place] for place in places), width=5, given=True)
    before = random.sample(DISTINCT, shapes)
    after = random.sample(before, shapes)
    taken: list[set[complex]] = [set() for _ in _CORNERS]
    forms: set[frozenset[complex]] = set()
    middle = (1 + 1j) * (dots - 1) / 2
    for colours in zip(before, after, strict=True):
        symmetry = random.choice(_SYMMETRIES[1:])
        shift = complex(random.randint(-2, 2), random.randint(-2, 2))
        for row in 0, 2:
            for _ in range(300):
                path = _walk(random, segments, dots)
                pair = path, middle + _moved(path - middle, *symmetry) + shift
                offsets = pair[1] - middle
                if len(path) <= segments or abs(offsets.view(float)).max() > middle.real:
                    continue
                if not all(map(set.isdisjoint, map(_covered, pair), taken[row:])):
                    continue
                # A shape with a symmetry, or like another shape, would fit more than one rule.
                own = {_form(_moved(path, *other)) for other in _SYMMETRIES}
                if len(own) == len(_SYMMETRIES) and not own & forms:
                    break
            else:
                raise UnfitDrawingError
            forms |= own
            for panel, line, colour in zip((row, row + 1), pair, colours, strict=True):
                taken[panel] |= _covered(line)
                shape = _CORNERS[panel] + inset + spacing * line
                drawing.add("shape", colour, shape, width=5, given=panel < 3)


def _walk(random: Random, segments: int, dots: int) -> Path:
    """A line between neighbouring dots that does not meet itself. It stops if it is trapped."""
    path = [complex(random.randrange(dots), random.randrange(dots))]
    used = set(path)
    for _ in range(segments):
        at = path[-1]
        free = [
            step
            for step in _STEPS
            if 0 <= (at + step).real < dots and 0 <= (at + step).imag < dots
            if at + step not in used and at + step / 2 not in used
        ]
        if not free:
            break
        step = random.choice(free)
        used |= {at + step, at + step / 2}
        path.append(at + step)
    return np.array(path)


def _moved(path: Path, turn: complex, mirrored: bool) -> Path:
    return turn * (path.conjugate() if mirrored else path)


def _covered(path: Path) -> set[complex]:
    """Its dots and the middles of its lines."""
    return {*path.tolist(), *((a + b) / 2 for a, b in pairwise(path.tolist()))}


def _form(path: Path) -> frozenset[complex]:
    return frozenset(_covered(path - complex(path.real.min(), path.imag.min())))
