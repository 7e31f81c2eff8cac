"""How well each sample of one surface is matched by another surface, in place and in facing."""

import math

import numpy as np
from numba import njit

from impasto.media.solid.score.rays import Floats, Indices
from impasto.media.solid.score.surface import RADIUS, SPACING, Surface

NEAR, FAR = 1.0, 5.0
"""Credit is 1 up to the first distance, and falls evenly to 0 at the second."""
FACING = 4.0
"""The distance that a difference of 1 between two normals counts for."""
DISC = SPACING / 2
"""A sample stands for a disc of this radius, so that the gaps between samples cost nothing."""
_SUPPORT_RADIUS, _FULL_SUPPORT = 3.0, 20.0
"""A sample with this much area near it, and facing its way, is part of a broad surface."""
_CELL = FAR + DISC
_CELLS = int(2 * RADIUS / _CELL) + 4
# Columns of cells round a sample's own, which comes first because a full match ends the search.
_COLUMNS = np.array([(x * _CELLS + y) * _CELLS for x in (0, -1, 1) for y in (0, -1, 1)])
_STILL = np.zeros(3)


class SurfaceIndex:
    """A surface's samples, sorted by place."""

    def __init__(self, surface: Surface) -> None:
        self.surface = surface
        cells = _cells(surface.points)
        order = np.argsort(cells, kind="stable")
        rows = np.column_stack([surface.points, surface.normals, surface.areas])
        self._starts = np.cumsum(np.bincount(cells + 1, minlength=_CELLS**3 + 1)).astype(np.int32)
        self._rows = rows[order]
        self._supports = _supports(rows, cells, self._rows, self._starts)
        self._rows[:, 6] = self._supports[order]

    def covers(self, target: "SurfaceIndex", shift: Floats = _STILL) -> Floats:
        """Credit for each of the target's samples, if this surface were moved by `shift`.

        A speck or a sliver cannot stand for a broad surface.
        """
        surface = target.surface
        return self._matches(surface.points - shift, surface.normals, target._supports / 2)[0]

    def confirms(self, model: Surface, shift: Floats = _STILL) -> Floats:
        """Credit for each of the model's samples, if it were moved by `shift`."""
        return self._matches(model.points + shift, model.normals, 1e-9)[0]

    def shift_onto(self, target: Surface) -> Floats:
        """The small move that lays this surface best on the target, by least squares."""
        step = len(target.points) // 1500 + 1
        points, normals, shift = target.points[::step], target.normals[::step], np.zeros(3)
        for _ in range(4):
            credits, matches = self._matches(points - shift, normals, 1e-9)
            found = credits > 0
            facing = normals[found]
            gaps = ((points[found] - shift - self._rows[matches[found], :3]) * facing).sum(axis=1)
            spread = (facing[:, None] * facing[:, :, None]).sum(axis=0) + np.eye(3)
            shift = (shift + np.linalg.solve(spread, (facing * gaps[:, None]).sum(axis=0))).round(2)
        return shift

    def _matches(
        self, points: Floats, normals: Floats, needs: Floats | float
    ) -> tuple[Floats, Indices]:
        asked = np.column_stack([points, normals, np.broadcast_to(needs, len(points))])
        return _best_matches(asked, _cells(points), self._rows, self._starts)


def _cells(points: Floats) -> Indices:
    x, y, z = ((points + RADIUS) / _CELL + 1.5).clip(1, _CELLS - 2).astype(np.int32).T
    cells: Indices = (x * _CELLS + y) * _CELLS + z
    return cells


@njit(cache=True, nogil=True)
def _supports(asked: Floats, cells: Indices, rows: Floats, starts: Indices) -> Floats:
    """From 0 to 1. A row is a place, a normal and an area."""
    supports = np.empty(len(asked))
    for index in range(len(asked)):
        x, y, z = asked[index, 0], asked[index, 1], asked[index, 2]
        nx, ny, nz = asked[index, 3], asked[index, 4], asked[index, 5]
        area = 0.0
        for column in _COLUMNS:
            cell = cells[index] + column
            for j in range(np.uint32(starts[cell - 1]), np.uint32(starts[cell + 2])):
                apart = (x - rows[j, 0]) ** 2 + (y - rows[j, 1]) ** 2 + (z - rows[j, 2]) ** 2
                turn = 2 * FACING**2 * (1 - nx * rows[j, 3] - ny * rows[j, 4] - nz * rows[j, 5])
                area += rows[j, 6] * (apart + turn < _SUPPORT_RADIUS**2)
            if area >= _FULL_SUPPORT:
                break
        supports[index] = min(area / _FULL_SUPPORT, 1.0)
    return supports


@njit(cache=True, nogil=True, error_model="numpy")
def _best_matches(
    asked: Floats, cells: Indices, rows: Floats, starts: Indices
) -> tuple[Floats, Indices]:
    """Credits, and the rows that earn them. A row is a place, a normal and a support."""
    credits, matches = np.empty(len(asked)), np.empty(len(asked), np.int32)
    for index in range(len(asked)):
        x, y, z = asked[index, 0], asked[index, 1], asked[index, 2]
        nx, ny, nz = asked[index, 3], asked[index, 4], asked[index, 5]
        best, reach = 0.0, _CELL
        for column in _COLUMNS:
            cell = cells[index] + column
            for j in range(np.uint32(starts[cell - 1]), np.uint32(starts[cell + 2])):
                dx, dy, dz = x - rows[j, 0], y - rows[j, 1], z - rows[j, 2]
                apart = dx * dx + dy * dy + dz * dz
                turn = 2 * FACING**2 * (1 - nx * rows[j, 3] - ny * rows[j, 4] - nz * rows[j, 5])
                if apart + turn >= reach * reach:
                    continue
                above = (dx * rows[j, 3] + dy * rows[j, 4] + dz * rows[j, 5]) ** 2
                beside = max(math.sqrt(max(apart - above, 0.0)) - DISC, 0.0)
                distance = math.sqrt(max(above + beside * beside + turn, 0.0))
                credit = min((FAR - distance) / (FAR - NEAR), 1.0)
                credit *= min(rows[j, 6] / asked[index, 6], 1.0)
                if credit > best:
                    best, reach, matches[index] = credit, _CELL - credit * (FAR - NEAR), j
                if best == 1:
                    break
            if best == 1:
                break
        credits[index] = best
    return credits, matches
