"""Plain shapes, nested shapes, and stars with polygons."""

import math
from itertools import product
from random import Random

from impasto.suites.figures.shapes import (
    CENTRE,
    SIDE,
    Point,
    Shape,
    circle,
    line,
    polar,
    regular,
    star,
)
from impasto.suites.figures.sketch import Sketch

_SIDES = {"circle": 0, "triangle": 3, "square": 4, "hexagon": 6}


def shapes(sketch: Sketch) -> None:
    random = sketch.random
    kinds = ["circle", *random.sample(["triangle", "square", "hexagon"], 2)]
    random.shuffle(kinds)
    asked = []
    for index, (centre, radius) in enumerate(_packed_discs(random, sketch.number(3, 60))):
        kind = index if index < 2 else random.randrange(3)
        shape = _outline(centre, radius, _SIDES[kinds[kind]], random.randrange(0, 120, 15))
        sketch.add(kinds[kind], sketch.colours[kind], shape, counted=True)
        if kind == 0:
            asked.append(centre)
    sketch.ask(f"{kinds[0]}s", asked)


def nested(sketch: Sketch) -> None:
    random = sketch.random
    across = min(1 + int(4 * sketch.detail), 4)
    cell, tops = random.randint(860, 940) // across, []
    first = [512 - cell * (across - 1) // 2 + random.randint(-20, 20) for _ in "xy"]
    fewest, most = {1: (4, 7), 2: (3, 5), 3: (3, 4), 4: (3, 4)}[across]
    for column, row in product(range(across), repeat=2):
        centre, radius = (first[0] + cell * column, first[1] + cell * row), cell // 2 - 12
        sides, count = random.choice([0, 0, 4, 5, 6, 8]), random.randint(fewest, most)
        step = int(radius / (count + random.uniform(0, 0.3)))
        radii = [radius - step * k for k in range(count)]
        colour = sketch.colours[(column + row + cell) % 3]
        rings = [
            sketch.add("ring", colour, _outline(centre, r, sides), fine=across > 2, counted=True)
            for r in radii
        ]
        rule = "Outlines that lie inside one another have the same shape and are evenly spaced."
        sketch.gap_in_series(f"{rule} The outermost and the innermost are given.", rings)
        tops += [polar(centre, r, 0) for r in radii]
    sketch.ask("closed outlines", tops, "the highest point")


def stars(sketch: Sketch) -> None:
    random, (dark, bright, accent) = sketch.random, sketch.colours
    tips, bearing = random.randint(5, 7) + int(5 * sketch.detail), random.randrange(360)
    haloed = sketch.detail > 0.25
    radius = random.randint(270, 310) if haloed else random.randint(370, 450)
    waist = radius * random.uniform(0.42, 0.56)
    sketch.add("large star", bright, star(CENTRE, radius, waist, tips, bearing))
    sketch.add("frame", dark, regular(CENTRE, radius + 22, tips, bearing))
    sketch.add("core", accent, regular(CENTRE, waist * 0.5, tips, bearing))
    if sketch.detail > 0.55:
        ray = line(polar(CENTRE, waist * 0.5, bearing), polar(CENTRE, radius * 0.72, bearing))
        sketch.around(sketch.add("ray", accent, ray, fine=True), tips)
    if haloed:
        count = sketch.number(3, 22)
        size = min(62, 950 / count)
        small = star(polar(CENTRE, 415, bearing), size, size * 0.45, random.randint(4, 6), bearing)
        sketch.around(sketch.add("small star", accent, small, fine=True), count)
        if sketch.detail > 0.75:
            gem = regular(polar(CENTRE, 458, bearing + 180 / count), 15, 4, bearing + 180 // count)
            sketch.around(sketch.add("diamond", dark, gem, fine=True), count)
    points = [polar(CENTRE, radius, bearing + 360 * k / tips) for k in range(tips)]
    sketch.ask("points on the large star", points, "the tip")


def _outline(centre: Point, radius: float, sides: int, bearing: int = 0) -> Shape:
    return regular(centre, radius, sides, bearing) if sides else circle(centre, radius)


def _packed_discs(random: Random, count: int) -> list[tuple[Point, float]]:
    """Discs that keep apart, from large to small."""
    discs: list[tuple[Point, float]] = []
    radius = min(215.0, 400 / math.sqrt(count))
    while len(discs) < count:
        edge = int(radius) + 50
        centre = int(random.uniform(edge, SIDE - edge)), int(random.uniform(edge, SIDE - edge))
        if all(math.dist(centre, other) > radius + size + 24 for other, size in discs):
            discs.append((centre, radius))
            radius *= 1 - 0.45 / count
        else:
            radius *= 1 - 0.025 / count
    return discs


FAMILIES = (shapes, nested, stars)
