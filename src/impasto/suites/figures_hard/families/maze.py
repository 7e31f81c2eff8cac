"""The one route through a maze."""

from itertools import product

from impasto.suites.figures.maze import Cell, bends, carve, route_between, wall_runs
from impasto.suites.figures_hard.drawing import LineDrawing, require
from impasto.suites.figures_hard.geometry import CENTRE, circle


def maze(drawing: LineDrawing, side: int) -> None:
    """The maze has `side` × `side` cells. Its route passes through at least 4 × `side` of them."""
    random, (dark, bright, accent) = drawing.random, drawing.colours
    cell = 480 // side * 2
    corner = CENTRE - (1 + 1j) * cell * side / 2
    start, end = (random.randrange(side), 0), (random.randrange(side), side - 1)
    came_from = carve(random, list(product(range(side), range(side))), start, newest=0.93)
    route = route_between(came_from, start, end)
    require(len(route) >= 4 * side)

    def middle(place: Cell) -> complex:
        return corner + cell * complex(place[0] + 0.5, place[1] + 0.5)

    runs = wall_runs(side, came_from.items())
    walls = [[corner + cell * complex(*point) for point in bends(run)] for run in runs]
    drawing.add("walls", dark, *walls, width=4 if side < 30 else 3, given=True)
    for place in start, end:
        mark = circle(middle(place), max(0.26 * cell, 6.5))
        drawing.add("mark", accent, mark, width=3, smooth=True, given=True)
    drawing.add("route", bright, list(map(middle, bends(route))))
    drawing.facts = {"side": side, "cell": cell, "corner": corner}
