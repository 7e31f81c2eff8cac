"""A depth buffer. Only exactly rounded operations are used, so every processor agrees."""

import math

import numpy as np
from numpy.typing import NDArray

from impasto.kernels import compiled

NOTHING = -1
FAR = 1e9


@compiled
def project(vertices: NDArray[np.float32], matrix: NDArray[np.float64]) -> NDArray[np.float64]:
    points = np.empty((len(vertices), 3))
    for index in range(len(vertices)):
        x, y, z = vertices[index, 0], vertices[index, 1], vertices[index, 2]
        for row in range(3):
            turned = matrix[row, 0] * x + matrix[row, 1] * y + matrix[row, 2] * z
            points[index, row] = turned + matrix[row, 3]
    return points


@compiled
def rasterise(
    points: NDArray[np.float64],
    faces: NDArray[np.int32],
    tie: float,
    depths: NDArray[np.float32],
    nearest: NDArray[np.int32],
) -> None:
    """Fill in the depth and the index of the nearest face at the centre of each pixel.

    Of two faces that are within `tie` of each other the later one shows, so they do not flicker.
    """
    height, width = depths.shape
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        if points[b, 1] < points[a, 1]:
            a, b = b, a
        if points[c, 1] < points[b, 1]:
            b, c = c, b
            if points[b, 1] < points[a, 1]:
                a, b = b, a
        ax, ay, az = points[a, 0], points[a, 1], points[a, 2]
        bx, by, bz = points[b, 0], points[b, 1], points[b, 2]
        cx, cy, cz = points[c, 0], points[c, 1], points[c, 2]
        top, bottom = max(math.ceil(ay - 0.5), 0), min(math.ceil(cy - 0.5), height)
        area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay)
        if top >= bottom or abs(area) < 1e-9:
            continue
        per_column = ((bz - az) * (cy - ay) - (cz - az) * (by - ay)) / area
        per_row = ((cz - az) * (bx - ax) - (bz - az) * (cx - ax)) / area
        long, upper, lower = (cx - ax) / (cy - ay), (bx - ax) / (by - ay), (cx - bx) / (cy - by)
        for row in range(top, bottom):
            y = row + 0.5
            one = ax + (y - ay) * long
            other = ax + (y - ay) * upper if y < by else bx + (y - by) * lower
            left = max(math.ceil(min(one, other) - 0.5), 0)
            right = min(math.ceil(max(one, other) - 0.5), width)
            start = az + (y - ay) * per_row + (0.5 - ax) * per_column
            # Without a branch or a signed index, this loop is vectorised.
            line = np.uint64(row)
            for column in range(np.uint64(min(left, width)), np.uint64(max(right, 0))):
                depth = np.float32(start + np.int32(column) * per_column)
                is_nearer = depth < depths[line, column] + np.float32(tie)
                depths[line, column] = depth if is_nearer else depths[line, column]
                nearest[line, column] = np.int32(face) if is_nearer else nearest[line, column]
