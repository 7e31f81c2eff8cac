"""Casting parallel rays at triangles, one through each point (x, y) of a grid of whole numbers.

Two triangles that share an edge work it out alike, so that a ray meets exactly one of them. Only
exactly rounded operations are used, and the result is the same on every processor.
"""

import math

import numpy as np
from numpy.typing import NDArray

from impasto.kernels import compiled, helper, inlined

Floats = NDArray[np.float64]
Indices = NDArray[np.int32]


@inlined
def _first_ray(place: float, count: int) -> int:
    return math.ceil(min(max(place, 0.0), float(count)))


@helper
def _spans(
    points: Floats, faces: Indices, first: int, width: int, height: int, out: Floats
) -> tuple[int, int]:
    """List the runs of rays that meet the faces from `first` on, until `out` may be full.

    A row of `out` is: face, y, first x, last x + 1, depth at x = 0, depth's slope, and the face's
    signed area. Returns the next face and the number of rows.
    """
    count = 0
    for face in range(first, len(faces)):
        a, b, c = np.uint32(faces[face, 0]), np.uint32(faces[face, 1]), np.uint32(faces[face, 2])
        ax, ay, bx, by = points[a, 0], points[a, 1], points[b, 0], points[b, 1]
        cx, cy = points[c, 0], points[c, 1]
        top = _first_ray(min(ay, by, cy), height)
        bottom = _first_ray(max(ay, by, cy), height)
        columns = _first_ray(max(ax, bx, cx), width) - _first_ray(min(ax, bx, cx), width)
        area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
        if (bottom - top) * columns == 0 or area == 0:
            continue
        if count + bottom - top > len(out):
            return face, count
        az = points[a, 2]
        rise_b, rise_c = points[b, 2] - az, points[c, 2] - az
        slope_x = (rise_b * (cy - ay) - rise_c * (by - ay)) / area
        slope_y = (rise_c * (bx - ax) - rise_b * (cx - ax)) / area
        depth = az - slope_x * ax - slope_y * ay
        if ay > by:
            ax, ay, bx, by = bx, by, ax, ay
        if by > cy:
            bx, by, cx, cy = cx, cy, bx, by
        if ay > by:
            ax, ay, bx, by = bx, by, ax, ay
        long, upper, lower = (cx - ax) / (cy - ay), (bx - ax) / (by - ay), (cx - bx) / (cy - by)
        for y in range(top, bottom):
            one = _first_ray(ax + (y - ay) * long, width)
            other = _first_ray(ax + (y - ay) * upper if y < by else bx + (y - by) * lower, width)
            out[count, 0], out[count, 1] = face, y
            out[count, 2], out[count, 3] = min(one, other), max(one, other)
            out[count, 4], out[count, 5], out[count, 6] = depth + slope_y * y, slope_x, area
            count += one != other
    return len(faces), count


@compiled
def outermost(points: Floats, faces: Indices, depths: Floats, met: Indices) -> None:
    """Lower `depths[0]` to each ray's least depth, and `depths[1]` to minus its greatest.

    `met` gets the faces at those depths.
    """
    _, height, width = depths.shape
    rows, face = np.empty((height + 512, 7)), 0
    while face < len(faces):
        face, count = _spans(points, faces, face, width, height, rows)
        for row in range(count):
            index, y = np.int32(rows[row, 0]), np.uint32(rows[row, 1])
            start, slope = rows[row, 4], rows[row, 5]
            for x in range(np.uint32(rows[row, 2]), np.uint32(rows[row, 3])):
                depth = start + slope * x
                if depth < depths[0, y, x]:
                    depths[0, y, x], met[0, y, x] = depth, index
                if -depth < depths[1, y, x]:
                    depths[1, y, x], met[1, y, x] = -depth, index


@compiled
def vote_inside(points: Floats, faces: Indices, votes: NDArray[np.int8]) -> None:
    """Add 1 to `votes[y, x, depth]` where the ray is inside the mesh, and take 1 where it is not.

    Counting entries against exits unites pieces that overlap. A ray on which they do not balance
    has met flipped faces, and counts crossings. With an odd number it has passed through a hole,
    and does not vote.
    """
    height, width, length = votes.shape
    turns = np.zeros((height, width, length + 1, 2), np.int16)
    rows, face = np.empty((height + 512, 7)), 0
    while face < len(faces):
        face, count = _spans(points, faces, face, width, height, rows)
        for row in range(count):
            y, side = int(rows[row, 1]), int(rows[row, 6] > 0)
            for x in range(np.uint32(rows[row, 2]), np.uint32(rows[row, 3])):
                turns[y, x, _first_ray(rows[row, 4] + rows[row, 5] * x, length), side] += 1
    for y in range(height):
        for x in range(width):
            balance = 0
            for step in range(length + 1):
                balance += turns[y, x, step, 0] - turns[y, x, step, 1]
            if balance & 1:
                continue
            mask, winding = (1 if balance else -1), 0
            for step in range(length):
                winding += turns[y, x, step, 0] - turns[y, x, step, 1]
                votes[y, x, step] += 1 if winding & mask else -1
