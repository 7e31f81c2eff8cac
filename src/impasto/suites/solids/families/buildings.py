"""A castle and a spiral staircase."""

import math

from impasto.suites.solids.assembly import Assembly
from impasto.suites.solids.chance import BRASS, GREENS, IRON, WOODS, Chance
from impasto.suites.solids.geometry import (
    UP,
    WORLD,
    Clearance,
    Pose,
    aimed,
    along,
    leaf_outline,
    lying,
    polar,
    vector,
)
from impasto.suites.solids.shapes import Symmetry

_STONES = ("#e3d3b4", "#d9c7b0", "#cfc9bd", "#e6c9a8")


def castle(a: Assembly, r: Chance, *, towers: int, lean: float) -> None:
    """Crooked towers with turrets, joined by arched bridges."""
    colours, stone, taken = r.palette(), r.choice(_STONES), Clearance()
    built: list[tuple[Pose, float]] = []
    for n in range(towers):
        reach = 14 + 2.6 * towers
        place = r.fitting(
            lambda: vector(*polar(reach * r.random() ** 0.5, r.angle())),  # noqa: B023
            lambda p: taken.room([p]) - 12,
        )
        taken.take([place], 12)
        foot, girth, tall = WORLD.at(*place), r.uniform(2.8, 4.4), r.uniform(26, 62)
        pose = r.tilted(foot, lean / 3, lean).turned(z=r.angle())
        a.part("rock", "#7f9a78")
        a.lathe(foot, [(girth + 3.6, -1.5), (girth + 3, 0.5), (girth, 2.6)])
        a.part("tower", stone)
        if n % 3 == 2:
            a.box(pose.at(z=tall / 2), girth * 1.6, girth * 1.6, tall)
        else:
            a.cone(pose(), pose(z=tall), girth * 1.1, girth * 0.85)
        _turret(a, r, pose.at(z=tall - 4), girth + 1.3, stone, colours[n % 2 * 3])
        for _ in range(r.randint(1, 2)):
            root = pose.at(z=tall * r.uniform(0.3, 0.7)).turned(z=r.angle())
            top = r.tilted(root.at(girth + r.uniform(4, 8), 0, r.uniform(5, 9)), 0, 2 * lean)
            a.part("bracket", stone)
            a.tube([root(), top(-1, 0, -3.5), top(z=1)], 1.3)
            _turret(a, r, top, r.uniform(2, 2.9), stone, colours[2])
        if built:
            other, height = min(built, key=lambda tower: math.dist(tower[0].origin, place))
            level = min(tall, height) * r.uniform(0.45, 0.75)
            start, end = pose(z=level), other(z=level + r.signed(4))
            span = math.dist(start, end)
            arch = [
                (span / 2 + x, y * 0.6 - span * 0.3 - 1.8)
                for x, y in (polar(span / 2, 20 * k) for k in range(1, 9))
            ]
            a.part("bridge", r.choice(WOODS))
            a.plate(
                lying(start, end - start).turned(z=90).turned(x=90), [(0, 0), (span, 0), *arch], 2.2
            )
        built.append((pose, tall))


def _turret(a: Assembly, r: Chance, pose: Pose, radius: float, stone: str, roof: str) -> None:
    wall, peak = radius * r.uniform(1.7, 2.4), radius * r.uniform(2, 3.2)
    a.part("turret", stone)
    a.lathe(pose, [(radius * 0.5, -1), (radius, radius * 0.5), (radius, wall)])
    with a.cutting():
        a.colour, window = IRON, pose.turned(z=r.angle()).at(z=wall * 0.62)
        a.box(window, radius * 2.1, radius * 0.55, wall * 0.36)
    a.part("roof", roof)
    a.lathe(
        pose.at(z=wall - 0.1),
        [(radius * 1.35, 0), (radius * 0.6, peak * 0.38), (0.45, peak), (0.45, peak + 5)],
    )
    a.part("flag", BRASS)
    flag = pose.at(z=wall + peak + 3.4).turned(z=r.angle()).turned(x=90)
    a.plate(flag, [(0, -1.4), (r.uniform(4, 7), 0), (0, 1.4)], 0.8)


def stairs(a: Assembly, r: Chance, *, steps: int, vines: int) -> None:
    """A flight of uneven steps, overgrown, that is repeated upwards."""
    colours, wood, green = r.palette(), r.choice(WOODS), r.choice(GREENS)
    turn, rise, radius = r.choice((-1, 1)) * r.randint(97, 163), r.about(25), r.about(23)
    with a.completed_by(Symmetry(WORLD, 3, turn, rise)):
        a.part("post", colours[3])
        a.cylinder(vector(), vector(z=rise + 0.3), 2.2)
        a.ellipsoid(WORLD.at(z=rise / 2), 3.2, 3.2, 1.5)

        def place(share: float) -> Pose:
            return WORLD.at(z=rise * share + 1).turned(z=turn * share)

        rail = [place(n / 6)(radius - 1.5, 0, 13) for n in range(7)]
        a.part("rail", BRASS)
        a.tube(rail, 0.9)
        for n in range(steps):
            share = (n + 0.5 + r.signed(0.15)) / steps
            step, half = place(share), abs(turn) / steps * r.uniform(0.3, 0.42)
            edge = [polar(r.about(radius + 1.5, 0.05), half * k) for k in (-1, 0, 1)]
            a.part("step", wood)
            a.plate(step, [(0, -1.2), *edge, (0, 1.2)], 1.4)
            a.part("baluster", colours[3])
            a.tube(
                [
                    step(radius - 2.5),
                    step(radius + r.uniform(0, 4), r.signed(3), r.uniform(4, 8)),
                    step(radius - 1.5, 0, 13),
                ],
                0.65,
            )
        for n in range(vines):
            root = place((n + r.random()) / vines).at(radius - 1.5, 0, 13)
            vine = r.wander(
                root(), r.veered(root.direction(x=1), 0, 50), r.uniform(18, 30), 5, 55, -UP * 0.2
            )
            a.part("vine", green)
            a.tube(vine, 0.65)
            for share in 0.4, 0.6, 0.8:
                point, heading = along(vine, share)
                a.part("leaf")
                leaf = lying(point, r.veered(heading, 50, 100), r.veered(UP, 0, 60))
                a.plate(leaf, leaf_outline(r.about(7.5), r.about(4.4)), 0.9)
            a.part("lantern", colours[n % 2])
            a.ellipsoid(aimed(vine[-1], r.veered(UP, 0, 30)), 2.2, 2.2, r.about(2.9))
