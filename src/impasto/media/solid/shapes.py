"""From a call to closed solids. Large shapes get more facets than small ones."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np
from manifold3d import CrossSection, Manifold, ManifoldError
from numpy.typing import NDArray

from impasto.core.action import RefusalError
from impasto.media.solid import actions as a
from impasto.media.solid.actions import FARTHEST, SMALLEST, Vector
from impasto.media.solid.tubes import tubes

Floats = NDArray[np.float64]

# They take z to the axis, and x and y to the other two axes in their order.
_ALONG = {"x": [2, 0, 1], "y": [0, 2, 1], "z": [0, 1, 2]}


def solids_of(action: a.AddShape) -> list[Manifold]:
    try:
        solids = _unturned(action)
        if any(solid.is_empty() for solid in solids):
            raise RefusalError("That shape has no volume.")
    except ManifoldError:
        raise RefusalError("Those numbers do not make a closed shape.") from None
    return turned(solids, action.rotation, centre_of(solids)) if any(action.rotation) else solids


def bounds_of(solids: Sequence[Manifold]) -> Floats:
    boxes = np.array([solid.bounding_box() for solid in solids])
    return np.stack([boxes[:, :3].min(axis=0), boxes[:, 3:].max(axis=0)])


def centre_of(solids: Sequence[Manifold]) -> Vector:
    x, y, z = bounds_of(solids).mean(axis=0).tolist()
    return x, y, z


def turned(solids: Sequence[Manifold], degrees: Vector, pivot: Vector) -> list[Manifold]:
    back = (-pivot[0], -pivot[1], -pivot[2])
    within_a_turn = (degrees[0] % 360, degrees[1] % 360, degrees[2] % 360)
    return [solid.translate(back).rotate(within_a_turn).translate(pivot) for solid in solids]


def require_in_reach(coordinates: object) -> None:
    if np.abs(np.asarray(coordinates)).max() > FARTHEST:
        raise RefusalError(f"Every coordinate of the model must be from -{FARTHEST} to {FARTHEST}.")


def _unturned(action: a.AddShape) -> list[Manifold]:
    match action:
        case a.AddBox(center=center, size=size):
            return [Manifold.cube(size, True).translate(center)]
        case a.AddSphere(center=center, radius=reach):
            return [_unit_sphere(_sides(max(reach))).scale(reach).translate(center)]
        case a.AddCone(radius=radius, end_radius=end_radius):
            return [_cone(action.start, action.end, radius, end_radius)]
        case a.AddCylinder(radius=radius):
            return [_cone(action.start, action.end, radius, radius)]
        case a.AddTorus(radius=radius, tube_radius=tube):
            if tube >= radius:
                raise RefusalError("`tube_radius` must be less than `radius`, to leave a hole.")
            section = CrossSection.circle(tube, _sides(tube)).translate((radius, 0))
            return [_placed(section.revolve(_sides(radius + tube)), action.axis, action.center)]
        case a.AddTube(points=points, radius=radius):
            require_in_reach(points)
            path = _without_repeats(np.array(points), action.closed)
            if len(path) < 2 + action.closed:
                raise RefusalError(f"The tube needs {2 + action.closed} or more different points.")
            radii = radius, action.end_radius or radius
            return tubes(
                path, radii, _sides(max(radii)), smooth=action.smooth, closed=action.closed
            )
        case a.AddExtrusion(start=start, end=end):
            if abs(end - start) < SMALLEST:
                raise RefusalError("`start` and `end` must differ, or the shape has no thickness.")
            slab = _section(action.outline, "outline").extrude(abs(end - start))
            return [_placed(slab.translate((0, 0, min(start, end))), action.axis, a.ORIGIN)]
        case a.AddRevolution(profile=profile):
            if min(radii_of_profile := [radius for radius, _ in profile]) < 0:
                raise RefusalError("A radius in `profile` is negative; give one side of the axis.")
            solid = _section(profile, "profile").revolve(_sides(max(radii_of_profile)))
            return [_placed(solid, action.axis, action.center)]
    raise TypeError(action)


def _sides(radius: float) -> int:
    """Enough that a facet is within 0.1 units of a true circle, up to a radius of 80."""
    return min(max(4 * math.ceil(2 * math.sqrt(radius)), 16), 64)


@cache
def _unit_sphere(sides: int) -> Manifold:
    sphere = Manifold.sphere(1, sides)
    sphere.num_tri()  # Evaluated now, since threads share it.
    return sphere


def _cone(start: Vector, end: Vector, radius: float, end_radius: float) -> Manifold:
    x, y, z = (last - first for first, last in zip(start, end, strict=True))
    if (length := math.hypot(x, y, z)) < SMALLEST:
        raise RefusalError("`start` and `end` must be different points.")
    upright = Manifold.cylinder(length, radius, end_radius, _sides(max(radius, end_radius)))
    tilt, turn = math.atan2(math.hypot(x, y), z), math.atan2(y, x)
    return upright.rotate((0, math.degrees(tilt), math.degrees(turn))).translate(start)


def _placed(upright: Manifold, axis: str, at: Vector) -> Manifold:
    return upright.transform(np.column_stack([np.eye(3)[_ALONG[axis]], at]))


def _without_repeats(points: Floats, closed: bool) -> Floats:
    is_new = np.linalg.norm(points - np.roll(points, 1, axis=0), axis=1) >= SMALLEST / 10
    is_new[0] |= not closed
    kept: Floats = points[is_new]
    return kept


def _section(corners: Sequence[tuple[float, float]], name: str) -> CrossSection:
    require_in_reach(corners)
    points = _without_repeats(np.array(corners), closed=True)
    sides = np.roll(points, -1, axis=0) - points
    to_start = points[None] - points[:, None]
    # Which side of line i the start of line j is on, and then its end.
    start = sides[:, None, 0] * to_start[..., 1] - sides[:, None, 1] * to_start[..., 0]
    straddles = start * np.roll(start, -1, axis=1) < -1e-12
    if len(crossings := np.argwhere(straddles & straddles.T)):
        first, second = (f"[{u:g}, {v:g}]" for u, v in points[crossings[0]])
        raise RefusalError(f"The {name} crosses itself, on the sides after {first} and {second}.")
    area = (points[:, 0] * sides[:, 1] - points[:, 1] * sides[:, 0]).sum() / 2
    section = CrossSection.non_zero([points]) if len(points) > 2 else CrossSection()
    if section.area() < SMALLEST**2:
        raise RefusalError(f"The {name} encloses no area.")
    # The two areas differ where it crosses itself exactly at a corner.
    if not math.isclose(section.area(), abs(area), rel_tol=1e-4, abs_tol=1e-5):
        raise RefusalError(f"The {name} crosses itself at one of its points.")
    return section
