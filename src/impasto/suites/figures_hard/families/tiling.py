"""The hole in a pattern of Truchet tiles that repeats along two oblique directions."""

from collections import Counter
from itertools import product

import numpy as np

from impasto.suites.figures_hard.drawing import LineDrawing, require
from impasto.suites.figures_hard.geometry import CENTRE

_QUARTER = np.exp(1j * np.radians([0, 6, 25, 45, 65, 84, 90])) / 2 - (0.5 + 0.5j)
_ACROSS = np.array([-0.5, 0.5])
_TILES = (
    (_QUARTER, -_QUARTER),
    (1j * _QUARTER, -1j * _QUARTER),
    (_ACROSS, 1j * _ACROSS),
    (_ACROSS,),
    (1j * _ACROSS,),
)
_WEIGHTS = (5, 5, 2, 1, 1)


def tiling(drawing: LineDrawing, side: int, period: int, hole: int) -> None:
    """Of `side` × `side` tiles, `hole` × `hole` are missing. The unit has `period` tiles."""
    random, cell = drawing.random, 480 // side * 2
    corner = CENTRE - (1 + 1j) * cell * side / 2
    unit, stagger = random.choices(range(len(_TILES)), _WEIGHTS, k=period), random.randrange(period)
    require(len(set(unit)) >= 3 and max(Counter(unit).values()) <= 0.5 * period)
    # A short repeat would make the pattern one of stripes.
    shifts = product(range(-side, side), range(1, side))
    require(all(x * x + y * y > 0.6 * period for x, y in shifts if (x + stagger * y) % period == 0))
    left, top = (random.randint(2, side - hole - 2) for _ in range(2))
    places = {(x, y): (x + stagger * y) % period for x, y in product(range(side), repeat=2)}
    missing = set(product(range(left, left + hole), range(top, top + hole)))
    seen = Counter(index for place, index in places.items() if place not in missing)
    require(all(seen[index] >= 3 for index in range(period)))
    for (x, y), index in places.items():
        middle, given = corner + cell * complex(x + 0.5, y + 0.5), (x, y) not in missing
        lines = (middle + cell * line for line in _TILES[unit[index]])
        drawing.add("tile", drawing.colours[0 if given else 1], *lines, smooth=True, given=given)
    first = corner + cell * complex(left, top)
    last = first + cell * complex(hole, hole)
    drawing.facts = {"side": side, "cell": cell, "first": first, "last": last}
