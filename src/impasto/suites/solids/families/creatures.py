"""Dragons, robots and a beetle."""

from itertools import pairwise

from impasto.suites.solids.assembly import Assembly
from impasto.suites.solids.chance import IRON, STEEL, Chance
from impasto.suites.solids.geometry import (
    UP,
    WORLD,
    Clearance,
    Pose,
    Vector,
    aimed,
    along,
    between,
    cross,
    leaf_outline,
    lying,
    polar,
    vector,
)
from impasto.suites.solids.shapes import Symmetry


def dragon(a: Assembly, r: Chance, *, heads: int, tails: int, fingers: int) -> None:
    colours, taken = r.palette(), Clearance()
    skin, body = colours[r.choice((0, 2))], r.tilted(WORLD.turned(x=-r.uniform(10, 30)), 0, 12)
    a.part("body", skin)
    a.ellipsoid(body, r.about(6.5), r.about(14), r.about(7))
    taken.take([body(), body(14, 0, 14), body(-14, 0, 14)], 9)

    def limb(
        root: Vector, heading: Vector, length: float, spread: float, pull: float
    ) -> list[Vector]:
        path = r.fitting(
            lambda: r.wander(
                root, r.veered(heading, 0, spread), r.about(length, 0.2), 6, 45, heading * pull
            ),
            lambda path: taken.room(path[3:]) - 5,
        )
        taken.take(path[2:], 4)
        return path

    for _ in range(heads):
        neck = limb(
            body(0, -10, 1), body.direction(0, -1, 0.75), 24 + 4 * heads, 15 + 12 * heads, 0.2
        )
        a.part("neck", skin)
        a.tube(neck, 3.6, 2)
        _spines(a, r, neck, 3.6, 2, colours[1])
        ahead = (neck[-1] - neck[-2]) * (1, 1, 0.2) + vector(y=-2)
        _dragon_head(a, r, lying(neck[-1], r.veered(ahead, 0, 35)), skin, colours)
    for _ in range(tails):
        tail = limb(body(0, 11), body.direction(y=1), 50, 20 * tails, 0.05)
        a.part("tail", skin)
        a.tube(tail, 3.8, 0.8)
        _spines(a, r, tail, 3.8, 0.8, colours[1])
        a.part("barb", colours[3])
        barb = lying(tail[-1], tail[-1] - tail[-2], r.veered(UP, 0, 90))
        a.plate(barb, [(0, -0.5), (3.4, -2), (0, 7), (-3.4, -2)], 1.1)
    for side in -1, 1:
        for y in -7, 8:
            hip = body(side * 4.5, y, -2.5)
            knee = hip + r.veered(vector(side * 0.8, -0.6, -0.7), 0, 35) * r.about(10)
            ankle = knee + r.veered(vector(0, 0.3, -1), 0, 45) * r.about(10)
            a.part("leg", skin)
            a.tube([hip, knee, ankle], 3.1, 1.4, smooth=False)
            a.part("claws", colours[4])
            foot = r.tilted(WORLD.at(*ankle), 0, 35)
            for angle in -130, -90, -50:
                a.cone(ankle, foot(*polar(5.5, angle), -1.5), 1.15, 0.2)
        shoulder = body(side * 3, -4, 5)
        wing = r.tilted(body, 0, 25)
        wrist = shoulder + wing.direction(side, 0.2, r.uniform(1.1, 1.9)) * r.about(24)
        shares = [n / (fingers - 1) for n in range(fingers)]
        tips = [
            wrist
            + r.veered(wing.direction(side * (1 - 0.6 * s), 0.3 + 0.3 * s, 0.7 - 1.5 * s), 0, 9)
            * r.about(27 - 5 * s)
            for s in shares
        ]
        a.part("wing bones", skin)
        a.tube([shoulder, wrist], 1.8, 1.3)
        for tip in tips:
            a.tube([wrist, tip], 1.1, 0.65)
        for first, second in pairwise([*tips, body(side * 3, 5, 4)]):
            a.part("wing", colours[1])
            web = aimed(wrist, cross(first - wrist, second - wrist), first - wrist)
            scallop = between(wrist, (first + second) / 2, 0.8)
            corners = web.inverse().place([wrist, first, scallop, second])
            a.plate(web, [(x, y) for x, y, _ in corners], 0.9)


