"""One closed loop, to be found from numbers, from pearls, or among walls."""

from collections.abc import Callable
from itertools import product

import numpy as np

from impasto.suites.figures_hard.drawing import LineDrawing, require
from impasto.suites.figures_hard.geometry import CENTRE, Path, circle, corners_cut
from impasto.suites.figures_hard.puzzles.loop_search import (
    Clue,
    PlaneGraph,
    Point,
    exactly,
    fewest_clues,
)
from impasto.suites.figures_hard.puzzles.marks import PALE, PEN, add_dot, joined

_DIGITS = (
    [[-8j, 5 - 8j, 5 + 8j, -5 + 8j, -5 - 8j, -8j]],
    [[-4 - 4j, 1 - 8j], [1 - 8j, 1 + 8j]],
    [[-5 - 5j, -3 - 8j, 4 - 8j, 5 - 2j, -5 + 8j], [-5 + 8j, 5 + 8j]],
    [[-5 - 6j, -2 - 8j, 5 - 8j, 5 - 1j, -2], [-2, 5, 6 + 8j, -2 + 8j, -5 + 6j]],
)
_MERITS = {"": 0, "hollow": 4, "filled": 7}
_AROUND = (1, 1j, -1 + 1j, -1, -1j, 1 - 1j)
"""The steps to a room's neighbours, in order round it."""
_WAYS = ((1, 0), (0, 1), (-1, 0), (0, -1))


def slitherlink(drawing: LineDrawing, side: int, undecided: float) -> None:
    """There are `side` × `side` squares. loop_search.py explains `undecided`."""
    graph, dark = _square_grid(side), drawing.colours[0]
    loop = graph.random_loop(drawing.random, odds=0.55)
    counts = [len(loop.intersection(face)) for face in graph.faces]
    clues = list(map(exactly, counts, graph.faces))
    kept = fewest_clues(drawing, graph, loop, clues, undecided)
    place = _add_grid_and_loop(drawing, graph, loop, side)
    for index in kept:
        centre, scale = sum(map(place, graph.corners[index])) / 4, drawing.facts["cell"] / 42
        strokes = (corners_cut(np.array(path), 2) for path in _DIGITS[counts[index]])
        drawing.add("number", dark, *(centre + scale * s for s in strokes), width=3, given=True)


def masyu(drawing: LineDrawing, side: int, undecided: float) -> None:
    """There are `side` × `side` dots. loop_search.py explains `undecided`."""
    graph, dark = _square_grid(side - 1), drawing.colours[0]
    spokes = {point: _spokes(graph, point) for point in graph.edges_at}
    around = [
        [spokes[point] for point in {p for corner in corners for p in graph.edges_at[corner]}]
        for corners in graph.corners
    ]

    def merit(loop: set[int], face: int) -> int:
        # A stretch of loop that allows no pearl can seldom be pinned down.
        return sum(_MERITS[_pearl(loop, *each)] for each in around[face]) + 2 * len(
            loop.intersection(graph.faces[face])
        )

    loop = graph.random_loop(drawing.random, odds=0.6, merit=merit)
    pearls = [
        (point, pearl == "filled", _pearl_clue(pearl, *each))
        for point, each in spokes.items()
        if (pearl := _pearl(loop, *each))
    ]
    kept = fewest_clues(drawing, graph, loop, [clue for *_, clue in pearls], undecided)
    place = _add_grid_and_loop(drawing, graph, loop, side - 1)
    for point, filled, _ in (pearls[index] for index in kept):
        if filled:
            add_dot(drawing, place(point), 16, dark)
        else:
            drawing.add("ring", dark, circle(place(point), 15), width=3, smooth=True, given=True)


