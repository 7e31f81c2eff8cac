"""Long curves that wander over the page and cross one another."""

from itertools import islice
from random import Random

import numpy as np

from impasto.suites.figures_hard.drawing import LineDrawing, require
from impasto.suites.figures_hard.geometry import CENTRE, Path, random_point, resampled, turn

STEP, MOVE = 10, 9
"""A curve grows by `MOVE` steps at a time."""
CLEARANCE, LEAST_SINE = 17, 0.55
"""Lines nearer than this must be crossing at an angle of over 33°."""
RIM = 478
CANDIDATES = 3


def tangles(drawing: LineDrawing, curves: int, length: int, radius: int, crossings: int) -> None:
    """There are `curves` curves of this `length`, with at least this many `crossings`.

    None bends more tightly than `radius`.
    """
    taken = np.empty((2, 0), complex)
    for index in range(curves):
        tries = (_wander(drawing.random, taken, length, radius) for _ in range(40))
        found = list(islice((curve for curve in tries if curve is not None), CANDIDATES))
        require(found)
        curve = max(found, key=lambda new: _coverage(np.concatenate([taken[0], new[0]])))
        taken = np.concatenate([taken, curve], axis=1)
        colour = drawing.inks[index % 4]
        drawing.add("curve", colour, resampled(curve[0], STEP * 1.5), smooth=True)
    require(_count_crossings(taken[0]) >= crossings)


def _wander(random: Random, taken: Path, length: int, radius: int) -> Path | None:
    """A row of points and a row of headings. It backs out of dead ends."""
    curve = np.array([[random_point(random, 200)], [turn(random.uniform(0, 360))]])
    bends, failures = [0.0], 0
    for attempt in range(length // 5):
        bend = (
            random.choice([-1, 1, np.sign(bends[-1])]) * random.uniform(0.2, 1) ** 2 * STEP / radius
        )
        easing = np.minimum(np.arange(1, MOVE + 1) / 4, 1)
        headings = curve[1, -1] * np.exp(1j * (bends[-1] + (bend - bends[-1]) * easing).cumsum())
        points = curve[0, -1] + STEP * headings.cumsum()
        if _is_clear(points, headings, np.concatenate([taken, curve[:, :-3]], axis=1)):
            curve, failures = np.concatenate([curve, [points, headings]], axis=1), 0
            bends.append(bend)
            if STEP * curve.shape[1] >= length:
                return curve
        elif (failures := failures + 1) > 4:
            kept = max(1, len(bends) - random.randint(1, 3))
            curve, bends, failures = curve[:, : 1 + MOVE * (kept - 1)], bends[:kept], 0
            if kept == 1 and attempt > 20:
                break
    return None


def _count_crossings(points: Path) -> int:
    """Of the steps from each point to the next. The jump to another curve is no step."""
    steps = np.diff(points)
    starts, steps = points[:-1][abs(steps) < 2 * STEP], steps[abs(steps) < 2 * STEP]
    one, other = np.nonzero(np.triu(abs(starts[:, None] - starts) < 2 * STEP, 2))
    offset, turning = starts[other] - starts[one], (steps[one].conjugate() * steps[other]).imag
    shares = [(offset.conjugate() * steps[k]).imag / (turning + 1e-12) for k in (one, other)]
    return int(np.all([(share >= 0) & (share < 1) for share in shares], axis=0).sum())


def _coverage(points: Path) -> int:
    """How many squares of the page the points lie in."""
    return len(np.unique((points / 128).round()))


def _is_clear(points: Path, headings: Path, taken: Path) -> bool:
    if abs(points - CENTRE).max() > RIM:
        return False
    others, ways = taken[:, abs(taken[0] - points[MOVE // 2]) < STEP * MOVE / 2 + CLEARANCE]
    new, old = np.nonzero(abs(points[:, None] - others) < CLEARANCE)
    return bool((abs((headings[new] / ways[old]).imag) > LEAST_SINE).all())
