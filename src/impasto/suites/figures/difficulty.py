"""Difficulty, measured on a figure's strokes."""

import math
from bisect import bisect
from collections import Counter
from dataclasses import asdict, dataclass

import numpy as np
from numpy.typing import NDArray

from impasto.suites.figures.shapes import SIDE, rounded
from impasto.suites.figures.sketch import Sketch

WEIGHTS = {"strokes": 0.8, "curvature": 0.3, "crossings": 0.15, "fineness": 0.3, "count": 0.2}
TIER_STARTS = (5.25, 6.75, 8.0)
TIERS = len(TIER_STARTS) + 1


@dataclass(frozen=True)
class Properties:
    strokes: int
    curvature: float
    """How far the pen turns within its strokes, in full turns."""
    crossings: int
    fineness: float
    """The page's side over the extent of a small stroke: that at the lower quartile."""
    count: int
    """The size of the largest group of like parts."""

    @property
    def difficulty(self) -> float:
        terms = (WEIGHTS[name] * math.log2(1 + value) for name, value in asdict(self).items())
        return rounded(sum(terms), 2)

    @property
    def tier(self) -> int:
        return 1 + bisect(TIER_STARTS, self.difficulty)


def measure(sketch: Sketch) -> Properties:
    strokes = [shape.points for piece in sketch.pieces for shape in piece.shapes]
    lengths = [len(stroke) for stroke in strokes]
    # Whole numbers make every test of a crossing exact, and so the same on any machine.
    points = np.rint(np.array([point for stroke in strokes for point in stroke]).round(6))
    owner = np.repeat(np.arange(len(strokes)), lengths)
    firsts = np.cumsum([0, *lengths[:-1]])
    sides = np.maximum.reduceat(points, firsts) - np.minimum.reduceat(points, firsts)
    extents = np.sort(sides.max(axis=1))
    within = owner[1:] == owner[:-1]
    starts, ends = points[:-1][within], points[1:][within]
    groups = Counter(piece.name for piece in sketch.pieces if piece.counted)
    return Properties(
        strokes=len(strokes),
        curvature=rounded(_turning(ends - starts, owner[1:][within]) / math.tau, 1),
        crossings=_crossings(starts, ends),
        fineness=rounded(SIDE / max(float(extents[len(extents) // 4]), 1), 1),
        count=max(groups.values(), default=1),
    )


def _turning(steps: NDArray[np.float64], owner: NDArray[np.int64]) -> float:
    before, after = steps[:-1], steps[1:]
    angles = np.arctan2(_cross(before, after), (before * after).sum(axis=1))
    return float(np.abs(angles[owner[1:] == owner[:-1]]).sum())


def _crossings(starts: NDArray[np.float64], ends: NDArray[np.float64]) -> int:
    left, top = np.minimum(starts, ends).T.astype(np.int16, order="C")
    right, bottom = np.maximum(starts, ends).T.astype(np.int16, order="C")
    reaches = (left[:, None] <= right) & (top[:, None] <= bottom)
    one, other = np.divmod(np.flatnonzero(reaches & reaches.T), len(starts))
    a, b, c, d = starts[one], ends[one], starts[other], ends[other]
    splits_other = _cross(b - a, c - a) * _cross(b - a, d - a) < 0
    splits_one = _cross(d - c, a - c) * _cross(d - c, b - c) < 0
    return int((splits_one & splits_other).sum()) // 2


def _cross(a: NDArray[np.float64], b: NDArray[np.float64]) -> NDArray[np.float64]:
    return a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]
