"""Plane geometry. A point is a complex number, x + yj, and a path is an array of them."""

import cmath
import math
from collections.abc import Sequence
from random import Random

import numpy as np
from numpy.typing import NDArray

from impasto.suites.figures.shapes import SIDE, rounded

Path = NDArray[np.complex128]
Floats = NDArray[np.float64]

CENTRE = complex(SIDE, SIDE) / 2
GRID = 8
"""A point that an answer depends on lies on this grid, so that it can be read exactly by eye."""


def snapped(point: complex) -> complex:
    return GRID * complex(rounded(point.real / GRID), rounded(point.imag / GRID))


def turn(degrees: float) -> complex:
    """Multiplying by this turns a point clockwise on the page."""
    return cmath.rect(1, math.radians(degrees))


def random_point(random: Random, margin: float) -> complex:
    return complex(random.uniform(margin, SIDE - margin), random.uniform(margin, SIDE - margin))


def on_page(points: Path | complex, margin: float) -> bool:
    offsets = np.asarray(points) - CENTRE
    return bool(max(abs(offsets.real).max(), abs(offsets.imag).max()) <= SIDE / 2 - margin)


def closed(points: Path | Sequence[complex]) -> Path:
    return np.array([*points, points[0]])


def rectangle(top_left: complex, size: complex) -> Path:
    return top_left + closed([0, size.real, size, 1j * size.imag])


def circle(centre: complex, radius: float) -> Path:
    return closed([centre + radius * turn(30 * k) for k in range(12)])


def travelled(path: Path) -> Floats:
    """The distance along the path to each of its points."""
    return np.concatenate([[0], abs(np.diff(path)).cumsum()])


def resampled(path: Path, step: float, start: float = 0, end: float | None = None) -> Path:
    """Evenly spaced points, from one distance along the path to another."""
    distances = travelled(path)
    end = distances[-1] if end is None else end
    stops = np.linspace(start, end, max(2, math.ceil((end - start) / step - 1e-6)) + 1)
    return np.asarray(np.interp(stops, distances, path))


def corners_cut(path: Path, times: int = 3) -> Path:
    """Chaikin's smoothing. A closed path stays closed, and an open one keeps its ends."""
    for _ in range(times):
        cut = np.stack([3 * path[:-1] + path[1:], path[:-1] + 3 * path[1:]], axis=1).ravel() / 4
        path = closed(cut) if path[0] == path[-1] else np.concatenate([path[:1], cut, path[-1:]])
    return path


def gap(one: Path, other: Path) -> float:
    """The least distance between two sets of points."""
    return float(abs(one[:, None] - other).min(initial=math.inf))


def star_polygon(random: Random, corners: int, radius: float) -> Path:
    """An irregular outline round the origin, whose corners are near and far by turns."""
    first = random.uniform(0, 360)
    dent = (0.8, 1) if corners < 6 else (0.24, 0.34) if corners < 8 else (0.36, 0.54)
    return np.array(
        [
            radius
            * random.uniform(*(dent if k % 2 else (0.85, 1)))
            * turn(first + 360 * (k + random.uniform(-0.22, 0.22)) / corners)
            for k in range(corners)
        ]
    )


class Warp:
    """A smooth, random bending of the page, so that no point can be guessed from a grid."""

    def __init__(self, random: Random, strain: float, wavelength: float) -> None:
        self._waves = []
        for _ in range(4):
            wave = math.tau / wavelength * random.uniform(0.7, 1.3) * turn(random.uniform(0, 360))
            push = strain / 2 / abs(wave) * turn(random.uniform(0, 360))
            self._waves.append((wave, random.uniform(0, math.tau), push))

    def __call__(self, path: Path) -> Path:
        shifts = (push * np.sin((path * wave).real + phase) for wave, phase, push in self._waves)
        return np.asarray(path + sum(shifts))


class Ripple:
    """A fine, random shearing of the page. A rippled curve cannot be guessed between two points.

    Each shear can be undone, so lines that did not cross still do not.
    """

    STEP = 6
    """The spacing of the points that follow the ripples."""

    def __init__(self, random: Random, amplitude: float) -> None:
        first, self._amplitude = random.uniform(0, 180), amplitude
        self._waves = [
            (math.tau / random.uniform(46, 78), turn(first + 72 * k), random.uniform(0, math.tau))
            for k in range(5)
        ]

    def __call__(self, path: Path) -> Path:
        path = resampled(path, 2)
        for frequency, way, phase in self._waves:
            path = path + 1j * way * self._amplitude * np.sin(frequency * (path / way).real + phase)
        return resampled(path, self.STEP)
