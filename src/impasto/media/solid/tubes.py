"""Round rods along a path."""

import math
from itertools import pairwise

import numpy as np
from manifold3d import Manifold, Mesh64
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_RINGS_IN_A_SPAN = 8
_RINGS_IN_AN_END = 4


def tubes(
    path: Floats, radii: tuple[float, float], sides: int, *, smooth: bool, closed: bool
) -> list[Manifold]:
    """A loop or a bent rod comes in pieces, since a solid may not overlap itself."""
    if smooth and len(path) > 2:
        path = spline(path, closed)
        joints = [0, len(path) // 2, len(path) - 1] if closed else [0, len(path) - 1]
    else:
        path = np.vstack([path, path[0]]) if closed else path
        joints = list(range(len(path)))
    travelled = np.append(0, _length(np.diff(path, axis=0)).cumsum())
    radius = (radii[0] + (radii[1] - radii[0]) * travelled / travelled[-1])[:, None]
    return [_swept(path[a : b + 1], radius[a : b + 1], sides) for a, b in pairwise(joints)]


def spline(path: Floats, closed: bool) -> Floats:
    """Catmull-Rom, with each tangent as long as its span so that short spans do not loop."""
    before, after = (path[-1], path[0]) if closed else (path[0], path[-1])
    padded = np.vstack([before, path, after])
    tangents = _unit(padded[2:] - padded[:-2])
    if closed:
        path, tangents = np.vstack([path, path[0]]), np.vstack([tangents, tangents[0]])
    start, end = path[:-1, None], path[1:, None]
    reach = _length(end - start) / 3
    near, far = start + tangents[:-1, None] * reach, end - tangents[1:, None] * reach
    t = (np.arange(_RINGS_IN_A_SPAN) / _RINGS_IN_A_SPAN)[:, None]
    u = 1 - t
    curve = u * u * u * start + 3 * u * u * t * near + 3 * u * t * t * far + t * t * t * end
    return np.vstack([curve.reshape(-1, 3), path[-1]])


def _swept(path: Floats, radius: Floats, sides: int) -> Manifold:
    steps = _unit(np.diff(path, axis=0))
    tangents = np.vstack([steps[0], _unit(steps[:-1] + steps[1:]), steps[-1]])
    across, side = np.empty_like(path), np.zeros(3)
    for index, tangent in enumerate(tangents):
        # Each ring starts where the last one did, so the tube does not twist.
        side = side - (side * tangent).sum() * tangent
        if _length(side)[0] < 1e-6:
            side = np.cross(tangent, np.eye(3)[np.abs(tangent).argmin()])
        across[index] = side = _unit(side)

    rises = [math.pi / 2 * n / _RINGS_IN_AN_END for n in range(1, _RINGS_IN_AN_END)]
    angles = [-rise for rise in reversed(rises)] + [0.0] * len(path) + rises
    at = np.pad(np.arange(len(path)), len(rises), "edge")
    along, out = (radius[at] * np.array([*map(f, angles)])[:, None] for f in (math.sin, math.cos))
    turns = [math.tau * n / sides for n in range(sides)]
    cos, sin = (np.array([*map(f, turns)])[:, None] for f in (math.cos, math.sin))
    first, second = across[at] * out, np.cross(tangents, across)[at] * out
    rings = (
        (path[at] + along * tangents[at])[:, None] + first[:, None] * cos + second[:, None] * sin
    )
    tips = path[0] - radius[0] * tangents[0], path[-1] + radius[-1] * tangents[-1]

    here = np.arange(len(at) * sides).reshape(-1, sides)
    beside, tip = np.roll(here, -1, axis=1), np.full(sides, here.size)
    faces = [
        (here[:-1], beside[:-1], beside[1:]),
        (here[:-1], beside[1:], here[1:]),
        (tip, beside[0], here[0]),
        (tip + 1, here[-1], beside[-1]),
    ]
    triangles = np.vstack([np.stack(each, axis=-1).reshape(-1, 3) for each in faces])
    return Manifold(Mesh64(np.vstack([rings.reshape(-1, 3), *tips]), triangles.astype(np.uint64)))


def _length(vectors: Floats) -> Floats:
    lengths: Floats = np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True))
    return lengths


def _unit(vectors: Floats) -> Floats:
    """Where the path turns straight back there is no direction, and any will do."""
    lengths = _length(vectors)
    return np.where(lengths > 1e-9, vectors / np.maximum(lengths, 1e-9), [0.0, 0.0, 1.0])
