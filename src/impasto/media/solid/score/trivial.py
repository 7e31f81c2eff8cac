"""What a model gets without following the target's shape: a cloud, a hull or a plain solid."""

import math
from collections.abc import Iterator
from functools import cache

import numpy as np
from manifold3d import Manifold
from numpy.typing import NDArray

from impasto.kernels import compiled, helper
from impasto.media.solid.score.closeness import Closeness
from impasto.media.solid.score.guesses import Triangles, triangles_of
from impasto.media.solid.score.matching import FACING, FAR, NEAR
from impasto.media.solid.score.rays import Floats
from impasto.media.solid.score.surface import outer_surface

BOX, CYLINDER, ELLIPSOID = 0, 2, 3
"""Each is the number of its axes that are round. Those come first."""
_SAMPLES, _TRIALS = 384, 700


def trivial_scores(closeness: Closeness) -> list[float]:
    """The closeness of a cloud of beads, the hull, and the best box, cylinder and ellipsoid.

    In a completion the solids are added to the start and only fill the target's bounds, because the
    best one might be the very part that is missing.
    """
    target, start, hull = closeness.target, closeness.start, closeness.hull
    if start is None:
        shapes = [hull, *(_best(closeness, kind) for kind in (BOX, CYLINDER, ELLIPSOID))]
    else:
        low, high = target.bounds.astype(np.float64)
        shapes = [hull, *(_placed(kind, fit) for kind, fit in _filling(low, high))]
        shapes = [
            (np.vstack([points, start.vertices]), np.vstack([faces, start.faces + len(points)]))
            for points, faces in shapes
        ]
    solids = (max(closeness.placings(outer_surface(*shape)))[0] for shape in shapes)
    return [closeness.by_chance, *solids]


def filling_box(low: Floats, high: Floats) -> Triangles:
    return _placed(*next(_filling(low, high)))


def _filling(low: Floats, high: Floats) -> Iterator[tuple[int, Floats]]:
    """A fit has five rows: the centre, the half sides, and the three axes."""
    for kind, turn in ((BOX, 0), (ELLIPSOID, 0), (CYLINDER, 0), (CYLINDER, 1), (CYLINDER, 2)):
        axes = np.roll(np.eye(3), turn, axis=0)
        yield kind, np.vstack([(low + high) / 2, np.roll(high - low, turn) / 2, axes])


def _best(closeness: Closeness, kind: int) -> Triangles:
    """Climb an estimate of closeness from several fits, with a fixed seed."""
    surface, grid = closeness.surface, closeness.grid
    if not len(surface.points):
        return _unit(kind, 48)
    random = np.random.default_rng(0)
    order = np.lexsort(np.floor(surface.points / 12).T)
    running = np.cumsum(closeness.weights[order])
    chosen = order[np.searchsorted(running, (np.arange(_SAMPLES) + 0.5) / _SAMPLES * running[-1])]
    areas = surface.areas[chosen] / closeness.weights[chosen] * running[-1] / _SAMPLES
    samples = np.column_stack([surface.points[chosen], surface.normals[chosen], areas])

    points, faces = _unit(kind, 16)
    a, b, c = points[faces.T]
    facets = np.column_stack([(a + b + c) / 3, np.cross(b - a, c - a) / 2])
    fits = []
    for fit in _first_fits(samples[:, :3], kind):
        steps = random.random((_TRIALS, 3))
        score = _climb(fit, kind, steps, samples, facets, closeness.solid, grid.first, grid.step)
        fits.append((score, fit))
    return _placed(kind, max(fits, key=lambda each: each[0])[1])


def _first_fits(points: Floats, kind: int) -> Iterator[Floats]:
    """Along the world's axes and the principal ones, round all of the points and most of them."""
    principal = np.linalg.eigh(np.cov(points.T) + np.diag([0, 1e-6, 2e-6]))[1].T
    # Signs and last digits differ from one linear algebra library to another.
    principal = (principal * np.sign((principal * (0.53, 0.31, 0.79)).sum(axis=1))[:, None]).round(
        4
    )
    for frame in (np.eye(3), principal):
        for turn in range(3 if kind == CYLINDER else 1):
            axes = np.roll(frame, turn, axis=0)
            along = (points[:, None] * axes).sum(axis=2)
            for left_out in (0, 0.1, 0.25):
                low, high = np.quantile(along, [left_out, 1 - left_out], axis=0)
                centre = ((low + high)[:, None] / 2 * axes).sum(axis=0)
                yield np.vstack([centre, np.maximum((high - low) / 2, 0.1), axes])


