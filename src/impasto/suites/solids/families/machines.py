"""Machine parts with holes."""

import math

from impasto.suites.solids.assembly import Assembly
from impasto.suites.solids.chance import BRASS, IRON, STEEL, Chance
from impasto.suites.solids.geometry import (
    WORLD,
    Clearance,
    Pose,
    Vector,
    aimed,
    along,
    polar,
    star,
    vector,
)

_METALS = (BRASS, "#c27a4e", STEEL, "#5f8f96", "#7683a3")


def pipework(a: Assembly, r: Chance, *, pipes: int, skew: float) -> None:
    """Pipes that branch from one another, with valves, and a drilled flange at each end."""
    colours, taken = r.palette(), Clearance()
    runs = [([vector(), vector(z=22), vector(z=r.about(46))], 3.2)]
    a.part("pipe", colours[2])
    a.cylinder(runs[0][0][0], runs[0][0][-1], 3.2)
    taken.take([vector(z=z) for z in range(0, 52, 6)], 6)
    _flange(a, r, WORLD.turned(x=180), 4.4)
    _flange(a, r, WORLD.at(*runs[0][0][-1]), 3.2)

    def branch() -> tuple[list[Vector], float]:
        parent, girth = r.choice(runs)
        point, heading = along(parent, r.uniform(0.2, 0.8))
        path = [point]
        for _ in range(r.randint(2, 3)):
            pose = aimed(point, heading).turned(z=90 * r.randrange(4) + r.signed(skew))
            heading = pose.turned(x=90 - r.uniform(0, skew)).z
            path.append(path[-1] + heading * r.uniform(14, 24))
        return path, max(1.7, girth * 0.8)

    def samples(path: list[Vector]) -> list[Vector]:
        return [along(path, n / 10)[0] for n in range(3, 11)]

    def room(run: tuple[list[Vector], float]) -> float:
        outside = math.dist(run[0][-1], (0, 0, 25)) - 34 - 1.3 * pipes
        return min(taken.room(samples(run[0])) - 4, taken.room(run[0][-1:]) - 8, -outside)

    for n in range(pipes):
        path, girth = r.fitting(branch, room, 60)
        runs.append((path, girth))
        taken.take(samples(path), girth + 1)
        taken.take(path[-1:], girth + 5)
        a.part("pipe", colours[2 + n % 2])
        a.tube(path, girth, smooth=False)
        _flange(a, r, aimed(path[-1], path[-1] - path[-2]), girth)
        if n % 2 == 0:
            point, heading = along(path, 1.5 / (len(path) - 1))
            valve = r.fitting(
                lambda p=point, h=heading: aimed(p, r.veered(h, 90, 90)).turned(z=r.angle()),  # type: ignore[misc]
                lambda valve: taken.room([valve(z=10)]) - 5,
            )
            taken.take([valve(z=8)], 5)
            a.part("valve", BRASS)
            a.lathe(
                valve, [(girth + 0.6, -1), (girth + 0.6, girth + 1), (0.8, girth + 2.5), (0.8, 9.6)]
            )
            a.part("handwheel", colours[0])
            a.torus(valve.at(z=9), 4.4, 0.8)
            a.cylinder(valve(-4.4, 0, 9), valve(4.4, 0, 9), 0.6)
            a.cylinder(valve(0, -4.4, 9), valve(0, 4.4, 9), 0.6)


def _flange(a: Assembly, r: Chance, pose: Pose, girth: float) -> None:
    radius, holes, first = girth + 4.2, r.choice((3, 4, 4, 5)), r.angle()
    a.part("flange", STEEL)
    a.lathe(
        pose,
        [
            (girth + 0.6, -1.5),
            (girth + 0.6, girth - 1.2),
            (radius, girth - 1.2),
            (radius, girth + 0.6),
        ],
    )
    with a.cutting():
        a.colour = IRON
        a.cylinder(pose(z=girth - 1.5), pose(z=girth + 1), girth - 0.5)
        for n in range(holes):
            x, y = polar(girth + 2.3, first + 360 * n / holes)
            a.cylinder(pose(x, y, girth - 1.5), pose(x, y, girth + 1), 1.1)


def gears(a: Assembly, r: Chance, *, count: int) -> None:
    """A train in which each gear meets an earlier one at an angle."""
    taken, train = Clearance(), [(r.tilted(WORLD, 15, 60), r.about(14))]

    def meshing() -> tuple[Pose, float]:
        (pose, other), radius = r.choice(train[-4:]), r.uniform(7.5, 14)
        fold = r.choice((-1, 1)) * r.uniform(35, 90)
        return pose.turned(z=r.angle()).at(other).turned(y=fold).at(radius), radius

    def room(gear: tuple[Pose, float]) -> float:
        pose, radius = gear
        outside = math.hypot(*pose.origin) - 22 - 1.6 * count
        rim = [pose(*polar(radius, angle)) for angle in (-100, -50, 0, 50, 100)]
        return min(taken.room([*rim, pose(), pose(z=9), pose(z=-9)]) - 2, -outside)

    for n in range(count):
        if n:
            train.append(r.fitting(meshing, room, 60))
        pose, radius = train[-1]
        taken.take([pose(*polar(radius * 0.6, angle)) for angle in range(0, 360, 60)], radius * 0.5)
        taken.take([pose(z=z) for z in (-10, -5, 5, 10)], 2)
        a.part("gear", _METALS[n % len(_METALS)])
        root, tip = radius - 1.3, radius + 1.3
        teeth = star(round(radius * 1.15), [(0, root), (0.17, tip), (0.43, tip), (0.6, root)])
        a.plate(pose, teeth, r.about(2.3))
        holes, first = r.randint(3, 5), r.angle()
        with a.cutting():
            for hole in range(holes):
                x, y = polar(root * 0.61, first + 360 * hole / holes)
                a.cylinder(pose(x, y, -1.5), pose(x, y, 1.5), root * 0.26)
        a.part("axle", IRON)
        low, high = -r.uniform(4, 12), r.uniform(4, 12)
        a.lathe(pose, [(1, low), (1, -2.2), (2, -2.2), (2, 2.2), (1, 2.2), (1, high)])
        if n % 2 == 0:
            crank, arm = pose.at(z=high - 0.5).turned(z=r.angle()), r.uniform(5, 9)
            a.part("crank")
            a.tube([crank(), crank(arm), crank(arm) + pose.z * 3], 0.8, smooth=False)
            a.colour = "#c8553d"
            a.ellipsoid(crank.at(arm, 0, 4.5), 1.5, 1.5, 2.6)
