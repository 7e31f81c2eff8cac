"""Curves as polylines."""

import math

import numpy as np
from numpy.typing import NDArray

from impasto.kernels import compiled

TOLERANCE = 0.05
MAX_SEGMENTS = 512


@compiled
def flatten_beziers(curves: NDArray[np.float64]) -> NDArray[np.float64]:
    """Flatten joined cubic Béziers, n × 4 × 2."""
    counts = np.empty(len(curves), np.int64)
    total = 0
    for index in range(len(curves)):
        # Wang's bound: the segments needed follow from the largest second difference.
        bend = 0.0
        for k in range(2):
            dx = curves[index, k, 0] - 2 * curves[index, k + 1, 0] + curves[index, k + 2, 0]
            dy = curves[index, k, 1] - 2 * curves[index, k + 1, 1] + curves[index, k + 2, 1]
            bend = max(bend, math.sqrt(dx * dx + dy * dy))
        counts[index] = min(max(math.ceil(math.sqrt(0.75 * bend / TOLERANCE)), 1), MAX_SEGMENTS)
        total += counts[index]

    path = np.empty((total + 1, 2))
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


@compiled
def spline_beziers(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """A Catmull-Rom spline. One that ends where it began is smooth at the seam too."""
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
    return curves


@compiled
def direction(degrees: float) -> tuple[float, float]:
    """The cosine and sine, from their series, since a library's last digit varies by processor."""
    quarters = math.floor(degrees / 90 + 0.5)
    angle = (degrees - 90 * quarters) * (math.pi / 180)
    cosine = sine = 1.0
    for order in range(16, 0, -2):
        cosine = 1 - cosine * angle * angle / (order * (order - 1))
        sine = 1 - sine * angle * angle / (order * (order + 1))
    sine *= angle
    for _ in range(quarters % 4):
        cosine, sine = -sine, cosine
    return cosine, sine


@compiled
def flatten_arc(
    cx: float, cy: float, rx: float, ry: float, rotation: float, start: float, sweep: float
) -> NDArray[np.float64]:
    """Flatten an arc of an ellipse. Angles are in degrees, clockwise on the page from the right."""
    needed = abs(sweep) * (math.pi / 180) * math.sqrt(max(rx, ry) / (8 * TOLERANCE))
    count = min(max(math.ceil(needed), 8), 4 * MAX_SEGMENTS)
    across, down = direction(rotation)
    path = np.empty((count + 1, 2))
    for step in range(count + 1):
        cosine, sine = direction(start + sweep * step / count)
        x, y = rx * cosine, ry * sine
        path[step, 0], path[step, 1] = cx + x * across - y * down, cy + x * down + y * across
    return path
