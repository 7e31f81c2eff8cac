"""A flower on its stem."""

import math

from impasto.suites.figures.palette import BLUE, BROWN, CORAL, GREEN, OCHRE, PLUM, ROSE
from impasto.suites.figures.shapes import circle, curve, leaf, line, polar, towards
from impasto.suites.figures.sketch import Sketch


def flower(sketch: Sketch) -> None:
    random, detail = sketch.random, sketch.detail
    x, y = centre = random.randint(450, 574), random.randint(320, 360)
    count = sketch.number(3, 17) + random.randint(0, 1)
    heart, reach = random.randint(50, 62) + int(35 * detail), random.randint(235, 275)
    bearing = 180 + 180 / count  # The stem leaves between two petals.
    width = min((heart + reach) * math.sin(math.pi / count) * 0.82, (reach - heart) * 0.62)
    petal = [leaf(polar(centre, heart, bearing), polar(centre, reach, bearing), width)]
    if detail > 0.7:
        petal.append(line(polar(centre, heart + 50, bearing), polar(centre, reach - 55, bearing)))
    colour = random.choice([ROSE, CORAL, PLUM, BLUE])
    sketch.add("heart", OCHRE, circle(centre, heart))
    sketch.around(sketch.add("petal", colour, *petal, fine=count > 10), count, centre)
    if detail > 0.55:
        seed = sketch.add("seed", BROWN, circle(polar(centre, heart * 0.56, 0), 10), fine=True)
        sketch.around(seed, random.randint(5, 7), centre)

    sway = random.randint(-45, 45)
    neck = y + (heart if count < 8 else reach - 25)
    nodes = [(x + sway * share, down) for share, down in [(0.35, 720), (0.7, 800), (0.9, 880)]]
    sketch.add("stem", GREEN, curve((x, neck), (x, y + reach + 20), *nodes, (x + sway, 960)))
    side = random.choice([-1, 1])
    for node in nodes[::-1][: int(0.4 + 3.6 * detail)]:
        side = -side
        tip = polar(node, random.randint(190, 230), side * random.randint(62, 72))
        blade = [leaf(node, tip, 72)]
        if detail > 0.45:
            blade.append(line(node, towards(node, tip, 0.7)))
        sketch.add("leaf", GREEN, *blade, counted=True)
    tips = [polar(centre, reach, bearing + 360 * k / count) for k in range(count)]
    sketch.ask("petals", tips, "the outer tip")


FAMILIES = (flower,)
