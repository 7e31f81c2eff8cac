"""A bicycle, seen from the side."""

from impasto.suites.figures.palette import BROWN, NAVY, OCHRE, SLATE
from impasto.suites.figures.shapes import (
    Point,
    arc,
    circle,
    curve,
    leaf,
    line,
    polar,
    polygon,
    towards,
)
from impasto.suites.figures.sketch import Sketch


def bicycle(sketch: Sketch) -> None:
    random, detail, paint = sketch.random, sketch.detail, sketch.colours[1]
    radius, half = random.randint(150, 178), random.randint(250, 278)
    axle, facing = random.randint(590, 660), random.choice([-1, 1])

    def at(forward: float, up: float) -> Point:
        return 512 + facing * forward, axle - up

    rear, front, crank = at(-half, 0), at(half, 0), at(-30, -12)
    height = radius + random.randint(60, 95)
    post, saddle = at(-115, height), at(-134, height + 56)
    stem = at(half - 100, height + 85)
    head = towards(front, stem, height / (height + 85))
    wheels = [circle(rear, radius), *([circle(rear, radius - 20)] if detail > 0.6 else [])]
    sketch.repeat(sketch.add("wheel", NAVY, *wheels), [(front[0] - rear[0], 0)])
    tubes = line(saddle, crank, rear, post, head, crank)
    sketch.add("frame", paint, tubes, line(front, stem))
    grip = [(0, 0), (48, 8), (78, -18), (70, -56), (36, -66)]
    sketch.add("handlebar", SLATE, curve(*(at(half - 100 + u, height + 85 + v) for u, v in grip)))
    if detail < 0.2:
        sketch.add("saddle", BROWN, line(at(-185, height + 56), at(-80, height + 56)))
        sketch.ask("wheels", [rear, front])
        return
    sketch.add("saddle", BROWN, leaf(at(-195, height + 72), at(-65, height + 68), 30))

    spokes, bearing = sketch.number(2, 17) + 1, random.randrange(360)
    hub, rim = 16 if detail > 0.45 else 0, radius - 20 if detail > 0.6 else radius
    for centre in (rear, front):
        spoke = line(polar(centre, hub, bearing), polar(centre, rim, bearing))
        sketch.around(sketch.add("spoke", SLATE, spoke, fine=True), spokes, centre)
        if hub:
            sketch.add("hub", OCHRE, circle(centre, hub), counted=True)
    tips = [polar(front, rim, bearing + 360 * k / spokes) for k in range(spokes)]
    sketch.ask("spokes in the front wheel", tips, "the outer end")
    if detail > 0.35:
        x, y = polar(crank, 72, random.choice([150, 180, 210]))
        sketch.add("chainring", OCHRE, circle(crank, 38))
        sketch.add("pedal", SLATE, line(crank, (x, y)), line((x - 24, y), (x + 24, y)))
    if detail > 0.7:
        start = -80 if facing > 0 else -10
        sketch.add("mudguard", paint, arc(rear, radius + 22, start, start + 90))
        left, top = half - 40, height + 8
        basket = [(0, 0), (125, 0), (108, -52), (17, -52)]
        wicker = polygon(*(at(left + u, top + v + 10) for u, v in basket))
        sketch.add("basket", BROWN, wicker, line(head, at(left, top + 10)), fine=True)


FAMILIES = (bicycle,)
