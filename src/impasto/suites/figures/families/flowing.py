"""Spirals and waves."""

import math

from impasto.suites.figures.palette import BLUE, CORAL, NAVY, OCHRE, SLATE, TEAL
from impasto.suites.figures.shapes import CENTRE, circle, curve, leaf, line, polar, spiral, wave
from impasto.suites.figures.sketch import Sketch


def spirals(sketch: Sketch) -> None:
    """Fronds that curl out of a hub."""
    random, (dark, bright, accent) = sketch.random, sketch.colours
    count, bearing = sketch.number(2, 13), random.randrange(360)
    sine, reach = math.sin(math.pi / count), random.randint(430, 470)
    radius = min(reach * sine / (1 + sine) * 0.92, random.randint(165, 195))
    distance, hub = reach - radius, random.randint(36, 56)
    quarter_turns = min(random.randint(8, 14), int(radius / 7))
    # The stem is the tangent from the coil's end to the middle of the page.
    lean = round(math.degrees(math.asin(radius / distance)))
    coil = spiral(polar(CENTRE, distance, bearing), radius, quarter_turns, bearing + 90 + lean)
    stem = line(coil.points[-1], polar(CENTRE, hub, bearing + lean))
    sketch.around(sketch.add("spiral", bright, coil, stem), count)
    sketch.add("hub", dark, circle(CENTRE, hub))
    between = bearing + 180 / count
    if sketch.detail > 0.5:
        bud = leaf(polar(CENTRE, reach - 45, between), polar(CENTRE, reach + 25, between), 30)
        sketch.around(sketch.add("bud", accent, bud, fine=True), count)
    if sketch.detail > 0.75:
        bead = circle(polar(CENTRE, reach + 16, bearing), 11)
        sketch.around(sketch.add("bead", dark, bead, fine=True), count)
    centres = [polar(CENTRE, distance, bearing + 360 * k / count) for k in range(count)]
    sketch.ask("spirals", centres, "the inner end")


def waves(sketch: Sketch) -> None:
    """A sea under a sun."""
    random = sketch.random
    count, cycles = sketch.number(3, 13), random.randint(2, 4) + int(3.9 * sketch.detail)
    left, top = random.randint(60, 110), random.randint(490, 560)
    width, step = 1024 - 2 * left, min(120, (930 - top) // (count - 1))
    amplitude = min(width / cycles * random.uniform(0.1, 0.16), 45)
    first = wave((left, top), width, amplitude, cycles)
    piece = sketch.add("wave", random.choice([BLUE, TEAL, NAVY]), first, fine=step < 50)
    sea = sketch.repeat(piece, [(0, step * k) for k in range(1, count)])
    sketch.gap_in_series(
        "The waves are alike and evenly spaced. The highest and the lowest are given.", sea
    )

    side = random.choice([-1, 1])
    sun, radius = (
        (512 + side * random.randint(150, 270), random.randint(215, 255)),
        random.randint(70, 95),
    )
    sketch.add("sun", CORAL, circle(sun, radius))
    if sketch.detail > 0.3:
        ray = line(polar(sun, radius + 26, 0), polar(sun, radius + random.randint(62, 84), 0))
        sketch.around(sketch.add("ray", OCHRE, ray), sketch.number(5, 22), sun)
    if sketch.detail > 0.6:
        x, y = 512 - side * 380, random.randint(110, 140)
        wings = (
            curve((x + way * 40, y - 6), (x + way * 18, y - 14), (x, y + 6)) for way in (-1, 1)
        )
        bird = sketch.add("bird", SLATE, *wings, fine=True)
        perches = [(side * (105 * i + 40 * (j % 2)), 85 * j) for i in range(3) for j in range(4)]
        sketch.repeat(bird, random.sample(perches[1:], sketch.number(1, 7)))
    sketch.ask("crests on the highest wave", first.points[2::8], "the top")


FAMILIES = (spirals, waves)
