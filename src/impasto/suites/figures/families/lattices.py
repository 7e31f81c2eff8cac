"""Grids and mazes."""

from itertools import pairwise, product
from random import Random

from impasto.suites.figures.maze import Cell, bends, carve, route_between, wall_runs
from impasto.suites.figures.shapes import Point, circle, line, rectangle, regular
from impasto.suites.figures.sketch import Sketch


class _Board:
    """Square cells in the middle of the page."""

    def __init__(self, random: Random, columns: int, rows: int) -> None:
        self.cell = random.randint(740, 880) // max(columns, rows)
        self.cells = list(product(range(columns), range(rows)))
        self._left = 512 - self.cell * columns // 2 + random.randint(-20, 20)
        self._top = 512 - self.cell * rows // 2 + random.randint(-20, 20)

    def corner(self, column: float, row: float) -> Point:
        return self._left + self.cell * column, self._top + self.cell * row

    def middle(self, cell: Cell) -> Point:
        return self.corner(cell[0] + 0.5, cell[1] + 0.5)

    def shifts(self, cells: list[Cell]) -> list[Point]:
        """From the first cell to each of the others."""
        (x, y), *others = cells
        return [((column - x) * self.cell, (row - y) * self.cell) for column, row in others]


def grids(sketch: Sketch) -> None:
    random, (dark, bright, accent) = sketch.random, sketch.colours
    columns = sketch.number(2, 9)
    rows = max(2, columns - random.randint(0, 1))
    board = _Board(random, columns, rows)
    cell, fine = board.cell, columns > 5
    middle = board.corner(columns / 2, rows / 2)
    sketch.add("frame", dark, rectangle(middle, cell * columns, cell * rows))
    upright = sketch.add(
        "upright", dark, line(board.corner(1, 0), board.corner(1, rows)), fine=True
    )
    uprights = sketch.repeat(upright, [(cell * k, 0) for k in range(1, columns - 1)])
    level = sketch.add("level", dark, line(board.corner(0, 1), board.corner(columns, 1)), fine=True)
    levels = sketch.repeat(level, [(0, cell * k) for k in range(1, rows - 1)])
    for lines in (uprights, levels):
        missing = random.sample(lines[1:], len(lines) // 2)
        sketch.gap("The grid's cells are equal squares. Each line runs from edge to edge.", missing)

    marked = random.sample(board.cells, max(2, int(len(board.cells) * random.uniform(0.35, 0.6))))
    split = (
        random.randint(1 + len(marked) // 3, max(1, 2 * len(marked) // 3)) if len(marked) > 3 else 1
    )
    rounds, squares = marked[:split], marked[split:]
    nought = circle(board.middle(rounds[0]), cell * 0.27)
    sketch.repeat(sketch.add("circle", bright, nought, fine=fine), board.shifts(rounds))
    diamond = regular(board.middle(squares[0]), cell * 0.3, 4)
    sketch.repeat(sketch.add("diamond", accent, diamond, fine=fine), board.shifts(squares))
    sketch.ask("circles", [board.middle(cell) for cell in rounds])


def mazes(sketch: Sketch) -> None:
    random, (dark, bright, accent) = sketch.random, sketch.colours
    side = sketch.number(3, 13)
    board = _Board(random, side, side)
    entrance, way_out = ((random.randrange(1, side - 1), row) for row in (0, side - 1))
    came_from = carve(random, board.cells, entrance, newest=0.75)
    route = [(way_out[0], side), *route_between(came_from, entrance, way_out), (entrance[0], -1)]
    for run in wall_runs(side, [*came_from.items(), *pairwise(route)]):
        sketch.add("wall", dark, line(*(board.corner(*corner) for corner in bends(run))))
    if sketch.detail > 0.25 and len(corners := bends(route)) <= 64:
        inside = [board.corner(x + 0.5, min(max(y + 0.5, 0), side)) for x, y in corners]
        sketch.add("route", bright, line(*inside), fine=True)
        free = [cell for cell in board.cells if cell not in route] or route[1:-1]
    else:
        free = board.cells
    coins = random.sample(free, min(len(free), sketch.number(1, 14) + random.randint(0, 1)))
    coin = sketch.add("coin", accent, circle(board.middle(coins[0]), board.cell * 0.22))
    sketch.repeat(coin, board.shifts(coins))
    sketch.ask("circles", [board.middle(cell) for cell in coins])


FAMILIES = (grids, mazes)
