"""Rosettes with rotational symmetry."""

import math

from impasto.suites.figures.shapes import (
    CENTRE,
    Shape,
    circle,
    leaf,
    line,
    loop,
    polar,
    polygon,
)
from impasto.suites.figures.sketch import Sketch


def ornaments(sketch: Sketch) -> None:
    random, (dark, bright, accent) = sketch.random, sketch.colours
    folds, bearing = sketch.number(4, 12) + random.randint(0, 1), random.randrange(360)
    hub, rim = random.randint(48, 75), random.randint(430, 470)
    reach = rim if sketch.detail < 0.3 else random.randint(280, 320)
    between = bearing + 180 / folds
    sketch.add("hub", dark, circle(CENTRE, hub))
    motif = random.choice([_petal, _kite, _drop])
    spread = min(180 / folds * 0.8, 27)
    sketch.around(sketch.add("petal", bright, motif(hub, reach, bearing, spread)), folds)
    if sketch.detail >= 0.3:
        motif = random.choice([_petal, _kite, _drop])
        point = motif(reach - 30, rim, between, min(spread * 0.55, 9))
        sketch.around(sketch.add("point", dark, point), folds)
    if sketch.detail > 0.5:
        bead = circle(polar(CENTRE, reach + 58, bearing), random.randint(18, 28))
        sketch.around(sketch.add("bead", accent, bead, fine=True), folds)
    if sketch.detail > 0.7:
        vein = line(polar(CENTRE, reach * 0.5, bearing), polar(CENTRE, reach * 0.82, bearing))
        sketch.around(sketch.add("vein", accent, vein, fine=True), folds)
        sketch.add("eye", accent, circle(CENTRE, hub * 0.5), fine=True)
    tips = [polar(CENTRE, reach, bearing + 360 * k / folds) for k in range(folds)]
    sketch.ask("petals that touch the central circle", tips, "the outer tip")


def _petal(inner: float, outer: float, bearing: float, spread: float) -> Shape:
    width = (inner + outer) * math.sin(math.radians(spread)) * 0.85
    return leaf(polar(CENTRE, inner, bearing), polar(CENTRE, outer, bearing), width)


def _kite(inner: float, outer: float, bearing: float, spread: float) -> Shape:
    widest = inner + 0.65 * (outer - inner)
    corners = (inner, 0), (widest, spread * 0.85), (outer, 0), (widest, -spread * 0.85)
    return polygon(*(polar(CENTRE, distance, bearing + turn) for distance, turn in corners))


def _drop(inner: float, outer: float, bearing: float, spread: float) -> Shape:
    side = [(0.12, 0.25), (0.42, 0.68), (0.72, 0.85), (0.92, 0.55)]
    outline = [(0, 0), *side, (1, 0), *((along, -across) for along, across in reversed(side))]
    return loop(
        *(
            polar(CENTRE, inner + along * (outer - inner), bearing + across * spread)
            for along, across in outline
        )
    )


FAMILIES = (ornaments,)
