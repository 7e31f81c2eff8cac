"""Points, paths and trees that fill a ball, so that they overlap in every view."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from impasto.suites.solids.chance import Chance
from impasto.suites.solids.geometry import WORLD, Clearance, Pose, Vector

RADIUS = 50
_CHOICES = 8


def spacing(count: int) -> float:
    """The side of each point's share of the ball."""
    return float(RADIUS * (4.19 / count) ** (1 / 3))


def _numbers(r: Chance) -> np.random.RandomState:
    """Unlike NumPy's newer generators, this one gives the same numbers in every version."""
    return np.random.RandomState(r.getrandbits(32))


def _units(vectors: Vector) -> Vector:
    units: Vector = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return units


def scattered(r: Chance, count: int) -> Vector:
    """Each point is the one of a few choices that is farthest from the earlier points."""
    numbers = _numbers(r)
    depths = RADIUS * numbers.random_sample((count, _CHOICES, 1)) ** 0.4
    choices = _units(numbers.standard_normal((count, _CHOICES, 3))) * depths
    points = choices[:, 0].copy()
    for n in range(1, count):
        points[n] = choices[n, cdist(choices[n], points[:n]).min(axis=1).argmax()]
    return points


class Walker:
    """Makes paths that keep clear of one another, and of their own images under `motions`."""

    def __init__(self, r: Chance, points: int, motions: Sequence[Pose] = ()) -> None:
        self._numbers, self._taken = _numbers(r), Clearance()
        self._motions, self._enough = [WORLD, *motions], 0.7 * spacing(points * (1 + len(motions)))

    def curve(self, start: Vector, heading: Vector, steps: int, step: float, bend: float) -> Vector:
        """`bend` is the typical turn at each step, in radians."""
        path = [start]
        for turns in self._numbers.standard_normal((steps, _CHOICES, 3)) * bend * 0.7:
            inward = path[-1] * -max(np.linalg.norm(path[-1]) / RADIUS - 0.8, 0) * 4 / RADIUS
            self._extend(path, _units(_units(heading) + turns + inward) * step)
            heading = path[-1] - path[-2]
        return np.array(path)

    def square(self, start: Vector, steps: int, shortest: float, longest: float) -> Vector:
        """Every run follows x, y or z, and every turn is a right angle."""
        path, axis = [start], 0
        for lengths in self._numbers.uniform(shortest, longest, (steps, _CHOICES, 1)):
            ways = np.delete(np.eye(3), axis, axis=0)
            ways = self._numbers.permutation(np.vstack([ways, -ways] * (_CHOICES // 4)))
            self._extend(path, ways * lengths)
            axis = int(np.abs(path[-1] - path[-2]).argmax())
        return np.array(path)

    def _extend(self, path: list[Vector], moves: Vector) -> None:
        ends = path[-1] + moves
        at_end, half_way = self._taken.rooms(np.vstack([ends, ends - moves / 2])).reshape(2, -1)
        room = np.minimum(np.minimum(at_end, 1.5 * half_way), self._enough)
        outside = np.maximum(np.linalg.norm(ends, axis=1) - RADIUS, 0)
        path.append(ends[(room - 2 * outside).round(6).argmax()])
        # The newest piece is left free, or the path could never bend.
        if len(path) > 2:
            piece = [path[-3], (path[-3] + path[-2]) / 2]
            self._taken.take(np.vstack([motion.place(piece) for motion in self._motions]), 0)


@dataclass(frozen=True)
class Branch:
    path: Vector
    """From the point at which it leaves a thicker branch, to a tip."""
    load: int
    """The number of points that it carries."""


def tree(root: Vector, points: Vector) -> list[Branch]:
    """Each point joins a near one that is closer to the root, and rather one with few branches."""
    nodes = np.vstack([root, points[np.linalg.norm(points - root, axis=1).argsort()]])
    distances, dislike = cdist(nodes, nodes), np.ones(len(nodes))
    children: list[list[int]] = [[] for _ in nodes]
    for n in range(1, len(nodes)):
        parent = int((distances[n, :n] * dislike[:n]).argmin())
        children[parent].append(n)
        dislike[parent] += 0.3
    loads = [1] * len(nodes)
    for n in reversed(range(len(nodes))):
        loads[n] += sum(loads[child] for child in children[n])
    branches, waiting = [], [[0, child] for child in children[0]]
    for chain in waiting:
        while onward := sorted(children[chain[-1]], key=lambda child: -loads[child]):
            waiting += [[chain[-1], child] for child in onward[1:]]
            chain.append(onward[0])
        branches.append(Branch(nodes[chain], loads[chain[1]]))
    return branches
