"""How well each sample of one surface is matched by another surface, in place and in facing."""

import math
from itertools import product

import numpy as np

from impasto.kernels import compiled, inlined
from impasto.media.solid.score.rays import Floats, Indices
from impasto.media.solid.score.surface import RADIUS, SPACING, OuterSurface

NEAR, FAR = 1.0, 5.0
"""Credit is 1 up to the first distance, and falls evenly to 0 at the tolerance, `FAR` at most."""
FACING = 4.0
"""The distance that a difference of 1 between two normals counts for."""
DISC = SPACING / 2
"""A sample stands for a disc of this radius, so that the gaps between samples cost nothing."""
_SAME_WAY = 0.97
"""The cosine above which normals agree, since a sample of a thin wire has no exact normal."""
_SUPPORT_RADIUS, _FULL_SUPPORT = 3.0, 20.0
"""A sample with this much area near it, and facing its way, is part of a broad surface."""
_CELL = 4.0
_CELLS = int(2 * RADIUS / _CELL) + 6
_CORNER = RADIUS + 2.5 * _CELL
# Columns of cells round a sample's own. Near ones come first, since each match narrows the search.
_COLUMNS = np.array(sorted(product(range(-2, 3), repeat=2), key=lambda step: math.hypot(*step)))
_STILL = np.zeros(3)


class SurfaceIndex:
    """A surface's samples, sorted by place."""

    def __init__(self, surface: OuterSurface) -> None:
        self.surface = surface
        x, y, z = ((surface.points + _CORNER) / _CELL).astype(np.int32).T
        cells = (x * _CELLS + y) * _CELLS + z
        order = np.argsort(cells, kind="stable")
        self._rows = np.column_stack([surface.points, surface.normals, surface.areas])[order]
        lengths = np.diff(cells[order], prepend=-1, append=_CELLS**3)
        self._starts = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
        self._supports = np.empty(len(order))
        self._supports[order] = self._rows[:, 6] = _supports(self._rows, self._starts)

    def covers(self, target: "SurfaceIndex", tolerance: float, shift: Floats = _STILL) -> Floats:
        """Credit for each of the target's samples, if this surface were moved by `shift`.

        A speck or a sliver cannot stand for a broad surface.
        """
        surface, needs = target.surface, target._supports / 2
        return self._matches(surface.points - shift, surface.normals, needs, tolerance)[0]

    def confirms(self, model: OuterSurface, tolerance: float, shift: Floats = _STILL) -> Floats:
        """Credit for each of the model's samples, if it were moved by `shift`."""
        return self._matches(model.points + shift, model.normals, 1e-9, tolerance)[0]

    def shift_onto(self, target: OuterSurface) -> Floats:
        """The small move that lays this surface best on the target, by least squares."""
        step = len(target.points) // 1000 + 1
        points, normals, shift = target.points[::step], target.normals[::step], np.zeros(3)
        for _ in range(3):
            credits, matches = self._matches(points - shift, normals, 1e-9, FAR)
            found = credits > 0
            facing = normals[found]
            gaps = ((points[found] - shift - self._rows[matches[found], :3]) * facing).sum(axis=1)
            spread = (facing[:, None] * facing[:, :, None]).sum(axis=0) + np.eye(3)
            shift = (shift + np.linalg.solve(spread, (facing * gaps[:, None]).sum(axis=0))).round(2)
        return shift

    def _matches(
        self, points: Floats, normals: Floats, needs: Floats | float, tolerance: float
    ) -> tuple[Floats, Indices]:
        asked = np.column_stack([points, normals, np.broadcast_to(needs, len(points))])
        return _best_matches(asked, self._rows, self._starts, tolerance)


@inlined
def _within(
    x: float, y: float, z: float, reach: float, step: int, starts: Indices
) -> tuple[np.uint32, np.uint32]:
    """The run of rows in one of `_COLUMNS` that may be within reach of a place."""
    x, y, z = (x + _CORNER) / _CELL, (y + _CORNER) / _CELL, (z + _CORNER) / _CELL
    i, j = int(x) + _COLUMNS[step, 0], int(y) + _COLUMNS[step, 1]
    across, along = max(i - x, x - i - 1, 0.0), max(j - y, y - j - 1, 0.0)
    left = (reach / _CELL) ** 2 - across * across - along * along
    if left <= 0:
        return np.uint32(0), np.uint32(0)
    column, rise = (i * _CELLS + j) * _CELLS, math.sqrt(left)
    return np.uint32(starts[column + int(z - rise)]), np.uint32(starts[column + int(z + rise) + 1])


@compiled
def _supports(rows: Floats, starts: Indices) -> Floats:
    """From 0 to 1. A row is a place, a normal and an area."""
    supports = np.empty(len(rows))
    for index in range(len(rows)):
        x, y, z = rows[index, 0], rows[index, 1], rows[index, 2]
        nx, ny, nz = rows[index, 3], rows[index, 4], rows[index, 5]
        area = 0.0
        for step in range(9):
            first, end = _within(x, y, z, _SUPPORT_RADIUS, step, starts)
            for j in range(first, end):
                apart = (x - rows[j, 0]) ** 2 + (y - rows[j, 1]) ** 2 + (z - rows[j, 2]) ** 2
                turn = 2 * FACING**2 * (1 - nx * rows[j, 3] - ny * rows[j, 4] - nz * rows[j, 5])
                area += rows[j, 6] * (apart + turn < _SUPPORT_RADIUS**2)
        supports[index] = min(area / _FULL_SUPPORT, 1.0)
    return supports


@compiled
def _best_matches(
    asked: Floats, rows: Floats, starts: Indices, tolerance: float
) -> tuple[Floats, Indices]:
    """Credits, and the rows that earn them. A row is a place, a normal and a support."""
    credits, matches = np.zeros(len(asked)), np.empty(len(asked), np.int32)
    for index in range(len(asked)):
        x, y, z = asked[index, 0], asked[index, 1], asked[index, 2]
        nx, ny, nz = asked[index, 3], asked[index, 4], asked[index, 5]
        if not max(abs(x), abs(y), abs(z)) <= RADIUS:
            continue
        best, reach = 0.0, tolerance + DISC
        for step in range(len(_COLUMNS)):
            # Beyond the first nine, a column is at least a whole cell away.
            if best == 1 or (step == 9 and reach <= _CELL):
                break
            first, end = _within(x, y, z, reach, step, starts)
            for j in range(first, end):
                dx, dy, dz = x - rows[j, 0], y - rows[j, 1], z - rows[j, 2]
                apart = dx * dx + dy * dy + dz * dz
                cosine = nx * rows[j, 3] + ny * rows[j, 4] + nz * rows[j, 5]
                turn = 2 * FACING**2 * max(_SAME_WAY - cosine, 0.0)
                if apart + turn >= reach * reach:
                    continue
                above = (dx * rows[j, 3] + dy * rows[j, 4] + dz * rows[j, 5]) ** 2
                beside = max(math.sqrt(max(apart - above, 0.0)) - DISC, 0.0)
                distance = math.sqrt(above + beside * beside + turn)
                credit = min((tolerance - distance) / (tolerance - NEAR), 1.0)
                credit *= min(rows[j, 6] / asked[index, 6], 1.0)
                if credit > best:
                    best, matches[index] = credit, j
                    reach = tolerance + DISC - credit * (tolerance - NEAR)
        credits[index] = best
    return credits, matches