def tour(drawing: LineDrawing, radius: int, undecided: float) -> None:
    """Rooms fill a hexagon, `radius` rings round one. loop_search.py explains `undecided`."""
    random, (dark, bright, _) = drawing.random, drawing.colours
    span = range(-radius, radius + 1)
    triangles = [[(x, y), (x + way, y), (x, y + way)] for x, y, way in product(span, span, (1, -1))]
    graph = PlaneGraph(
        [
            each
            for each in triangles
            if all(max(x, y, -x - y, -x, -y, x + y) <= radius for x, y in each)
        ]
    )
    loop = graph.random_loop(random, odds=0.05)
    rooms = sorted({room for edge in loop for room in graph.ends[edge]})
    require(len(rooms) >= 0.9 * len(graph.edges_at))
    spare = [e for e, ends in graph.ends.items() if e not in loop and set(ends) <= set(rooms)]
    fixed = [[list(graph.edges_at[room].values())] for room in rooms]
    fixed = [[[-edge]] for edge in graph.ends if edge not in loop and edge not in spare] + fixed
    closed = fewest_clues(drawing, graph, loop, [[[-edge]] for edge in spare], undecided, fixed)

    pitch = 960 // (2 * radius + 1) // 2 * 2
    rise = pitch * 7 // 8

    def placed(paths: list[list[complex]], scale: float) -> list[Path]:
        points = (np.array(path) / scale for path in paths)
        return [CENTRE + pitch * z.real + complex(pitch / 2, rise) * z.imag for z in points]

    doors = loop.union(spare).difference(spare[index] for index in closed)
    walls = [
        # The corners of a room are the middles of the triangles round it, here in thirds of a step.
        (3 * complex(*room) + _AROUND[k - 1] + step, 3 * complex(*room) + step + _AROUND[k - 5])
        for room in rooms
        for k, step in enumerate(_AROUND)
        for beyond in [(room[0] + int(step.real), room[1] + int(step.imag))]
        if graph.edges_at[room].get(beyond) not in doors and (room < beyond or beyond not in rooms)
    ]
    drawing.add("walls", dark, *placed(joined(walls), 3), given=True)
    for place in placed([[complex(*room) for room in rooms]], 1)[0]:
        add_dot(drawing, place, 4, PALE)
    drawing.add("tour", bright, *placed(joined(_segments(graph, loop)), 1), width=PEN)
    drawing.facts = {"rooms": len(rooms), "cell": pitch, "rise": rise}


def _segments(graph: PlaneGraph, loop: set[int]) -> list[tuple[complex, complex]]:
    return [(complex(*graph.ends[edge][0]), complex(*graph.ends[edge][1])) for edge in sorted(loop)]


def _square_grid(side: int) -> PlaneGraph:
    cells = product(range(side), range(side))
    return PlaneGraph([[(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)] for x, y in cells])


def _add_grid_and_loop(
    drawing: LineDrawing, graph: PlaneGraph, loop: set[int], side: int
) -> Callable[[Point], complex]:
    """Returns the place of each dot on the page."""
    cell = min(920 // side // 10 * 10, 100)
    corner = CENTRE - (1 + 1j) * cell * side / 2

    def place(point: Point) -> complex:
        return corner + cell * complex(*point)

    for point in graph.edges_at:
        add_dot(drawing, place(point), 4, PALE)
    [path] = joined(_segments(graph, loop))
    drawing.add("loop", drawing.colours[1], corner + cell * np.array(path), width=PEN)
    drawing.facts = {"dots": side + 1, "cell": cell, "corner": corner}
    return place


def _spokes(graph: PlaneGraph, point: Point) -> tuple[list[int], list[int]]:
    """The first edge each way from a point, and the second. An edge beyond the border is 0."""

    def edge(dx: int, dy: int, steps: int) -> int:
        x, y = point[0] + steps * dx, point[1] + steps * dy
        return graph.edges_at.get((x, y), {}).get((x + dx, y + dy), 0)

    return [edge(*way, 0) for way in _WAYS], [edge(*way, 1) for way in _WAYS]


def _pearl(loop: set[int], near: list[int], far: list[int]) -> str:
    """The pearl that the loop allows at the point with these spokes, if any."""
    across, down = 0 if near[0] in loop else 2, 1 if near[1] in loop else 3
    if near[across] in loop and near[down] in loop:
        return "filled" if far[across] in loop and far[down] in loop else ""
    if across == 0 or down == 1:
        way = across and down
        return "" if far[way] in loop and far[way + 2] in loop else "hollow"
    return ""


def _pearl_clue(pearl: str, near: list[int], far: list[int]) -> Clue:
    # Each rule says: if all these edges are used, then so is one of those.
    rules: list[tuple[list[int], list[int]]] = [([], near)]
    for way, edge in enumerate(near):
        if pearl == "filled":
            rules += [([edge], [far[way]]), ([edge, near[way - 2]], []), ([], near[way % 2 :: 2])]
        else:
            rules += [([edge], [near[way - 2]]), ([edge, far[way], far[way - 2]], [])]
    return [[*(-e for e in these), *filter(None, those)] for these, those in rules if all(these)]
