"""Linked rings, stacked cubes and a bead maze."""

import math

import numpy as np

from impasto.suites.solids.assembly import Assembly
from impasto.suites.solids.chance import WOODS, Chance
from impasto.suites.solids.geometry import (
    UP,
    WORLD,
    Clearance,
    Pose,
    Vector,
    aimed,
    polar,
    scaled,
    vector,
)

_CIRCLE = np.array([(*polar(1, angle), 0) for angle in range(0, 360, 15)])
_FACES = ((0, 90), (0, -90), (90, 0), (-90, 0), (0, 0), (0, 0))
"""The turns about x and y that point a cube's z axis through a side or its top."""
_BEAD = ((0.45, -1), (0.9, -0.55), (1, 0), (0.9, 0.55), (0.45, 1))


def rings(a: Assembly, r: Chance, *, count: int) -> None:
    """A branching chain, in which each ring passes through an earlier one."""
    colours, taken = r.palette(), Clearance()
    chain = [(r.tilted(WORLD, 20, 70), r.about(11))]
    girth = 1.15

    def link() -> tuple[Pose, float]:
        (pose, other), radius = r.choice(chain[-4:]), r.uniform(6, 11.5)
        crossing = pose.turned(z=r.angle()).at(other - r.uniform(3.2, 4.4))
        return crossing.turned(x=r.uniform(60, 120), y=r.signed(35)).at(radius), radius

    def room(ring: tuple[Pose, float]) -> float:
        pose, radius = ring
        outside = math.hypot(*pose.origin) - 17 - 5.6 * math.sqrt(count)
        crowding = sum(math.dist(pose.origin, other.origin) < 21 for other, _ in chain) - 3
        return min(
            taken.room(pose.place(_CIRCLE * radius)) - girth - 0.4, -max(outside, crowding) / 20
        )

    for n in range(count):
        if n:
            chain.append(r.fitting(link, room, 80))
        pose, radius = chain[-1]
        taken.take(pose.place(_CIRCLE * radius), girth)
        a.part("ring", colours[n % 4])
        a.torus(pose, radius, girth)


def cubes(a: Assembly, r: Chance, *, count: int, tilt: float) -> None:
    """A stack that is nearly straight or flat is made again, since one box would be close to it."""
    colours = r.palette()

    def depth(stack: list[tuple[Pose, float]]) -> float:
        centres = np.array([pose.origin for pose, _ in stack])
        longest, _, shortest = np.linalg.svd(centres - centres.mean(0), compute_uv=False)
        return float(shortest / longest) - 0.27

    for n, (pose, side) in enumerate(r.fitting(lambda: _stack(r, count, tilt), depth)):
        a.part("cube", colours[n % 5])
        a.box(pose, side, side, side)


def _stack(r: Chance, count: int, tilt: float) -> list[tuple[Pose, float]]:
    """Each cube is stuck to a face of an earlier one, off centre and twisted."""
    stack, taken = [(WORLD, r.about(12))], Clearance()

    def stuck() -> tuple[Pose, float]:
        (pose, other), side = r.choice(r.choice((stack, *[stack[-2:]] * 4))), r.uniform(5.5, 11)
        face = pose.turned(*r.choice(_FACES)).at(
            r.signed(other / 3), r.signed(other / 3), other / 2
        )
        return r.tilted(face, 0, tilt).turned(z=r.angle()).at(z=side / 2 - 0.4), side

    def room(cube: tuple[Pose, float]) -> float:
        pose, side = cube
        outside = math.dist(pose.origin, (0, 0, 34)) - 24 - 4.4 * math.sqrt(count)
        crowding = sum(math.dist(pose.origin, other.origin) < 17 for other, _ in stack) - 2
        return float(
            min(taken.room([pose.origin]) - side * 0.45, pose.origin[2] - 6, -outside, -crowding)
        )

    for n in range(count):
        if n:
            stack.append(r.fitting(stuck, room, 40))
        pose, side = stack[-1]
        taken.take([pose.origin], side * 0.5)
    return stack


def beadmaze(a: Assembly, r: Chance, *, wires: int, bends: int) -> None:
    """Wires that loop from one side of a wooden frame to the other, with beads on them."""
    colours, taken = r.palette(), Clearance()
    half, deep, tall = r.about(40), r.about(27), r.about(64)
    a.part("frame", r.choice(WOODS))
    for side in -1, 1:
        a.box(WORLD.at(side * half), 7, 2 * deep + 10, 4)
        a.cylinder(vector(-half, side * deep * 0.7), vector(half, side * deep * 0.7), 1.5)
    slots = [deep * (2 * (n + 0.5) / wires - 1) for n in range(wires)]
    for n, (first, last) in enumerate(zip(slots, r.sample(slots, wires), strict=True)):
        path = [vector(-half, first), vector(-half, first, r.uniform(12, 26))]
        for bend in range(bends):
            goal = vector(
                half * (2 * (bend + 1) / (bends + 1) - 1), r.signed(deep), r.uniform(16, tall)
            )

            def onward(path: list[Vector] = path, goal: Vector = goal) -> Vector:
                heading = r.veered(path[-1] - path[-2], 35, 80)
                point = path[-1] + heading * r.uniform(14, 22) + (goal - path[-1]) * 0.22
                return np.clip(point, (-half - 6, -deep - 8, 10), (half + 6, deep + 8, tall + 8))

            def room(point: Vector, path: list[Vector] = path) -> float:
                return min(
                    taken.room([point, (point + path[-1]) / 2]) - 4, math.dist(point, path[-1]) - 12
                )

            path.append(r.fitting(onward, room))
        path += [vector(half, last, r.uniform(12, 22)), vector(half, last)]
        taken.take([*path, *(np.add(path[1:], path[:-1]) / 2)], 2)
        a.part("wire", colours[n % 4])
        a.tube(path, 0.85)
        for index in r.sample(range(2, len(path) - 2), bends // 2):
            pose, size = aimed(path[index], path[index + 1] - path[index - 1], UP), r.about(2.9)
            a.part("bead", r.choice(colours))
            if index % 3 == 0:
                a.box(pose.turned(z=r.angle()), size * 1.6, size * 1.6, size * 1.6)
            elif index % 3 == 1:
                a.ball(pose(), size)
            else:
                a.lathe(pose, scaled(_BEAD, size * 1.2, size * 0.6))
