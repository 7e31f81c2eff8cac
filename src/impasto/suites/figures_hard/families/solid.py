"""The hidden edges of prisms, seen from above in three-point perspective."""

from itertools import groupby, pairwise
from random import Random

import numpy as np
from numpy.typing import NDArray

from impasto.suites.figures_hard.drawing import LineDrawing, UnfitDrawingError, require
from impasto.suites.figures_hard.geometry import (
    CENTRE,
    Path,
    closed,
    on_page,
    resampled,
    snapped,
    turn,
)

APART = 9
"""The least distance between two upright edges."""
LEAST_BEND = 20
"""In degrees. A flatter corner could be overlooked."""
_LAYOUTS = {
    1: (410, [0j]),
    2: (250, [-225 - 215j, 225 + 215j]),
    4: (215, [-240 - 245j, 240 - 245j, -240 + 230j, 240 + 230j]),
}
"""For each number of solids, their radius and their places."""


def solid(drawing: LineDrawing, solids: int, corners: int, roll: int) -> None:
    """There are 1, 2 or 4 `solids` with `corners` on top. The camera leans `roll` degrees."""
    random, (dark, bright, _) = drawing.random, drawing.colours
    down = 1j * turn(random.choice([-1, 1]) * roll * random.uniform(0.6, 1))
    vanishing = snapped(CENTRE + down * random.uniform(1500, 2000))
    skyline = CENTRE - down * random.uniform(900, 1200)
    left, right = snapped(skyline + 1000j * down), snapped(skyline - 1000j * down)
    radius, places = _LAYOUTS[solids]
    for place in places:
        middle = CENTRE + place - 0.27 * radius * down
        top = closed(_top_face(random, middle, radius, corners, down, vanishing))
        # The bottom is the image of the top in a homology: its centre is the vanishing point, and
        # its axis is the horizon.
        nearness = ((np.append(top, middle) - left) / (right - left)).imag
        depth = radius * random.uniform(0.5, 0.62)
        weights = nearness[:-1] / nearness[-1] * depth / (abs(vanishing - middle) - depth)
        bottom = (top + weights * vanishing) / (1 + weights)
        require(on_page(np.concatenate([top, bottom]), 16))
        edges = [(top[k], bottom[k], top[k], top[k]) for k in range(corners)]
        edges += [(*bottom[k : k + 2], *top[k : k + 2]) for k in range(corners)]
        lines: dict[bool, list[Path]] = {False: [top], True: []}
        for start, end, above_start, above_end in edges:
            stops = resampled(np.array([start, end]), 1)
            points = (stops[1:] + stops[:-1]) / 2
            above = _points_above(points, above_start, above_end, vanishing)
            at = 0
            for hidden, run in groupby(_is_hidden(points, above, top).tolist()):
                count = len(list(run))
                lines[hidden].append(stops[[at, at + count]])
                at += count
        drawing.add("visible edges", dark, *lines[False], given=True)
        drawing.add("hidden edges", bright, *lines[True], width=3)
    drawing.facts = {
        "solids": solids,
        "vanishing": vanishing,
        "horizon": (left, right),
        "on_grid": "the corners of a top face",
    }


def _top_face(
    random: Random, middle: complex, radius: int, corners: int, down: complex, vanishing: complex
) -> list[complex]:
    face: list[complex] = []
    first = random.uniform(0, 360)
    for index in range(corners):
        for _ in range(30):
            reach = (
                random.uniform(0.5, 0.75) if index % 2 and corners > 6 else random.uniform(0.8, 1)
            )
            z = radius * reach * turn(first + 360 * (index + random.uniform(-0.3, 0.3)) / corners)
            corner = snapped(middle + down * complex(0.66 * z.real, z.imag))
            sight = (vanishing - corner) / abs(vanishing - corner)
            apart = all(abs(((other - corner) / sight).imag) >= APART for other in face)
            outline = [*face[-2:], corner, *(face[:2] if index == corners - 1 else [])]
            if apart and _bends_clearly(outline):
                face.append(corner)
                break
        else:
            raise UnfitDrawingError
    return face


def _bends_clearly(outline: list[complex]) -> bool:
    sides = [end - start for start, end in pairwise(outline)]
    return all(abs(np.angle(b / a, deg=True)) >= LEAST_BEND for a, b in pairwise(sides))


def _points_above(points: Path, start: complex, end: complex, vanishing: complex) -> Path:
    """Where the upright through each point meets the top edge from `start` to `end`."""
    if start == end:
        return np.full(len(points), start)
    sight = points - vanishing
    share = ((vanishing - start) / sight).imag / ((end - start) / sight).imag
    return np.asarray(start + share * (end - start))


def _is_hidden(points: Path, above: Path, top: Path) -> NDArray[np.bool_]:
    """A point is hidden if the top face covers any of the upright that rises from it."""
    corners = (top - above[:, None]) / (points - above)[:, None]
    before, after = corners[:, :-1], corners[:, 1:]
    crosses = (before.imag > 0) != (after.imag > 0)
    rise = np.where(crosses, before.imag - after.imag, 1)
    at = before.real + (after.real - before.real) * before.imag / rise
    ahead = crosses & (at > 1e-6)
    return np.asarray((ahead.sum(axis=1) % 2 == 1) | (ahead & (at < 1)).any(axis=1))
