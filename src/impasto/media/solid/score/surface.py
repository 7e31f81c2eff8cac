"""The outer surface of a mesh, as evenly spread samples.

Samples come from rays and not from triangles. So they do not depend on how the surface is
triangulated, cut into parts or flipped, and hidden or repeated faces give none.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from impasto.kernels import compiled
from impasto.media.solid.score.rays import Floats, Indices, outermost

RADIUS = 100.0
"""Rays sample the ball of this radius round the origin. A target reaches 87 at most."""
SPACING = 1.5
"""Between rays, and between samples."""
_AXES = 40
"""Each is looked along from both ends."""
_FULL_EXPOSURE = 0.25
"""Surface counts in full if it gets this share of the rays that open surface gets."""
_SAME_FACING = 0.75
"""The cosine above which two hits in one cell are one sample."""
_OFFSET = 0.381966
"""Keeps rays and the walls of cells off the round numbers at which models have edges."""


@dataclass(frozen=True)
class OuterSurface:
    points: Floats
    normals: Floats
    """Towards the side that is seen."""
    areas: Floats
    """What each counts for: less on a sliver, or in a place that can hardly be seen."""
    faces: Indices
    """A face of the mesh on which each lies."""
    far_points: Floats
    far_areas: Floats
    """Surface beyond `RADIUS`, seen or not. None of it can be right."""


def outer_surface(vertices: NDArray[np.floating], faces: NDArray[np.integer]) -> OuterSurface:
    points = np.ascontiguousarray(vertices, np.float64)
    faces = np.array(faces, np.int32, order="C")
    low = np.floor(points.min(axis=0, initial=RADIUS).clip(-RADIUS) / SPACING) - 1 - _OFFSET
    cells = (points.max(axis=0, initial=-RADIUS).clip(None, RADIUS) / SPACING - low + 2).clip(1)
    last = np.full(cells.astype(int), -1, np.int32)
    side = int(2 * RADIUS / SPACING) + 2
    sums = np.empty((2 * _AXES * side**2, 10))
    links = np.empty((len(sums), 2), np.int32)
    count = _cast(points / SPACING, faces, _FRAMES, side, low, last, sums, links)

    hits, normals = sums[:count, 6], sums[:count, 3:6]
    normals = normals / np.sqrt((normals**2).sum(axis=1))[:, None]
    # The mean area of a plane in each cell that it touches.
    whole = SPACING**2 / np.abs(normals).sum(axis=1)
    areas = np.minimum(whole, hits * SPACING**2 / (_AXES / 2) / _FULL_EXPOSURE)
    places = sums[:count, :3] * (SPACING / hits[:, None])
    far = _beyond_radius(points, faces)
    return OuterSurface(places, normals, areas, links[:count, 1].copy(), *far)


def _frames() -> Floats:
    """Two directions across each axis, and then the axis. The axes cover a hemisphere evenly."""
    steps = np.arange(_AXES) + 0.5
    up, turn = steps / _AXES, steps * math.pi * (3 - math.sqrt(5))
    level = np.sqrt(1 - up**2)
    axes = np.column_stack([level * np.cos(turn), level * np.sin(turn), up])
    across = np.cross(axes, (0.53, 0.31, 0.79))
    across /= np.linalg.norm(across, axis=1)[:, None]
    # Rounded, since sines differ in their last digit from one processor to another.
    return np.stack([across, np.cross(axes, across), axes], axis=1).round(9)


_FRAMES = _frames()


@compiled
def _cast(
    points: Floats,
    faces: Indices,
    frames: Floats,
    side: int,
    low: Floats,
    last: Indices,
    sums: Floats,
    links: Indices,
) -> int:
    """Gather the first and last hit of every ray into samples, and return how many there are.

    Lengths are in steps of `SPACING`.
    A row of `sums` is the sum of its hits' places and normals, their number, and the first normal.
    A row of `links` is the sample before it in its cell, and its face. `last` has each cell's last.
    """
    depths, met = np.empty((2, side, side)), np.empty((2, side, side), np.int32)
    seen, normals = np.empty((len(points), 3)), np.empty((len(faces), 3))
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        for k in range(3):
            i, j = (k + 1) % 3, (k + 2) % 3
            normals[face, k] = (points[b, i] - points[a, i]) * (points[c, j] - points[a, j]) - (
                points[b, j] - points[a, j]
            ) * (points[c, i] - points[a, i])
        size = math.sqrt(normals[face, 0] ** 2 + normals[face, 1] ** 2 + normals[face, 2] ** 2)
        for k in range(3):
            normals[face, k] /= size

    count, middle = 0, side / 2 - _OFFSET
    for f in frames:
        left, right, top, bottom = float(side), 0.0, float(side), 0.0
        for at in range(len(points)):
            x, y, z = points[at, 0], points[at, 1], points[at, 2]
            seen[at, 0] = f[0, 0] * x + f[0, 1] * y + f[0, 2] * z + middle
            seen[at, 1] = f[1, 0] * x + f[1, 1] * y + f[1, 2] * z + middle
            seen[at, 2] = f[2, 0] * x + f[2, 1] * y + f[2, 2] * z
            left, right = min(left, seen[at, 0]), max(right, seen[at, 0])
            top, bottom = min(top, seen[at, 1]), max(bottom, seen[at, 1])
        depths.fill(math.inf)
        outermost(seen, faces, depths, met)
        first_row, end_row = int(max(top, 0.0)), int(min(bottom + 1, side))
        first_column, end_column = int(max(left, 0.0)), int(min(right + 1, side))
        for end in range(2):
            sign = 1.0 - 2 * end
            for row in range(first_row, end_row):
                for column in range(first_column, end_column):
                    u, v, w = column - middle, row - middle, sign * depths[end, row, column]
                    if not u * u + v * v + w * w < (RADIUS / SPACING) ** 2:
                        continue
                    face = met[end, row, column]
                    nx, ny, nz = normals[face, 0], normals[face, 1], normals[face, 2]
                    if sign * (nx * f[2, 0] + ny * f[2, 1] + nz * f[2, 2]) > 0:
                        nx, ny, nz = -nx, -ny, -nz
                    x = f[0, 0] * u + f[1, 0] * v + f[2, 0] * w
                    y = f[0, 1] * u + f[1, 1] * v + f[2, 1] * w
                    z = f[0, 2] * u + f[1, 2] * v + f[2, 2] * w
                    i, j, k = int(x - low[0]), int(y - low[1]), int(z - low[2])
                    # Rounding can throw a hit on a face that is seen edge on, or has no area.
                    in_grid = i < last.shape[0] and j < last.shape[1] and k < last.shape[2]
                    if not in_grid or min(i, j, k) < 0 or math.isnan(nx):
                        continue
                    at = last[i, j, k]
                    while at >= 0 and (
                        nx * sums[at, 7] + ny * sums[at, 8] + nz * sums[at, 9] < _SAME_FACING
                    ):
                        at = links[at, 0]
                    if at < 0:
                        at, count = count, count + 1
                        links[at, 0], links[at, 1], last[i, j, k] = last[i, j, k], face, at
                        for value in range(7):
                            sums[at, value] = 0
                        sums[at, 7], sums[at, 8], sums[at, 9] = nx, ny, nz
                    total = sums[np.uint32(at)]
                    total[0], total[1], total[2] = total[0] + x, total[1] + y, total[2] + z
                    total[3], total[4], total[5] = total[3] + nx, total[4] + ny, total[5] + nz
                    total[6] += 1
    return count


def _beyond_radius(points: Floats, faces: Indices) -> tuple[Floats, Floats]:
    """The places outside the ball, of three on each face, and the area that each stands for."""
    outside = (points**2).sum(axis=1) > RADIUS**2
    a, b, c = points[faces[outside[faces].any(axis=1)].T if outside.any() else faces[:0].T]
    places = np.concatenate([(a + b + c + 3 * corner) / 6 for corner in (a, b, c)])
    areas = np.tile(np.sqrt((np.cross(b - a, c - a) ** 2).sum(axis=1)) / 6, 3)
    far = ((places**2).sum(axis=1) > RADIUS**2) & (areas > 0)
    return places[far], areas[far]
