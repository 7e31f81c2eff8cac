"""Knots and braids. A strand has a gap wherever it passes under another."""

from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np

from impasto.suites.figures_hard.drawing import LineDrawing, require
from impasto.suites.figures_hard.geometry import (
    CENTRE,
    Path,
    Warp,
    closed,
    corners_cut,
    on_page,
    resampled,
    travelled,
)

GAP = 24
"""How far from a crossing the lower strand stops."""
SHORTEST = 16


def knots(drawing: LineDrawing, cells: int, flipped: float) -> None:
    """A plait on a square of `cells` a side. A share of its crossings break the alternation."""
    random, last = drawing.random, 2 * cells
    # In half cells, strands meet at the middles of the cells' edges, and turn back at barriers.
    inner = [complex(x, y) for x, y in product(range(1, last), repeat=2) if (x + y) % 2]
    crossings = random.sample(inner, round(0.78 * len(inner)))
    warp, half = Warp(random, 0.2, 640), 465 / cells

    def place(points: Path) -> Path:
        return warp(CENTRE + half * (points - complex(cells, cells)))

    places = place(np.array(crossings))
    room = np.sort(abs(places[:, None] - places), axis=1)[:, 1] > 2 * GAP + SHORTEST + 4
    rising_is_under = {
        point: (point.real % 2 == 0) != (roomy and random.random() < flipped)
        for point, roomy in zip(crossings, room.tolist(), strict=True)
    }
    visited: set[complex] = set()
    strands = 0
    for first, way in product(crossings, (1 + 1j, 1 - 1j)):
        point, route, unders = first, list[complex](), list[int]()
        while point + way / 2 not in visited:
            visited.add(point + way / 2)
            if rising_is_under.get(point) == (way.real != way.imag):
                unders.append(len(route))
            route.append(point)
            point += way
            if point not in rising_is_under:
                way = way.conjugate() if point.real % 2 else -way.conjugate()
        if route:
            require(unders)
            # The loop starts and ends at a gap. Cutting corners three times makes 8 points of 1.
            loop = np.roll(corners_cut(closed(route))[:-1], 3 - 8 * unders[0])
            loop = place(closed((loop + np.roll(loop, 1)) / 2))
            stops = [8 * (index - unders[0]) for index in unders] + [len(loop) - 1]
            _add_strand(drawing, drawing.inks[strands % 4], loop, stops)
            strands += 1
    require(strands > 1)


def braids(drawing: LineDrawing, strands: int, rows: int) -> None:
    """In each of the `rows`, some neighbours among the `strands` change places."""
    random, steps = drawing.random, 16
    height, spacing = 880 / rows, min(880 / (strands - 1), 920 / rows)
    order, warp = list(range(strands)), Warp(random, 0.2, 600)
    lanes, unders = [[lane] for lane in order], [list[int]() for _ in order]
    for row in range(rows):
        for lane in range(row % 2, strands - 1, 2):
            if random.random() < 0.9:
                order[lane], order[lane + 1] = order[lane + 1], order[lane]
                unders[order[lane + random.randrange(2)]].append(steps * row + steps // 2)
        for lane, strand in enumerate(order):
            lanes[strand].append(lane)
    require(all(len(set(visited)) > 1 for visited in lanes))
    down = np.arange(steps * rows + 1) / steps
    for strand in range(strands):
        # Averaging over one row rounds the turns, and leaves each crossing where it is.
        sharp = np.pad(np.interp(down, range(rows + 1), lanes[strand]), steps // 2, "edge")
        across = np.convolve(sharp, np.ones(steps + 1), "valid") / (steps + 1) - (strands - 1) / 2
        path = warp(CENTRE + spacing * across + 1j * height * (down - rows / 2))
        _add_strand(drawing, drawing.inks[strand % 4], path, unders[strand])


def _add_strand(drawing: LineDrawing, colour: str, path: Path, unders: Sequence[int]) -> None:
    """`unders` are the indices of the points at which it passes under."""
    require(on_page(path, 20))
    distances = travelled(path)
    stops = [-GAP, *distances[list(unders)], distances[-1] + GAP]
    for before, after in pairwise(stops):
        if (length := after - before - 2 * GAP) > 1 - GAP:
            require(length >= SHORTEST)
            piece = resampled(path, 12, before + GAP, after - GAP)
            drawing.add("strand", colour, piece, width=5, smooth=True)
