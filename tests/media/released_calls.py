"""Seeded calls of every tool that the first release had. This file also runs under that release."""

import hashlib
from random import Random

from impasto import Easel, Task

SIZE = 300, 200


def digest(medium, **options):
    """Of the pixels after every call, and of which calls were refused."""
    easel = Easel(Task(id="t", medium=medium, size=SIZE, max_actions=500, options=options))
    random, seen = Random(medium), hashlib.sha256()
    for _ in range(150):
        reply = easel.call(*{"ink": ink_call, "pencil": pencil_call}[medium](random))
        seen.update(easel.pixels().tobytes() + bytes([reply.error is None]))
    return seen.hexdigest()[:16]


def number(random):
    return random.uniform(-3e4, 3e4) if random.random() < 0.03 else random.uniform(-30, 320)


def numbers(random, names):
    return {name: number(random) for name in names.split()}


def points(random, count):
    return [[number(random), number(random)] for _ in range(count)]


def colour(random):
    return [random.randrange(256) for _ in range(3)]


def ink_call(random):
    style = {"color": colour(random), "width": random.uniform(0.3, 34)}
    style["rounded"] = random.random() < 0.7
    return random.choice(
        [
            ("draw_line", numbers(random, "x1 y1 x2 y2") | style),
            ("draw_curve", numbers(random, "x1 y1 cx1 cy1 cx2 cy2 x2 y2") | style),
            ("draw_polyline", {"points": points(random, random.randint(2, 9))} | style),
            ("draw_spline", {"points": points(random, random.randint(2, 70))} | style),
            ("undo", {}),
        ]
    )


def pencil_call(random):
    marks = [
        {"type": kind, "points": points(random, count), "color": colour(random)}
        for kind, count in [
            *[(kind, 2) for kind in ("line", "rectangle", "ellipse")],
            *[(kind, random.randint(3, 6)) for kind in ("stroke", "polygon", "dot")],
            ("curve", random.choice([2, 5, 17, 18, 40, 1500])),
        ]
    ]
    return random.choice(
        [
            *[("draw", {"marks": random.sample(marks, 3)})] * 4,
            ("set_brush", {"width": random.uniform(0.5, 17)}),
            ("set_pressure", {"pressure": random.random()}),
            ("smudge", numbers(random, "x1 y1 x2 y2") | {"strength": random.random()}),
            ("erase", numbers(random, "x1 y1 x2 y2")),
        ]
    )
