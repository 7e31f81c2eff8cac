"""Points, poses and outlines. Angles are in degrees."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

Vector = NDArray[np.float64]
Points = Sequence[Vector] | Vector
Outline = Sequence[tuple[float, float]]


def vector(x: float = 0, y: float = 0, z: float = 0) -> Vector:
    return np.array([x, y, z], np.float64)


UP = vector(z=1)


def unit(direction: Vector) -> Vector:
    return direction / math.hypot(*direction)


def cross(a: Vector, b: Vector) -> Vector:
    """Many times quicker than NumPy's for one pair."""
    return vector(a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def between(start: Vector, end: Vector, share: float) -> Vector:
    return start + (end - start) * share


def along(path: Points, share: float) -> tuple[Vector, Vector]:
    """The point at a share of a path's segments, and the path's direction there."""
    place = share * (len(path) - 1)
    index = min(int(place), len(path) - 2)
    start, end = path[index], path[index + 1]
    return between(start, end, place - index), unit(end - start)


def polar(radius: float, angle: float) -> tuple[float, float]:
    return radius * math.cos(math.radians(angle)), radius * math.sin(math.radians(angle))


def star(points: int, profile: Outline) -> Outline:
    """A profile of (share of one period, radius), repeated round a circle."""
    return [polar(r, 360 * (n + share) / points) for n in range(points) for share, r in profile]


def rounded_rectangle(width: float, depth: float, radius: float) -> Outline:
    corners = (1, 1), (-1, 1), (-1, -1), (1, -1)
    return [
        (sx * (width / 2 - radius) + x, sy * (depth / 2 - radius) + y)
        for quarter, (sx, sy) in enumerate(corners)
        for x, y in (polar(radius, 90 * quarter + 22.5 * step) for step in range(5))
    ]


def leaf_outline(length: float, width: float) -> Outline:
    """From the origin along y."""
    side = [(width / 2 * math.sin(math.pi * (n / 6) ** 0.8), length * n / 6) for n in range(7)]
    return side + [(-x, y) for x, y in side[-2:0:-1]]


def scaled(outline: Outline, across: float, up: float) -> Outline:
    return [(x * across, y * up) for x, y in outline]


@dataclass(frozen=True)
class Pose:
    """A place and three axes. Calling it turns its own coordinates into the world's."""

    origin: Vector
    axes: Vector
    """As columns."""

    def __call__(self, x: float = 0, y: float = 0, z: float = 0) -> Vector:
        return self.origin + self.axes @ (x, y, z)

    def __matmul__(self, inner: "Pose") -> "Pose":
        return Pose(self(*inner.origin), self.axes @ inner.axes)

    @property
    def z(self) -> Vector:
        return self.axes[:, 2]

    def place(self, points: Any) -> Vector:
        placed: Vector = np.asarray(points, np.float64) @ self.axes.T + self.origin
        return placed

    def direction(self, x: float = 0, y: float = 0, z: float = 0) -> Vector:
        return unit(self.axes @ (x, y, z))

    def at(self, x: float = 0, y: float = 0, z: float = 0) -> "Pose":
        return Pose(self(x, y, z), self.axes)

    def turned(self, x: float = 0, y: float = 0, z: float = 0) -> "Pose":
        """About its own x, then y, then z, all as they were before the turn."""
        (cx, sx), (cy, sy), (cz, sz) = polar(1, x), polar(1, y), polar(1, z)
        turn = [
            [cz * cy, cz * sy * sx - sz * cx, cz * sy * cx + sz * sx],
            [sz * cy, sz * sy * sx + cz * cx, sz * sy * cx - cz * sx],
            [-sy, cy * sx, cy * cx],
        ]
        return Pose(self.origin, self.axes @ np.array(turn))

    def inverse(self) -> "Pose":
        return Pose(-self.axes.T @ self.origin, self.axes.T)

    def angles(self) -> Vector:
        """The arguments of `turned` that give these axes."""
        m = self.axes
        level = math.hypot(m[0, 0], m[1, 0])
        if level < 1e-9:
            x, z = math.atan2(-m[1, 2], m[1, 1]), 0.0
        else:
            x, z = math.atan2(m[2, 1], m[2, 2]), math.atan2(m[1, 0], m[0, 0])
        return np.degrees([x, math.atan2(-m[2, 0], level), z])


WORLD = Pose(vector(), np.eye(3))


def aimed(origin: Vector, z: Vector, y: Vector = UP) -> Pose:
    """A pose with that z axis, and its y axis as near to `y` as it can be."""
    z = unit(z)
    x = cross(y, z)
    x = unit(x if x @ x > 1e-9 else cross(vector(z[1], z[2], -z[0]), z))
    return Pose(origin, np.array([x, cross(z, x), z]).T)


def lying(origin: Vector, y: Vector, z: Vector = UP) -> Pose:
    """A pose with that y axis, and its z axis as near to `z` as it can be."""
    return aimed(origin, y, -z).turned(x=90)


class Clearance:
    """The space that is taken, as balls, so that parts can be kept apart."""

    def __init__(self) -> None:
        self._centres, self._radii = np.empty((0, 3)), np.empty(0)

    def room(self, points: Points) -> float:
        """The least distance from the points to what is taken."""
        return float(self.rooms(points).min())

    def rooms(self, points: Points) -> Vector:
        gaps: Vector = (cdist(points, self._centres) - self._radii).min(axis=1, initial=math.inf)
        return gaps

    def take(self, points: Points, radius: float) -> None:
        self._centres = np.concatenate([self._centres, points])
        self._radii = np.concatenate([self._radii, np.full(len(points), radius)])
