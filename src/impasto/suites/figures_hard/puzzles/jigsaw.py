"""A net of lines, cut into square tiles that are shuffled and turned."""

from collections import defaultdict
from itertools import product

import numpy as np

from impasto.suites.figures_hard.drawing import LineDrawing, require
from impasto.suites.figures_hard.geometry import CENTRE, rectangle
from impasto.suites.figures_hard.puzzles.cover import is_unique_and_hard
from impasto.suites.figures_hard.puzzles.marks import PALE, add_dot

Cell = tuple[int, int]
Tile = tuple[int, ...]
"""Where a line meets the top, right, bottom and left side: in steps clockwise from its middle."""

_FRAME = 99
"""In place of a number of steps, on a side that lies on the frame."""
_SQUARES, _SQUARE, _LARGEST_TILE = 12, 84, 72
"""The page is 12 × 12 squares of 84 px, and each can hold a loose tile."""
_OUTWARD = (-1j, 1, 1j, -1)


def jigsaw(drawing: LineDrawing, columns: int, rows: int, places: int, dead_ends: int) -> None:
    """A line can cross a tile's side at `places` places. cover.py explains `dead_ends`."""
    random, (dark, bright, _) = drawing.random, drawing.colours
    cells = list(product(range(columns), range(rows)))
    steps = range(1 - places, places, 2)
    tiles: dict[Cell, Tile] = {}
    for x, y in cells:
        top = -tiles[x, y - 1][2] if y else _FRAME
        left = -tiles[x - 1, y][1] if x else _FRAME
        right = random.choice(steps) if x < columns - 1 else _FRAME
        bottom = random.choice(steps) if y < rows - 1 else _FRAME
        tiles[x, y] = top, right, bottom, left
    require(len({min(_turns(tile)) for tile in tiles.values()}) == len(cells))
    require(drawing.ask(lambda: _is_unique_and_hard(tiles, dead_ends)))

    pitch = _LARGEST_TILE // (places + 1)
    size = pitch * (places + 1)
    corner = CENTRE - size * complex(columns, rows) / 2

    def ends(tile: Tile, centre: complex) -> list[complex]:
        return [
            centre + way * complex(size, 0 if step == _FRAME else step * pitch) / 2
            for step, way in zip(tile, _OUTWARD, strict=True)
        ]

    frame = rectangle(corner, size * complex(columns, rows))
    drawing.add("frame", dark, frame, width=6, given=True)
    for x, y in product(range(1, columns), range(1, rows)):
        add_dot(drawing, corner + size * complex(x, y), 3, PALE)
    points = {
        (x, y): ends(tiles[x, y], corner + size * complex(x + 0.5, y + 0.5)) for x, y in cells
    }
    drawing.add("first tile", bright, points[0, 0][::2], points[0, 0][1::2], given=True)
    for x in range(columns):
        down = [points[x, 0][0], *(points[x, y][2] for y in range(rows))]
        drawing.add("line", bright, down[x == 0 :])
    for y in range(rows):
        across = [points[0, y][3], *(points[x, y][1] for x in range(columns))]
        drawing.add("line", bright, across[y == 0 :])

    loose = [random.choice(_turns(tiles[cell])) for cell in cells[1:]]
    random.shuffle(loose)
    for tile, centre in zip(loose, _places_round_page(len(loose)), strict=True):
        for step, way in zip(tile, _OUTWARD, strict=True):
            side = [centre + way * size * (1 + end) / 2 for end in (-1j, 1j)]
            colour, width = (dark, 6) if step == _FRAME else (PALE, 2)
            drawing.add("side", colour, side, width=width, given=True)
        crossings = ends(tile, centre)
        drawing.add("tile", bright, crossings[::2], crossings[1::2], given=True)
    drawing.facts = {
        "columns": columns,
        "rows": rows,
        "cell": size,
        "corner": corner,
        "pitch": pitch,
    }


def _places_round_page(count: int) -> list[complex]:
    """The centres of the outer squares of the page. A second ring holds what the first cannot."""
    places: list[complex] = []
    for side in _SQUARES, _SQUARES - 2:
        top = [_SQUARE * complex(k - (side - 1) / 2, -(side - 1) / 2) for k in range(side - 1)]
        ring = [CENTRE + place * way for way in (1, 1j, -1, -1j) for place in top]
        used = min(count - len(places), len(ring))
        places += [ring[k * len(ring) // used] for k in range(used)]
    return places


def _turns(tile: Tile) -> list[Tile]:
    return sorted({tile[k:] + tile[:k] for k in range(4)})


def _is_unique_and_hard(tiles: dict[Cell, Tile], dead_ends: int) -> bool:
    by_frame = defaultdict(list)
    for number, tile in enumerate(list(tiles.values())[1:]):
        for turned in _turns(tile):
            by_frame[tuple(step == _FRAME for step in turned)].append((number, turned))
    options = [((0, 0), -1, tiles[0, 0])] + [
        (cell, number, turned)
        for cell, tile in list(tiles.items())[1:]
        for number, turned in by_frame[tuple(step == _FRAME for step in tile)]
    ]
    places = np.array([complex(*cell) for cell, _, _ in options])
    sides = np.array([tile for _, _, tile in options])
    clashes = np.zeros((len(options), len(options)), bool)
    for side, way in enumerate(_OUTWARD):
        beside = places[:, None] + way == places
        clashes |= beside & (sides[:, side, None] != -sides[:, side - 2])
    return is_unique_and_hard([option[:2] for option in options], dead_ends, clashes)
