"""Compiled comparisons of two maps of edges, each with a plane for every direction."""

import numpy as np

from impasto.imaging.planes import Planes, dot, total
from impasto.kernels import compiled, inlined


@compiled
def uneven_energy(edges: Planes, area: Planes) -> float:
    """The sum of squares that is left once an even spread over `area`, a unit row, is taken out."""
    energy = 0.0
    for direction in range(len(edges)):
        plane = edges[direction].ravel()
        energy += dot(plane, plane) - dot(plane, area) ** 2
    return energy


@compiled
def in_common(found: Planes, wanted: Planes) -> tuple[float, float, float]:
    """The sums of the smaller value in each cell, of what was found, and of what was wanted."""
    one, other = found.ravel(), wanted.ravel()
    smaller = np.empty_like(one)
    for i in range(len(one)):
        smaller[i] = min(one[i], other[i])
    return max(total(smaller), 0.0), total(one), total(other)


@compiled
def exact_share(found: Planes, wanted: Planes) -> float:
    """The share of what is wanted that lies in cells where what was found is almost the same."""
    cells = wanted[0].size
    both, weight = np.zeros(cells, np.float32), np.zeros(cells, np.float32)
    either = np.full(cells, 1e-9, np.float32)
    for direction in range(len(wanted)):
        one, other = found[direction].ravel(), wanted[direction].ravel()
        for i in range(cells):
            both[i] += min(one[i], other[i])
            either[i] += max(one[i], other[i])
            weight[i] += other[i]
    for i in range(cells):
        same = both[i] / either[i]
        both[i] = (same * same) * (same * same)
        weight[i] = np.sqrt(weight[i])  # So that quiet parts of a picture count too.
    return dot(both, weight) / total(weight)


@compiled
def forgive_border(found: Planes, wanted: Planes, dy: float, dx: float) -> None:
    """Remove the stray edges that a displaced picture's own border leaves when it is moved back."""
    directions, height, width = found.shape
    for direction in range(directions):
        for inward in range(2):
            row = inward if dy > 0 else height - 1 - inward
            _fade(found[direction, row], wanted[direction, row], abs(dy))
            column = inward if dx > 0 else width - 1 - inward
            _fade(found[direction, :, column], wanted[direction, :, column], abs(dx))


@inlined
def _fade(found: Planes, wanted: Planes, distance: float) -> None:
    for i in range(len(found)):
        found[i] -= min(2 * distance, 1) * max(found[i] - wanted[i], 0)
