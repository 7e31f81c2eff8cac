"""A tree in a pot, and flowers in a vase."""

import math

from impasto.suites.solids.assembly import Assembly
from impasto.suites.solids.chance import GREENS, WOODS, Chance
from impasto.suites.solids.geometry import (
    UP,
    WORLD,
    Clearance,
    Pose,
    Vector,
    aimed,
    along,
    leaf_outline,
    lying,
    rounded_rectangle,
    scaled,
    star,
    vector,
)
from impasto.suites.solids.shapes import Symmetry

_FOLIAGE = (GREENS, ("#e9a3b4", "#f2c4cd", "#dd7f9b"), ("#d9622b", "#e8963a", "#c2452d"))
_PETAL = ((0, 0.4), (0.14, 0.8), (0.36, 1), (0.64, 1), (0.86, 0.8))
_TULIP = (
    *((0.2, -0.1), (0.75, 0.2), (1, 0.8), (0.95, 1.4), (1.1, 1.9)),
    *((0.85, 1.9), (0.6, 1.2), (0.2, 0.9)),
)


def bonsai(a: Assembly, r: Chance, *, branches: int) -> None:
    colours, bark, foliage, taken = r.palette(), WOODS[3], r.choice(_FOLIAGE), Clearance()
    width, depth = r.about(26), r.about(18)
    a.part("pot", colours[3])
    a.plate(WORLD.at(z=-3), rounded_rectangle(width - 2, depth - 2, 4), 5)
    a.plate(WORLD, rounded_rectangle(width, depth, 5), 1.6)
    a.part("moss", GREENS[2])
    a.ellipsoid(WORLD.at(z=0.5), width / 2 - 2, depth / 2 - 2, 2.4)
    trunk = r.wander(vector(z=1), r.veered(UP, 10, 30), r.about(62), 7, 48, UP * 0.45)
    a.part("trunk", bark)
    a.tube(trunk, 4, 1.3)
    limbs = [(trunk, 2.8)]
    taken.take(trunk, 3)

    def branch() -> tuple[list[Vector], float]:
        parent, girth = r.choice([limbs[0], *(limb for limb in limbs if limb[1] > 1)])
        point = r.choice(parent[2:])
        outward = (point - trunk[4]) * (1, 1, 0) / 25 + r.veered(UP, 70, 110)
        length = r.uniform(11, 19) + girth * 6.5
        return r.wander(point, outward, length, 4, 36, UP * 0.12), max(0.8, girth * 0.48)

    def room(limb: tuple[list[Vector], float]) -> float:
        tip = limb[0][-1]
        return float(min(taken.room(limb[0][3:]) - 5, tip[2] - 12, 48 - math.hypot(*tip[:2])))

    for n in range(branches + 1):
        if n:
            limbs.append(r.fitting(branch, room))
            a.part("branch", bark)
            a.tube(*limbs[-1], 0.6)
        path, size = limbs[-1][0], r.about(9.6 - branches**0.5 * 0.6, 0.25)
        taken.take(path[-2:], size * 0.7)
        a.part("foliage", r.choice(foliage))
        pad = r.tilted(WORLD.at(*path[-1]), 0, 32).turned(z=r.angle())
        a.ellipsoid(pad.at(z=0.8), size, size * r.uniform(0.6, 0.85), size * 0.36)


def bouquet(a: Assembly, r: Chance, *, stems: int) -> None:
    colours, taken = r.palette(), Clearance()
    tall, belly, widest = r.about(27), r.about(8.5), r.uniform(0.3, 0.55)
    a.part("vase", colours[3])
    swell = [
        (4 + (belly - 4) * math.exp(-(((n / 12 - widest) / 0.27) ** 2)), n / 12) for n in range(12)
    ]
    a.lathe(WORLD, scaled([*swell, (6, 1), (5, 1), (3.2, 0.95)], 1, tall))
    a.part("handles", colours[1], Symmetry.mirror())
    loop = (4, 0.88), (belly + 1, 0.92), (belly + 3, 0.72), (belly - 1, widest)
    a.tube([vector(x, 0, z * tall) for x, z in loop], 0.9)

    def stem() -> list[Vector]:
        heading = r.veered(UP, 8, 42)
        root = vector(z=tall * 0.9) + heading * (3, 3, 0)
        return r.wander(root, heading, r.uniform(28, 62), 5, 36, heading * (0.25, 0.25, 0.05))

    for n in range(stems):
        path = r.fitting(
            stem, lambda path: min(taken.room(path[-1:]) - 6.5, path[-1][2] - tall * 0.7)
        )
        taken.take(path[-1:], 6.5)
        a.part("stem", r.choice(GREENS))
        a.tube(path, 0.6)
        for point in r.sample(path[2:5], 2 if n % 2 else 1):
            a.part("leaf")
            leaf = lying(point, r.veered(along(path, 0.6)[1], 40, 85), r.veered(UP, 0, 50))
            a.plate(leaf, leaf_outline(r.about(11, 0.25), r.about(4.4)), 0.8)
        head = aimed(path[-1], r.veered(path[-1] - path[-2], 0, 35)).turned(z=r.angle())
        _flower(a, r, head, n % 3, colours)


def _flower(a: Assembly, r: Chance, pose: Pose, kind: int, colours: tuple[str, ...]) -> None:
    if kind == 0:
        size = r.about(6, 0.2)
        a.part("daisy", colours[r.choice((0, 4))])
        a.plate(pose, scaled(star(r.randint(5, 8), _PETAL), size, size), 0.9)
        a.colour = colours[1]
        a.ellipsoid(pose.at(z=0.5), size / 3, size / 3, 1.3)
    elif kind == 1:
        a.part("tulip", colours[r.choice((0, 1))])
        a.lathe(pose, scaled(_TULIP, r.about(3.1), r.about(3.3)))
    else:
        tips = [pose.turned(z=120 * n)(r.uniform(2.5, 5), 0, r.uniform(2, 8)) for n in range(3)]
        a.part("berries", GREENS[0])
        for tip in tips:
            a.cylinder(pose(), tip, 0.5)
        a.colour = colours[2]
        for tip in tips:
            a.ball(tip, r.about(1.8))
