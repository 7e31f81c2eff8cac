"""One small object, repeated an exact number of times."""

import math
from collections.abc import Callable

from impasto.suites.figures.palette import BLUE, CORAL, GREEN, NAVY, PLUM, ROSE, TEAL
from impasto.suites.figures.shapes import Point, Shape, circle, curve, leaf, line, polygon
from impasto.suites.figures.sketch import Sketch

Place = Callable[[float, float], Point]
"""From an object's own coordinates, which run from -1 to 1, to the page."""


def repeats(sketch: Sketch) -> None:
    random = sketch.random
    name, plural, draw, colours = random.choice(_OBJECTS)
    count = sketch.number(2, 30)
    columns = min(count, math.ceil(math.sqrt(count)) + random.randint(0, 1))
    rows = math.ceil(count / columns)
    step = random.randint(820, 920) // columns
    size = step * random.uniform(0.36, 0.43)
    x = 512 - step * (columns - 1) // 2 + random.randint(-25, 25)
    y = 512 - step * (rows - 1) // 2 + random.randint(-25, 25)
    facing = random.choice([-1, 1])
    shapes = draw(lambda u, v: (x + facing * size * u, y + size * v), size)
    first = sketch.add(name, random.choice(colours), *shapes, fine=size < 70)
    shifts = [(step * (k % columns), step * (k // columns)) for k in range(count)]
    objects = sketch.repeat(first, shifts[1:])

    anchors = {0, 1, columns - 1, count - 1}
    inner = [piece for index, piece in enumerate(objects) if index not in anchors]
    rule = (
        f"The {plural} are all alike. They fill a grid of square cells, row by row from the top "
        "left. The first and the last are given, and no cell between them is empty."
    )
    sketch.gap(rule, random.sample(inner, math.ceil(len(inner) / 3)))
    sketch.ask(plural, [(x + dx, y + dy) for dx, dy in shifts])


def _fish(at: Place, size: float) -> list[Shape]:
    tail = polygon(at(0.55, 0), at(1, -0.42), at(1, 0.42))
    return [leaf(at(-1, 0), at(0.55, 0), size * 0.95), tail, circle(at(-0.5, -0.06), size * 0.1)]


def _tree(at: Place, size: float) -> list[Shape]:
    side = [(0.45, -0.3), (0.22, -0.3), (0.72, 0.55)]
    crown = polygon(at(0, -1), *(at(u, v) for u, v in side), *(at(-u, v) for u, v in side[::-1]))
    return [crown, line(at(-0.15, 0.55), at(-0.15, 1), at(0.15, 1), at(0.15, 0.55))]


def _boat(at: Place, size: float) -> list[Shape]:
    hull = polygon(at(-0.95, 0.5), at(0.95, 0.5), at(0.6, 0.95), at(-0.6, 0.95))
    return [hull, line(at(-0.3, 0.5), at(-0.3, -0.95), at(0.65, 0.2), at(-0.3, 0.2))]


def _heart(at: Place, size: float) -> list[Shape]:
    side = [(0, -0.4), (0.2, -0.72), (0.55, -0.82), (0.87, -0.55), (0.84, -0.05), (0.45, 0.45)]
    return [curve(*(at(way * u, v) for u, v in [*side, (0, 0.85)])) for way in (-1, 1)]


def _leaf(at: Place, size: float) -> list[Shape]:
    return [leaf(at(-0.65, 0.65), at(0.8, -0.8), size), line(at(-0.9, 0.9), at(0.35, -0.35))]


_OBJECTS = (
    ("fish", "fish", _fish, (BLUE, CORAL, TEAL)),
    ("tree", "trees", _tree, (GREEN, TEAL)),
    ("boat", "boats", _boat, (NAVY, BLUE, CORAL)),
    ("heart", "hearts", _heart, (ROSE, CORAL, PLUM)),
    ("leaf", "leaves", _leaf, (GREEN, TEAL, CORAL)),
)

FAMILIES = (repeats,)
