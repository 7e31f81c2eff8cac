"""Furniture, a tea set and a lamp."""

import math

from impasto.suites.solids.assembly import Assembly
from impasto.suites.solids.chance import BRASS, STEEL, WOODS, Chance
from impasto.suites.solids.geometry import (
    UP,
    WORLD,
    Clearance,
    Pose,
    Vector,
    aimed,
    between,
    polar,
    rounded_rectangle,
    scaled,
    vector,
)
from impasto.suites.solids.shapes import Symmetry

_LEG = (
    (1, 0),
    (1.2, 0.14),
    (0.8, 0.2),
    (1.45, 0.32),
    (1.1, 0.6),
    (0.8, 0.66),
    (1.1, 0.72),
    (0.7, 1),
)
_CUP = (
    *((0.5, 0), (0.45, 0.1), (0.75, 0.28), (0.93, 0.6), (1.05, 1)),
    *((0.93, 1), (0.8, 0.62), (0.6, 0.36), (0.3, 0.25)),
)
_POT = (
    *((0.58, 0), (0.55, 0.06), (0.82, 0.17), (0.97, 0.33), (1, 0.5)),
    *((0.93, 0.68), (0.76, 0.84), (0.52, 0.95), (0.54, 1)),
)


def furniture(a: Assembly, r: Chance, *, chairs: int, tipped: int, upturned: int) -> None:
    """Chairs round a table, some of them tipped over or upturned on it."""
    colours, wood = r.palette(), r.choice(WOODS)
    radius, height = r.about(10 + 1.6 * chairs), r.about(30, 0.08)
    a.part("table", wood)
    a.lathe(WORLD.at(z=height), [(radius - 1.5, -2), (radius, -1), (radius, 0)])
    _leg(a, vector(z=height - 1), vector(z=7), 2)
    a.part("feet", symmetry=Symmetry.round(WORLD, r.choice((3, 4))))
    foot = WORLD.turned(z=r.angle()).place([(0, 0, 9), (5, 0, 8), (8.5, 0, 2.5), (12, 0, 1.1)])
    a.tube(foot, 1.4, 1.1)
    first = r.angle()
    for n in range(chairs):
        place = WORLD.turned(z=first + 360 * (n + r.signed(0.12)) / (chairs + 1))
        colour = colours[n % 4]
        if n in (0, chairs // 2 + 1)[:upturned]:
            _chair(a, r, place.at(0, radius - 5, height + 1).turned(y=180, z=r.signed(20)), colour)
            continue
        is_tipped = n % 2 == 1 and n < 2 * tipped
        pose = place.at(y=radius + r.about(30 if is_tipped else 13)).turned(z=r.signed(40))
        with a.resting_at(0):
            _chair(a, r, r.tilted(pose.turned(x=-25), 20, 55) if is_tipped else pose, colour)
    lamp = WORLD.turned(z=first - 360 / (chairs + 1)).at(y=radius + 14)
    top, reach = r.about(76 if upturned else 62), r.about(19)
    a.part("lamp", BRASS)
    a.lathe(lamp, [(6.5, 0), (6.5, 1), (1.5, 2.6)])
    arc = [
        (0, 0, 2),
        (0, 2, top / 2),
        (0, -1, top * 0.85),
        (0, -reach / 2, top),
        (0, -reach, top - 4),
    ]
    stem = [lamp(*point) + r.offset(2) * (n > 0) for n, point in enumerate(arc)]
    a.tube(stem, 0.9)
    a.part("shade", colours[1])
    shade = [(1.6, -1), (3.5, 1.5), (7.5, 8.5), (6.4, 8.5), (2.6, 3)]
    a.lathe(aimed(stem[-1], r.veered(-UP, 10, 40)), shade)


def _leg(a: Assembly, top: Vector, foot: Vector, girth: float) -> None:
    a.lathe(aimed(top, foot - top), scaled(_LEG, girth, math.dist(top, foot)))


def _chair(a: Assembly, r: Chance, seat: Pose, colour: str) -> None:
    width, depth, height, splay = r.about(19), r.about(18), r.about(19), r.about(2.6, 0.4)
    floor = seat.at(z=-height)
    a.part("seat", colour)
    a.plate(seat, rounded_rectangle(width, depth, r.uniform(3, 7)), 2)
    a.part("legs")
    joints = []
    for sx, sy in (-1, -1), (-1, 1), (1, -1), (1, 1):
        x, y = width / 2 - 3.2, depth / 2 - 3.2
        top, foot = seat(sx * x, sy * y), floor(sx * (x + splay), sy * (y + splay))
        _leg(a, top, foot, 0.95)
        joints.append(between(top, foot, 0.58))
    a.part("stretchers")
    a.cylinder(joints[0], joints[1], 0.7)
    a.cylinder(joints[2], joints[3], 0.7)
    a.cylinder((joints[0] + joints[1]) / 2, (joints[2] + joints[3]) / 2, 0.7)
    back, tall = seat.at(y=depth / 2 - 2.2).turned(x=-r.uniform(7, 18)), r.about(23, 0.2)
    a.part("back")
    half = width / 2 - 0.5
    arch = [back(x, 0, tall - half + z) for x, z in (polar(half, n * 45) for n in range(5))]
    a.tube([back(half - 2.5), *arch, back(2.5 - half)], 0.95)
    a.part("spindles")
    count = r.randint(3, 5)
    for n in range(count):
        x, z = polar(half, 35 + 110 * (n + 0.5) / count)
        a.cylinder(back(x * 0.65), back(x, 0, tall - half + z), 0.65)


def teaset(a: Assembly, r: Chance, *, hung: int, laid: int) -> None:
    """A steaming pot, cups that hang from a stand, and cups on saucers."""
    colours, taken = r.palette(), Clearance()
    pot, radius, height = WORLD.at(-21).turned(z=r.about(180, 0.3)), r.about(10.5), r.about(18)
    a.part("pot", colours[0])
    a.lathe(pot, scaled(_POT, radius, height))
    a.part("lid", colours[4])
    a.lathe(pot.at(z=height - 0.2), [(radius / 2, 0), (radius / 3, 1.7), (0.8, 2.6)])
    a.ball(pot(z=height + 3.6), 1.6)
    a.part("spout", colours[0])
    tip = pot(radius + r.about(9), 0, r.about(height))
    a.tube([pot(radius - 2, 0, height * 0.35), pot(radius + 4, 0, height / 2), tip], 2.5, 1.1)
    a.part("handle", colours[3])
    loop = ((-0.75, 0.78), (-1.35, 0.92), (-1.75, 0.68), (-1.45, 0.33), (-0.88, 0.25))
    a.tube([pot(x * radius, 0, z * height) for x, z in loop], 1.1)
    a.part("steam", "#cfd8de")
    a.tube(r.wander(tip, UP, r.about(32), 6, 60, UP * 0.6), 0.6, 1.3)
    taken.take([pot(z=9), pot(radius, 0, 9), pot(-radius, 0, 9)], radius)
    stand, tall, first = WORLD.at(14), r.about(38 + 2.8 * hung, 0.06), r.angle()
    a.part("stand", r.choice(WOODS))
    a.lathe(stand, [(8, 0), (8, 1.4), (2.2, 3), (1.4, 8), (1.2, tall)])
    a.ball(stand(z=tall), 2.2)
    wood = a.colour
    taken.take([stand()], 8)
    for n in range(hung):
        root = stand.at(z=tall - 7 - (tall - 30) * n / hung).turned(
            z=first + r.about(137, 0.02) * n
        )
        peg = r.wander(root(), root.direction(1, 0, 0.1), r.uniform(13, 24), 3, 25, UP * 0.2)
        a.part("peg", wood)
        a.tube(peg, 0.9, 0.7)
        hook = r.tilted(root.at(*root.inverse()(*peg[-1])).turned(y=90), 10, 55)
        size = r.about(4.6)
        _cup(
            a,
            hook.turned(x=180).at(size * 1.35, 0, -size * 0.7).turned(z=180),
            size,
            colours[n % 4],
        )
    for n in range(laid):
        place = r.fitting(lambda: vector(r.signed(34), r.signed(32)), lambda p: taken.room([p]) - 9)
        taken.take([place], 8)
        saucer, size = WORLD.at(*place).turned(z=r.angle()), r.about(4.6)
        a.part("saucer", colours[4])
        a.lathe(saucer, [(3.5, 0), (7.6, 1.2), (7.6, 2), (3.3, 1)])
        _cup(a, saucer.at(z=0.8), size, colours[(n + 1) % 4])
        spoon = aimed(saucer(z=3), r.veered(UP, 18, 32))
        a.part("spoon", STEEL)
        a.cylinder(spoon(), spoon(z=10), 0.55)
        a.ellipsoid(spoon.at(z=11), 1.3, 0.6, 2.1)


def _cup(a: Assembly, pose: Pose, size: float, colour: str) -> None:
    a.part("cup", colour)
    a.lathe(pose, scaled(_CUP, size, size * 1.25))
    a.torus(pose.at(size * 1.25, 0, size * 0.7).turned(x=90), size * 0.38, 0.55)


def chandelier(a: Assembly, r: Chance, *, arms: int, total: int) -> None:
    colours, tall = r.palette(), r.about(62 + 3 * arms)
    a.part("column", BRASS)
    swell = [(0, 0), (2.6, 0.04), (1, 0.09), (5.5, 0.16), (4, 0.22), (1.5, 0.27), (2.8, 0.42)]
    a.lathe(
        WORLD, scaled([*swell, (1.3, 0.55), (2.4, 0.7), (1.1, 0.78), (1.1, 0.95), (6, 1)], 1, tall)
    )
    with a.completed_by(Symmetry.round(WORLD, total)):
        for n in range(arms):
            level = n / max(1, arms - 1)
            root = WORLD.at(z=tall * (0.17 + 0.55 * level)).turned(z=360 / total * (n * 0.62 % 1))
            reach, drop, sweep = (
                r.about((44 - 20 * level) * (1 + arms / 30), 0.25),
                r.uniform(4, 11),
                r.signed(12),
            )
            bends = [(0.3, 0.1, 0.5), (0.62, 0.5, -0.8), (0.92, 0.9, -0.6), (1, 1, 0.3)]
            arm = [
                root(),
                *(root(x * reach, y * sweep, z * drop) + r.offset(2) for x, y, z in bends),
            ]
            a.part("arm", BRASS)
            a.tube(arm, 0.95)
            holder = WORLD.at(*arm[-1])
            a.part("holder")
            a.lathe(holder, [(1, -0.5), (3.8, 1.2), (3.8, 1.9), (1.6, 1.6), (1.7, 3.2)])
            a.part("candle", colours[4])
            wick = r.uniform(7, 14)
            a.cylinder(holder(z=2), holder(z=wick), 1.15)
            a.colour = "#f5a33a"
            a.lathe(holder.at(z=wick - 0.2), [(0.4, 0), (1.05, 1.2), (0, 4)])
            a.part("scroll", BRASS)
            scroll = r.wander(arm[r.choice((1, 2))], r.veered(UP, 30, 130), r.about(21), 5, 65)
            a.tube(scroll, 0.7, 0.55)
            a.part("pendant", colours[n % 3])
            hang = r.uniform(3, 8)
            a.cylinder(scroll[-1], scroll[-1] - UP * hang, 0.5)
            a.lathe(WORLD.at(*scroll[-1]).at(z=-hang), [(0, -5), (1.8, -3.2), (0.5, 0.3)])
