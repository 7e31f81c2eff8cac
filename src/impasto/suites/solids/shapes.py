"""Shapes in any pose, their bounds, and the calls of the medium that build them."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from impasto.media.solid.tubes import spline
from impasto.suites.solids.geometry import UP, WORLD, Pose, Vector, unit

Call = dict[str, Any]


@dataclass(frozen=True)
class Fit:
    """The shift and scale that centre an object and make its longest side 100."""

    centre: Vector
    scale: float

    def point(self, points: Vector) -> Any:
        return rounded((points - self.centre) * self.scale)

    def length(self, lengths: Any) -> Any:
        return rounded(np.multiply(lengths, self.scale))


def rounded(numbers: Any, places: int = 2) -> Any:
    return (np.round(numbers, places) + 0.0).tolist()


def _disc_reach(axis: Vector) -> Vector:
    """How far a disc of radius 1 reaches along x, y and z."""
    return np.sqrt(np.maximum(0, 1 - axis**2))


@dataclass(frozen=True)
class PosedShape:
    tool: str
    pose: Pose
    """Its origin is the centre of the shape's own bounding box, about which the medium turns it."""
    size: Vector
    """Sides of a box, radii of a sphere or a torus, or the outline of the other two tools."""
    thickness: float = 0

    def moved(self, motion: Pose) -> Self:
        pose = motion @ self.pose
        if np.linalg.det(pose.axes) < 0:
            # A reflection is no rotation, but each shape is its own image along one axis.
            flip = (1, 1, -1) if self.tool == "add_extrusion" else (-1, 1, 1)
            pose = Pose(pose.origin, pose.axes * flip)
        return replace(self, pose=pose)

    def extremes(self) -> Vector:
        """Points with the same bounding box as the shape."""
        pose, size = self.pose, self.size
        centres, reach = pose.origin[None], np.abs(pose.axes[:, 2]) * self.thickness / 2
        if self.tool == "add_box":
            reach = np.abs(pose.axes) @ size / 2
        elif self.tool == "add_sphere":
            reach = np.sqrt(pose.axes**2 @ size**2)
        elif self.tool == "add_torus":
            reach = _disc_reach(pose.z) * size[0] + size[1]
        elif self.tool == "add_revolution":
            centres, reach = centres + size[:, 1:] * pose.z, size[:, :1] * _disc_reach(pose.z)
        else:
            centres = centres + size @ pose.axes[:, :2].T
        return np.concatenate([centres - reach, centres + reach])

    def call(self, fit: Fit) -> Call:
        centre, size = fit.point(self.pose.origin), fit.length(self.size)
        # The sign of half a turn depends on the last digit, which differs between processors.
        rotation = [180.0 if angle == -180 else angle for angle in rounded(self.pose.angles())]
        args: dict[str, Any] = {"center": centre}
        if self.tool == "add_box":
            args["size"] = size
        elif self.tool == "add_sphere" and len(set(size)) == 1:
            args["radius"], rotation = size[0], []
        elif self.tool == "add_sphere":
            args["radius"] = size
        elif self.tool == "add_torus":
            args["radius"], args["tube_radius"] = size
        elif self.tool == "add_revolution":
            args["profile"] = size
        else:
            start, end = rounded(centre[2] + np.array([-0.5, 0.5]) * self.thickness * fit.scale)
            outline = rounded(np.add(size, centre[:2]))
            args = {"outline": outline, "axis": "z", "start": start, "end": end}
        return {"tool": self.tool, "args": args | ({"rotation": rotation} if any(rotation) else {})}


@dataclass(frozen=True)
class PathShape:
    tool: str
    points: Vector
    radius: float
    end_radius: float
    smooth: bool = False

    def moved(self, motion: Pose) -> Self:
        return replace(self, points=motion.place(self.points))

    def extremes(self) -> Vector:
        points = spline(self.points, closed=False) if self.smooth else self.points
        lengths = np.cumsum(np.linalg.norm(np.diff(points, axis=0, prepend=points[:1]), axis=1))
        reach = np.interp(lengths, (0, lengths[-1]), (self.radius, self.end_radius))[:, None]
        if self.tool != "add_tube":
            reach = reach * _disc_reach(unit(points[1] - points[0]))
        return np.concatenate([points - reach, points + reach])

    def call(self, fit: Fit) -> Call:
        points = fit.point(self.points)
        args: dict[str, Any] = (
            {"points": points}
            if self.tool == "add_tube"
            else {"start": points[0], "end": points[1]}
        )
        args["radius"] = fit.length(self.radius)
        if self.end_radius != self.radius:
            args["end_radius"] = fit.length(self.end_radius)
        return {"tool": self.tool, "args": args | ({"smooth": True} if self.smooth else {})}


@dataclass(frozen=True)
class Symmetry:
    """Copies that are turned about a pose's z axis and moved along it, or one mirror image."""

    pose: Pose
    copies: int = 1
    angle: float = 0
    rise: float = 0
    is_mirror: bool = False
    """The mirror is the pose's plane x = 0."""

    @classmethod
    def mirror(cls, pose: Pose = WORLD) -> Self:
        return cls(pose, is_mirror=True)

    @classmethod
    def round(cls, pose: Pose, total: int) -> Self:
        return cls(pose, total - 1, 360 / total)

    def moved(self, motion: Pose) -> Self:
        return replace(self, pose=motion @ self.pose)

    def motions(self) -> list[Pose]:
        if self.is_mirror:
            images = [Pose(self.pose.origin, self.pose.axes * (-1, 1, 1))]
        else:
            steps = range(1, self.copies + 1)
            images = [self.pose.at(z=n * self.rise).turned(z=n * self.angle) for n in steps]
        return [image @ self.pose.inverse() for image in images]

    def call(self, fit: Fit) -> Call | None:
        """None if the medium's tools cannot make the copies, because the pose is oblique."""
        point = fit.point(self.pose.origin)
        if self.is_mirror:
            is_square = abs(self.pose.axes[0, 0]) > 1 - 1e-12
            args = {"axis": "x", "at": point[0]}
            return {"tool": "mirror_part", "args": args} if is_square else None
        if self.pose.z @ UP < 1 - 1e-12:
            return None
        args = {"count": self.copies, "angle": round(self.angle, 4), "axis": "z", "pivot": point}
        args |= {"offset": fit.length(UP * self.rise)} if self.rise else {}
        return {"tool": "repeat_part", "args": args}