def _spines(
    a: Assembly, r: Chance, path: list[Vector], first: float, last: float, colour: str
) -> None:
    a.part("spines", colour)
    for n in range(2, len(path) - 1):
        girth = first + (last - first) * n / (len(path) - 1)
        back = lying(path[n], path[n + 1] - path[n - 1])
        a.cone(back(z=girth * 0.5), back(z=girth + r.about(3.8)), 1.5)


def _dragon_head(a: Assembly, r: Chance, pose: Pose, skin: str, colours: tuple[str, ...]) -> None:
    a.part("head", skin)
    a.ellipsoid(pose.at(y=1), 3, 3.8, 2.9)
    a.tube([pose(0, 2, 0.3), pose(0, r.about(8.5), 0.2)], 2.3, 1.5)
    jaw = pose.at(0, 1, -1.4).turned(x=-r.uniform(15, 42))
    a.tube([jaw(), jaw(y=7)], 1.5, 0.9)
    a.part("horns", colours[4], Symmetry.mirror(pose))
    a.tube(
        [pose(1.4, 0, 1.8), pose(2.6, -2.6, 4.4), pose(r.uniform(2, 5), -r.about(6), r.about(6))],
        1,
        0.45,
    )
    a.part("eyes", IRON, Symmetry.mirror(pose))
    a.ball(pose(2, 2.8, 1.6), 0.85)


def robots(a: Assembly, r: Chance, *, count: int, tilt: float) -> None:
    """A troupe of dancers and acrobats."""
    colours, taken = r.palette(), Clearance()
    for n in range(count):
        place = r.fitting(
            lambda: r.offset(12 + 4.5 * count) * (1, 1, 0.25 * min(count - 1, 4)),
            lambda p: taken.room([p]) - 21,
        )
        taken.take([place], 21)
        pose = r.tilted(WORLD.at(*place).turned(z=r.signed(25 * count)), tilt / 4, tilt)
        _robot(a, r, pose, colours[(0, 2, 1, 3)[n % 4]], colours[4])


def _robot(a: Assembly, r: Chance, hips: Pose, paint: str, pale: str) -> None:
    wide, tall = r.about(11), r.about(11)
    chest = r.tilted(hips.at(z=3), 5, 25).turned(z=r.signed(35)).at(z=tall / 2 + 1)
    head = r.tilted(chest.at(z=tall / 2 + 1), 5, 25).turned(z=r.signed(45)).at(z=4)
    a.part("hips", IRON)
    a.box(hips, 8, 5, 3)
    a.tube([hips(), chest(), head()], 1.6, smooth=False)
    a.part("chest", paint)
    a.plate(
        chest.turned(x=90),
        [
            (-wide * 0.36, -tall / 2),
            (wide * 0.36, -tall / 2),
            (wide / 2, tall / 2),
            (-wide / 2, tall / 2),
        ],
        7,
    )
    a.colour = pale
    a.cylinder(chest(0, -3, 1), chest(0, -4.2, 1), 2.2)
    a.part("head", paint)
    a.box(head, r.about(8.5), 6.5, r.about(6))
    a.colour = pale
    for side in -1, 1:
        a.ball(head(side * 2, -3, 0.5), 1.35)
    a.part("aerial", STEEL)
    aerial = r.wander(head(z=2), head.z, r.about(10), 3, 40)
    a.tube(aerial, 0.6)
    a.colour = paint
    a.ball(aerial[-1], 1.3)
    for side in -1, 1:
        shoulder = chest(side * (wide / 2 + 0.6), 0, tall / 2 - 2)
        hand = _limb(a, r, "arm", shoulder, r.veered(chest.direction(side, -0.2), 10, 70), 9, paint)
        a.part("hand", IRON)
        a.ball(hand(), 1.7)
        for angle in 0, 120, 240:
            finger = hand.turned(z=angle)
            a.tube(
                [hand(), finger(2.5, 0, 2.2), finger(r.uniform(1, 3), 0, 4.8)], 0.6, smooth=False
            )
        heading = r.veered(hips.direction(side * 0.55, -0.2, -1), 5, 50)
        ankle = _limb(a, r, "leg", hips(side * 3, 0, -1.5), heading, 11, paint)
        a.part("foot", IRON)
        a.box(
            aimed(ankle(), ankle.z, hips.direction(y=1)).turned(z=r.signed(40)).at(y=-1.5),
            4,
            7.5,
            2.2,
        )


