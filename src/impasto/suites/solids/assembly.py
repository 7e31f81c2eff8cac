"""An object under construction: named parts, each a list of coloured shapes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import numpy as np

from impasto.core.answer_key import Part
from impasto.suites.solids.geometry import WORLD, Outline, Points, Pose, Vector
from impasto.suites.solids.shapes import Call, Fit, PathShape, PosedShape, Symmetry

LONGEST_SIDE = 100


@dataclass(frozen=True)
class PaintedShape:
    shape: PosedShape | PathShape
    colour: str
    cut: bool = False

    def moved(self, motion: Pose) -> "PaintedShape":
        return PaintedShape(self.shape.moved(motion), self.colour, self.cut)

    def call(self, fit: Fit) -> Call:
        call = self.shape.call(fit)
        call["args"] |= {"color": self.colour} | ({"cut": True} if self.cut else {})
        return call


@dataclass
class DraftPart:
    noun: str
    shapes: list[PaintedShape] = field(default_factory=list)
    symmetry: Symmetry | None = None
    """Makes copies of the shapes, which belong to the same part."""
    given: bool = False

    def move(self, motion: Pose) -> None:
        self.shapes = [shape.moved(motion) for shape in self.shapes]
        self.symmetry = self.symmetry and self.symmetry.moved(motion)

    def copies(self) -> list[PaintedShape]:
        motions = self.symmetry.motions() if self.symmetry else []
        return [shape.moved(motion) for motion in motions for shape in self.shapes]

    def calls(self, name: str, fit: Fit) -> list[Call]:
        calls = [shape.call(fit) for shape in self.shapes]
        if self.symmetry and (copying := self.symmetry.call(fit)):
            calls.append(copying)
        else:
            calls += [shape.call(fit) for shape in self.copies()]
        return [{"tool": call["tool"], "args": call["args"] | {"name": name}} for call in calls]


class Assembly:
    """Each shape joins the newest part, in the current `colour`. A cut must not move the bounds."""

    def __init__(self) -> None:
        self.drafts: list[DraftPart] = []
        self.colour = ""
        self.rule: Symmetry | None = None
        """What makes the whole object from its given parts, if the task is a completion."""
        self._is_cutting = False

    def part(self, noun: str, colour: str | None = None, symmetry: Symmetry | None = None) -> None:
        self.drafts.append(DraftPart(noun, symmetry=symmetry))
        self.colour = colour or self.colour

    def box(self, pose: Pose, width: float, depth: float, height: float) -> None:
        self._add(PosedShape("add_box", pose, np.array([width, depth, height])))

    def ball(self, centre: Vector, radius: float) -> None:
        self.ellipsoid(WORLD.at(*centre), radius, radius, radius)

    def ellipsoid(self, pose: Pose, x: float, y: float, z: float) -> None:
        self._add(PosedShape("add_sphere", pose, np.array([x, y, z])))

    def torus(self, pose: Pose, radius: float, tube_radius: float) -> None:
        self._add(PosedShape("add_torus", pose, np.array([radius, tube_radius])))

    def cylinder(self, start: Vector, end: Vector, radius: float) -> None:
        self._add(PathShape("add_cylinder", np.array([start, end]), radius, radius))

    def cone(self, start: Vector, end: Vector, radius: float, end_radius: float = 0) -> None:
        self._add(PathShape("add_cone", np.array([start, end]), radius, end_radius))

    def tube(self, points: Points, radius: float, end: float = 0, *, smooth: bool = True) -> None:
        smooth = smooth and len(points) > 2
        self._add(PathShape("add_tube", np.array(points), radius, end or radius, smooth))

    def plate(self, pose: Pose, outline: Outline, thickness: float) -> None:
        """The outline lies in the pose's plane z = 0, half-way through the plate."""
        points = np.array(outline, np.float64)
        middle = (points.min(0) + points.max(0)) / 2
        self._add(PosedShape("add_extrusion", pose.at(*middle), points - middle, thickness))

    def lathe(self, pose: Pose, profile: Outline) -> None:
        """The profile of (radius, height) starts and ends on the pose's z axis."""
        points = np.array([(0, profile[0][1]), *profile, (0, profile[-1][1])], np.float64)
        points = points[int(profile[0][0] == 0) : len(points) - int(profile[-1][0] == 0)]
        middle = (points[:, 1].min() + points[:, 1].max()) / 2
        self._add(PosedShape("add_revolution", pose.at(z=middle), points - (0, middle)))

    @contextmanager
    def cutting(self) -> Iterator[None]:
        self._is_cutting = True
        yield
        self._is_cutting = False

    @contextmanager
    def resting_at(self, height: float) -> Iterator[None]:
        """Move the parts that are made meanwhile, so that their lowest point has that height."""
        first = len(self.drafts)
        yield
        lowest = _bounds(self.drafts[first:])[0][2]
        for draft in self.drafts[first:]:
            draft.move(WORLD.at(z=height - lowest))

    @contextmanager
    def completed_by(self, rule: Symmetry) -> Iterator[None]:
        """Give all the parts so far and those made meanwhile, and ask for the latter's copies.

        The rule must leave the earlier parts as they are.
        """
        first = len(self.drafts)
        yield
        repeated, self.rule = self.drafts[first:], rule
        for draft in self.drafts:
            draft.given = True
        rest = replace(rule, copies=rule.copies - 1) if rule.copies > 1 else None
        for draft in repeated:
            self.drafts.append(DraftPart(draft.noun, draft.shapes + draft.copies()))
            self.drafts[-1].move(rule.motions()[0])
            self.drafts[-1].symmetry = rest

    def move(self, motion: Pose) -> None:
        for draft in self.drafts:
            draft.move(motion)
        self.rule = self.rule and self.rule.moved(motion)

    def fit(self) -> Fit:
        low, high = _bounds(self.drafts)
        return Fit((low + high) / 2, LONGEST_SIDE / float((high - low).max()))

    def simple_calls(self) -> int:
        """The calls that it takes to add each missing shape, and each span of a tube, by itself."""
        return sum(
            (1 + (draft.symmetry.copies if draft.symmetry else 0))
            * (len(each.shape.points) - 1 if isinstance(each.shape, PathShape) else 1)
            for draft in self.drafts
            for each in draft.shapes
            if not draft.given
        )

    def parts(self, fit: Fit) -> list[Part]:
        totals, numbers, parts = Counter(draft.noun for draft in self.drafts), Counter[str](), []
        for draft in self.drafts:
            numbers[draft.noun] += 1
            group = draft.noun if totals[draft.noun] > 1 else None
            name = f"{draft.noun} {numbers[draft.noun]}" if group else draft.noun
            calls = draft.calls(name, fit)
            parts.append(Part(name=name, strokes=calls, group=group, given=draft.given))
        return parts

    def _add(self, shape: PosedShape | PathShape) -> None:
        self.drafts[-1].shapes.append(PaintedShape(shape, self.colour, self._is_cutting))


def _bounds(drafts: Sequence[DraftPart]) -> tuple[Vector, Vector]:
    shapes = [each for draft in drafts for each in draft.shapes + draft.copies() if not each.cut]
    points = np.concatenate([each.shape.extremes() for each in shapes])
    return points.min(0), points.max(0)
