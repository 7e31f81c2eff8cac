"""Mazes with one route between any two cells."""

from collections.abc import Iterable
from random import Random

Cell = tuple[int, int]
Wall = tuple[Cell, Cell]


def _neighbours(cell: Cell) -> list[Cell]:
    x, y = cell
    return [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)]


def carve(random: Random, cells: list[Cell], first: Cell, newest: float) -> dict[Cell, Cell]:
    """The cell that leads to each cell. `newest` is the chance that a corridor goes on."""
    unseen, growing, came_from = set(cells) - {first}, [first], {}
    while growing:
        cell = growing[-1] if random.random() < newest else random.choice(growing)
        if choices := [other for other in _neighbours(cell) if other in unseen]:
            growing.append(random.choice(choices))
            unseen.remove(growing[-1])
            came_from[growing[-1]] = cell
        else:
            growing.remove(cell)
    return came_from


def _wall(one: Cell, other: Cell) -> Wall:
    """The two corners of the wall between neighbouring cells."""
    x, y = max(one, other)
    return (x, y), (x, y + 1) if one[1] == other[1] else (x + 1, y)


def route_between(came_from: dict[Cell, Cell], first: Cell, last: Cell) -> list[Cell]:
    """From `last` back to the cell where the carving began."""
    route = [last]
    while route[-1] != first:
        route.append(came_from[route[-1]])
    return route


def wall_runs(side: int, openings: Iterable[tuple[Cell, Cell]]) -> list[list[Cell]]:
    """The walls of a square maze, joined end to end into runs that each fit one stroke."""
    left = {_wall((x, y), (x - 1, y)) for x in range(side + 1) for y in range(side)}
    left |= {_wall((x, y), (x, y - 1)) for x in range(side) for y in range(side + 1)}
    left -= {_wall(*step) for step in openings}
    runs = []
    for wall in sorted(left):
        if wall not in left:
            continue
        run = list(wall)
        left.remove(wall)
        for _ in range(2):
            while len(run) < 64 and (onward := _take_onward(run[-1], left)):
                run.append(onward)
            run.reverse()
        runs.append(run)
    return runs


def _take_onward(corner: Cell, walls: set[Wall]) -> Cell | None:
    for other in _neighbours(corner):
        if (wall := (min(corner, other), max(corner, other))) in walls:
            walls.remove(wall)
            return other
    return None


def bends(path: list[Cell]) -> list[Cell]:
    triples = zip(path, path[1:], path[2:], strict=False)
    return [path[0], *(b for a, b, c in triples if a[0] != c[0] and a[1] != c[1]), path[-1]]