@compiled
def _climb(
    fit: Floats,
    kind: int,
    steps: Floats,
    samples: Floats,
    facets: Floats,
    solid: NDArray[np.bool_],
    first: Floats,
    voxel: Floats,
) -> float:
    """Improve `fit` in place: move, resize or turn it, and keep each change that helps."""
    best, trial = -1.0, fit.copy()
    for index in range(len(steps)):
        move, k = int(steps[index, 0] * 5), index % 3
        amount = (2 * steps[index, 1] - 1) * steps[index, 2] * 16 * (1.1 - index / len(steps))
        amount *= index > 0
        for axis in range(3):
            if move < 3:
                trial[0, axis] += trial[2 + k, axis] * amount * (0.5, -0.5, 1.0)[move]
            elif move == 3:
                i, j, tangent = 2 + (k + 1) % 3, 2 + (k + 2) % 3, amount / 40
                cosine = 1 / math.sqrt(1 + tangent * tangent)
                trial[i, axis] = cosine * (fit[i, axis] + tangent * fit[j, axis])
                trial[j, axis] = cosine * (fit[j, axis] - tangent * fit[i, axis])
        if move != 2 and move != 3:
            trial[1, k] = max(trial[1, k] + amount / 2, 0.1)
        score = _estimate(trial, kind, samples, facets, solid, first, voxel)
        kept, dropped = (trial, fit) if score > best else (fit, trial)
        best = max(best, score)
        for row in range(5):
            for axis in range(3):
                dropped[row, axis] = kept[row, axis]
    return best


@helper
def _estimate(
    fit: Floats,
    kind: int,
    samples: Floats,
    facets: Floats,
    solid: NDArray[np.bool_],
    first: Floats,
    voxel: Floats,
) -> float:
    """Closeness, from the distances of a few of the target's samples to the exact shape."""
    p, n = np.empty(3), np.empty(3)
    recall = right = whole = 0.0
    for at in range(len(samples)):
        x, y, z = samples[at, 0] - fit[0, 0], samples[at, 1] - fit[0, 1], samples[at, 2] - fit[0, 2]
        radius = slope = facing = beyond = 0.0
        for k in range(3):
            ax, ay, az, half = fit[2 + k, 0], fit[2 + k, 1], fit[2 + k, 2], fit[1, k]
            p[k] = x * ax + y * ay + z * az
            n[k] = samples[at, 3] * ax + samples[at, 4] * ay + samples[at, 5] * az
            if k < kind:
                gradient = p[k] / (half * half)
                radius += gradient * p[k]
                slope += gradient * gradient
                facing += gradient * n[k]
            else:
                beyond += max(abs(p[k]) - half, 0.0) ** 2
        least = FAR**2
        if slope > 0:
            radius, slope = math.sqrt(radius), math.sqrt(slope)
            off = (radius - 1) * (radius + 0.01) / slope
            least = min(least, off * off + beyond + 2 * FACING**2 * (1 - facing / slope))
            beyond += max(off, 0.0) ** 2
        for k in range(kind, 3):
            off = (p[k] if n[k] > 0 else -p[k]) - fit[1, k]
            beside = beyond - max(abs(p[k]) - fit[1, k], 0.0) ** 2
            least = min(least, off * off + beside + 2 * FACING**2 * (1 - abs(n[k])))
        # Falling a little from the very start draws the shape to the middle of what it matches.
        gap = FAR - math.sqrt(max(least, 0.0))
        credit = min(gap / (FAR - NEAR), 1 + (gap - FAR) / 20)
        recall += credit / len(samples)
        right += credit * samples[at, 6]
        whole += samples[at, 6]

    area = inside = 0.0
    for at in range(len(facets)):
        size = 0.0
        for k in range(3):
            size += (facets[at, 3 + k] * fit[1, (k + 1) % 3] * fit[1, (k + 2) % 3]) ** 2
            place = fit[0, k]
            for axis in range(3):
                place += facets[at, axis] * fit[1, axis] * fit[2 + axis, k]
            p[k] = min(max((place - first[k]) / voxel[k] + 0.5, 0.0), solid.shape[k] - 1.0)
        area += math.sqrt(size)
        inside += math.sqrt(size) * solid[int(p[0]), int(p[1]), int(p[2])]
    # Samples stand for a little more than their area.
    excused = min(max(1.1 * inside - right, 0.0), whole - right)
    return recall * right / max(1.1 * area - excused, right, 1e-9)


@cache
def _unit(kind: int, segments: int) -> Triangles:
    if kind == BOX:
        return triangles_of(Manifold.cube((2, 2, 2), center=True).refine(4))
    if kind == CYLINDER:
        return triangles_of(Manifold.cylinder(2, 1, 1, segments, center=True).refine_to_length(0.7))
    return triangles_of(Manifold.sphere(1, segments))


def _placed(kind: int, fit: Floats) -> Triangles:
    points, faces = _unit(kind, 48)
    return fit[0] + ((points * fit[1])[:, :, None] * fit[2:]).sum(axis=1), faces
