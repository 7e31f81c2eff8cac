"""A bicycle, biplanes and a satellite."""

from impasto.suites.solids.assembly import Assembly
from impasto.suites.solids.chance import BRASS, IRON, STEEL, WOODS, Chance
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

_BALLOON = (
    *((0.16, 0), (0.08, 0.14), (0.5, 0.5), (0.85, 0.95), (1, 1.4)),
    *((0.94, 1.8), (0.72, 2.12), (0.38, 2.33), (0, 2.4)),
)


def bicycle(a: Assembly, r: Chance, *, balloons: int, lean: float) -> None:
    colours, wheel = r.palette(), r.about(17, 0.08)
    bike = WORLD.turned(y=r.choice((-1, 1)) * r.about(lean, 0.3), z=-r.uniform(50, 70))
    rear, crank = bike(0, r.about(27, 0.05), wheel), bike(0, 4, wheel - 3)
    seat, head = bike(0, r.about(12), wheel + r.about(27)), bike(0, -19, 2 * wheel + 4)
    steering = aimed(head, bike.direction(0, 0.33, 1), bike.direction(y=1)).turned(z=r.signed(40))
    side, front = bike.direction(x=1), steering(0, -2, -wheel - 5)
    a.part("frame", colours[0])
    a.tube([steering(z=7), between(crank, seat, r.uniform(0.55, 0.95))], 1.15)
    a.tube([steering(z=1), crank, seat], 1.25, smooth=False)
    a.cylinder(head, steering(z=9), 1.6)
    a.part("stays", symmetry=Symmetry.mirror(bike))
    a.tube([crank + side, rear + side * 3, seat - UP * 2 + side], 0.8, smooth=False)
    a.part("fork", symmetry=Symmetry.mirror(steering))
    a.tube([head, steering(2.8, 0, -3), steering(3, -2, -wheel - 5)], 0.9, smooth=False)
    for hub in aimed(rear, side, bike.z), aimed(front, steering.direction(x=1), steering.z):
        a.part("tyre", IRON)
        a.torus(hub, wheel - 1.4, 1.4)
        a.part("spokes", STEEL)
        a.cylinder(hub(z=-3), hub(z=3), 1.4)
        first, count = r.angle(), r.randint(3, 5)
        for n in range(count):
            spoke = hub.turned(z=first + 180 * n / count)
            a.cylinder(spoke(1.4 - wheel), spoke(wheel - 1.4), 0.6)
    a.part("saddle", r.choice(WOODS))
    a.cylinder(seat, between(crank, seat, 1.14), 0.9)
    saddle = bike.at(*bike.inverse()(*between(crank, seat, 1.16)))
    a.ellipsoid(saddle.at(y=1.5), 4.2, 4, 1.6)
    a.ellipsoid(saddle.at(y=-2.5), 2, 4.6, 1.3)
    a.part("handlebar", STEEL, Symmetry.mirror(steering))
    wide, back, rise = r.about(13), r.uniform(-5, 9), r.uniform(13, 19)
    grip = steering(wide, back, rise)
    a.tube([steering(z=8), steering(1, -1, 13), steering(wide * 0.7, -3, rise), grip], 0.95)
    a.part("pedals", IRON)
    axle = aimed(crank, side).turned(z=r.angle())
    a.cylinder(axle(z=1.6), axle(z=2.8), 4.5)
    for s in -1, 1:
        a.tube([crank, axle(0, 0, s * 4), axle(s * 7, 0, s * 4.5)], 0.7, smooth=False)
        a.box(bike.at(*bike.inverse()(*axle(s * 7, 0, s * 6.8))), 4.5, 3.2, 1.3)
    taken, knots = Clearance(), (grip, saddle(y=5))
    for n in range(balloons):
        knot = knots[n % 2]

        def string(knot: Vector = knot) -> list[Vector]:
            length = r.uniform(22, 38 + balloons)
            return r.wander(knot, r.veered(UP, 20, 70), length, 5, 45, UP * 0.42)

        path = r.fitting(string, lambda path: taken.room([path[-1] + UP * 6]) - 6)
        taken.take([path[-1] + UP * 6], 6)
        a.part("string", colours[n % 3])
        a.tube(path, 0.55)
        a.part("balloon")
        size = r.about(5, 0.2)
        a.lathe(aimed(path[-1], r.veered(UP, 0, 25)).at(z=-0.3), scaled(_BALLOON, size, size))


def biplanes(a: Assembly, r: Chance, *, planes: int, bank: float) -> None:
    """An air show, with trails of smoke."""
    colours, taken = r.palette(), Clearance()
    for n in range(planes):
        place = r.fitting(lambda: r.offset(14 + 5 * planes), lambda p: taken.room([p]) - 25)
        taken.take([place], 25)
        pose = r.tilted(WORLD.at(*place).turned(z=r.signed(40 * planes)), bank / 2, bank)
        _biplane(a, r, pose, colours[n % 4], colours[(n + 1) % 4 if n % 2 else 4])
        a.part("smoke", "#cfd8de")
        trail = r.fitting(
            lambda pose=pose: r.wander(pose(y=21), pose.direction(y=1), r.about(52), 7, 62),  # type: ignore[misc]
            lambda path: taken.room(path[3:]) + 3,
        )
        a.tube(trail, 0.8, 1.7)


