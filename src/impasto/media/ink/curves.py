"""Curves as polylines."""

import math

import numpy as np
from numba import njit
from numpy.typing import NDArray

TOLERANCE = 0.05
MAX_SEGMENTS = 512


@njit(cache=True, nogil=True)
def flatten_beziers(curves: NDArray[np.float64]) -> NDArray[np.float64]:
    """Flatten joined cubic Béziers, n × 4 × 2."""
    counts = np.empty(len(curves), np.int64)
    for index in range(len(curves)):
        # Wang's bound: the segments needed follow from the largest second difference.
        bend = 0.0
        for k in range(2):
            dx = curves[index, k, 0] - 2 * curves[index, k + 1, 0] + curves[index, k + 2, 0]
            dy = curves[index, k, 1] - 2 * curves[index, k + 1, 1] + curves[index, k + 2, 1]
            bend = max(bend, math.sqrt(dx * dx + dy * dy))
        counts[index] = min(max(math.ceil(math.sqrt(0.75 * bend / TOLERANCE)), 1), MAX_SEGMENTS)

    path = np.empty((counts.sum() + 1, 2))
    path[0, 0], path[0, 1] = curves[0, 0, 0], curves[0, 0, 1]
    at = 1
    for index in range(len(curves)):
        for step in range(1, counts[index] + 1):
            t = step / counts[index]
            s = 1 - t
            for axis in range(2):
                path[at, axis] = (
                    s * s * s * curves[index, 0, axis]
                    + 3 * s * s * t * curves[index, 1, axis]
                    + 3 * s * t * t * curves[index, 2, axis]
                    + t * t * t * curves[index, 3, axis]
                )
            at += 1
    return path


@njit(cache=True, nogil=True)
def flatten_spline(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """Flatten a Catmull-Rom spline. One that ends where it began is smooth at the seam too."""
    last = len(points) - 1
    closed = last > 2 and points[0, 0] == points[last, 0] and points[0, 1] == points[last, 1]
    curves = np.empty((last, 4, 2))
    for index in range(last):
        before = index - 1 if index > 0 else last - 1 if closed else 0
        after = index + 2 if index + 1 < last else 1 if closed else last
        for axis in range(2):
            start, end = points[index, axis], points[index + 1, axis]
            curves[index, 0, axis] = start
            curves[index, 1, axis] = start + (end - points[before, axis]) / 6
            curves[index, 2, axis] = end - (points[after, axis] - start) / 6
            curves[index, 3, axis] = end
    return flatten_beziers(curves)