def _limb(
    a: Assembly, r: Chance, noun: str, root: Vector, heading: Vector, bone: float, paint: str
) -> Pose:
    joint, onward = root + heading * r.about(bone), r.veered(heading, 25, 85)
    end = joint + onward * r.about(bone)
    a.part(noun, STEEL)
    a.tube([root, joint], 1.2)
    a.colour = paint
    a.ball(joint, 2)
    a.cone(joint, end, 1.3, 1.9)
    return aimed(end, onward).turned(z=r.angle())


def beetle(a: Assembly, r: Chance, *, tines: int, spurs: int) -> None:
    """A stag beetle with its wings spread."""
    colours = r.palette()
    shell, dark = colours[r.choice((0, 2))], colours[3]
    a.part("body", dark)
    a.ellipsoid(WORLD.at(y=10), r.about(8), r.about(15), 6)
    a.colour = shell
    a.ellipsoid(WORLD.at(0, -7, 1), r.about(8), 6.5, 5.5)
    a.colour = dark
    a.ellipsoid(WORLD.at(0, -15.5, 1), 5.8, 4.5, 3.8)
    with a.completed_by(Symmetry.mirror()):
        a.part("eye", colours[1])
        a.ball(vector(4.6, -17.5, 2.4), 1.5)
        case = lying(vector(3, -2, 5), r.veered(vector(1, 0.25, 0.9), 0, 15), vector(-1, -0.5, 1))
        a.part("wing case", shell)
        a.ellipsoid(case.at(y=11.5), r.about(5.5), 12.5, 1.7)
        for n in range(1 + spurs // 2):
            a.part("wing", colours[4 if n else 1])
            heading = r.veered(vector(1, 0.75 + n, 0.45), 0, 10)
            wing = lying(vector(4, 2 + 4 * n, 4), heading, r.veered(UP, 5, 35))
            a.plate(wing, leaf_outline(r.about(36 - 7 * n), r.about(11)), 1)
        jaw = _one_sided(r, vector(3, -18, 1), vector(0.7, -1, 0.4), 28, 5, 30)
        a.part("jaw", shell)
        a.tube(jaw, 1.9, 0.8)
        for n in range(tines):
            point, heading = along(jaw, (1 + n % 4) / 5)
            a.part("tine")
            a.tube(
                _one_sided(r, point, r.veered(heading, 45, 90), r.uniform(7, 15), 3, 35), 1.1, 0.5
            )
        feeler = _one_sided(r, vector(4.5, -16, 2), vector(1, -0.3, 0.7), 26, 6, 50)
        a.part("feeler", dark)
        a.tube(feeler, 0.65)
        a.colour = colours[1]
        a.ball(feeler[-1], 1.5)
        for y, sweep in (-8, -0.9), (1, 0.05), (10, 0.9):
            leg = [vector(5, y, -2)]
            for lift, length in (0.1, 12), (-1.3, 14), (-0.4, 10):
                leg.append(leg[-1] + r.veered(vector(1, sweep, lift), 5, 28) * r.about(length))
            a.part("leg", dark)
            a.tube(leg, 1.7, 0.65, smooth=False)
            a.ball(leg[1], 2)
            for n in range(spurs):
                point, heading = along(leg, 0.4 + 0.6 * (n + 1) / spurs)
                a.part("spur", colours[1])
                a.cone(point, point + r.veered(heading, 40, 85) * r.uniform(5, 9), 1, 0.3)


def _one_sided(
    r: Chance, root: Vector, heading: Vector, length: float, steps: int, bend: float
) -> list[Vector]:
    """A path that keeps clear of the mirror."""
    return r.fitting(
        lambda: r.wander(root, r.veered(heading, 0, 20), r.about(length), steps, bend),
        lambda path: min(point[0] for point in path) - 2.5,
    )