def _biplane(a: Assembly, r: Chance, pose: Pose, body: str, trim: str) -> None:
    span, chord, gap, stagger = r.about(46), r.about(8.5), r.about(8.5), r.uniform(1, 3.5)
    nose, mirror = pose.at(y=-15).turned(x=-90), Symmetry.mirror(pose)
    a.part("fuselage", body)
    a.lathe(nose, [(2.2, 0), (3.7, 1.3), (4, 6), (3.8, 15), (2.4, 27), (0.9, 36.5)])
    a.part("pilot", WOODS[3])
    a.ball(pose(0, 2, 4.3), 1.9)
    a.part("wing", trim)
    a.plate(pose.at(0, -5, -2.6), rounded_rectangle(span * 0.86, chord, chord * 0.42), 1.2)
    a.part("wing")
    a.plate(pose.at(0, -5 - stagger, gap), rounded_rectangle(span, chord, chord * 0.42), 1.2)
    a.part("struts", IRON, mirror)
    for x, y in (span * 0.34, -2.2), (span * 0.34, 2.2), (2.5, 0):
        a.cylinder(pose(x, y - 5, -2.6), pose(x * 1.1, y - 5 - stagger, gap), 0.6)
    a.part("wheels", IRON, mirror)
    a.tube([pose(1.5, -11, -2), pose(5.5, -9, -9), pose(1.5, -5, -2.6)], 0.6, smooth=False)
    a.torus(pose.at(6, -9, -9).turned(y=90), 1.6, 1.15)
    a.part("tail", trim)
    a.plate(pose.at(y=18), rounded_rectangle(r.about(17), 5.5, 2.4), 1.1)
    a.colour, fin = body, r.about(8)
    outline = [(0, 13), (fin * 0.8, 17), (fin, 19), (fin * 0.9, 21.3), (0, 21.3)]
    a.plate(pose.turned(y=-90), outline, 1.1)
    a.part("propeller", BRASS)
    a.cone(nose(z=0.3), nose(z=-4), 1.7)
    a.ellipsoid(nose.at(z=-1.3).turned(z=r.angle()), r.about(9), 1.3, 0.65)


def satellite(a: Assembly, r: Chance, *, booms: int, total: int) -> None:
    colours = r.palette()
    a.part("hull", colours[4])
    tall = r.about(15)
    a.lathe(WORLD, [(4, -tall - 3), (6.5, -tall), (6.5, tall), (3, tall + 4), (1.2, tall + 7)])
    a.part("dish", BRASS)
    a.lathe(
        WORLD.at(z=tall + 6),
        [(1, 0), (6, 1.3), (10.5, 4.6), (10, 5.4), (5.6, 2.5), (0.7, 1.6), (0.6, 10)],
    )
    a.part("nozzle", IRON)
    a.cone(vector(z=-tall - 2), vector(z=-tall - 9), 2, 4.5)
    taken, rule = Clearance(), Symmetry.round(WORLD, total)
    with a.completed_by(rule):
        for n in range(booms):

            def boom() -> list[Vector]:
                height = r.signed(tall - 2)
                root = vector(*polar(5.5, r.signed(70)), height)
                return r.wander(root, root * (1, 1, 0.22), r.uniform(19, 36), 3, 38)

            path = r.fitting(boom, lambda path: taken.room(path[2:]) - 8)
            for motion in WORLD, *rule.motions():
                taken.take(motion.place(path[2:]), 6)
            a.part("boom", STEEL)
            a.tube(path, 0.85, smooth=False)
            a.colour = colours[0]
            a.ball(path[1], 1.6)
            end = aimed(path[-1], r.veered(path[-1] - path[-2], 0, 35)).turned(z=r.angle())
            if n % 3 == 0:
                width, length = r.about(9), r.about(7.5)
                a.part("mast", STEEL)
                a.cylinder(end(), end(z=2 * length + 2), 0.85)
                for cell in range(2):
                    a.part("solar panel", "#34568f")
                    panel = end.at(z=(cell + 0.6) * (length + 1.2)).turned(z=cell * r.signed(45))
                    a.box(panel, width, 1, length)
            elif n % 3 == 1:
                a.part("dish", colours[1])
                dish = [
                    (0.2, -0.1),
                    (0.6, 0.1),
                    (1, 0.5),
                    (0.9, 0.62),
                    (0.5, 0.28),
                    (0.12, 0.2),
                    (0.1, 1),
                ]
                a.lathe(end, scaled(dish, *[r.about(5.5)] * 2))
            else:
                a.part("aerial", colours[2])
                a.box(end, r.about(4.5), r.about(3.5), r.about(4))
                for _ in range(3):
                    a.cylinder(end(), end() + r.veered(end.z, 20, 70) * r.uniform(8, 14), 0.6)
