"""Long paths that wander through a ball. Each has about `points` independent points."""

from itertools import pairwise

from impasto.suites.solids.assembly import Assembly
from impasto.suites.solids.chance import BRASS, GREENS, STEEL, WOODS, Chance
from impasto.suites.solids.geometry import UP, WORLD, Vector, aimed, leaf_outline, lying, vector
from impasto.suites.solids.growth import RADIUS, Walker, scattered
from impasto.suites.solids.shapes import Symmetry

_POINTS_IN_A_PART = 25


def _pieces(path: Vector) -> list[Vector]:
    starts = range(0, len(path) - 1, _POINTS_IN_A_PART)
    return [path[start : start + _POINTS_IN_A_PART + 1] for start in starts]


def yarn(a: Assembly, r: Chance, *, points: int) -> None:
    """One thread in a loose ball, with two knitting needles through it."""
    colours = r.palette()
    thread = Walker(r, points).curve(r.offset(20), r.veered(UP, 0, 180), points, 11.5, 0.95)
    a.colour = colours[r.choice((0, 2))]
    for piece in _pieces(thread):
        a.part("thread")
        a.tube(piece, 0.75)
    for side in -1, 1:
        needle = aimed(r.offset(7), r.veered(vector(side, 0, 1.2), 0, 20))
        a.part("needle", WOODS[2])
        a.tube([needle(z=RADIUS + 8), needle(z=-RADIUS - 8)], 1.3, 0.7)
        a.colour = colours[3]
        a.ball(needle(z=RADIUS + 8), 3)


def plumbing(a: Assembly, r: Chance, *, points: int) -> None:
    """Pipes that turn at right angles, after runs of any length."""
    colours, walker = r.palette(), Walker(r, points)
    for n, start in enumerate(scattered(r, 6) * 0.7):
        pipe = walker.square(start, points // 6, 7, 16)
        a.colour = colours[n % 2 * 2]
        for piece in _pieces(pipe):
            a.part("pipe")
            a.tube(piece, 0.85, smooth=False)
        for end in pipe[0], pipe[-1]:
            a.part("cap", BRASS)
            a.ball(end, 2.2)


def chain(a: Assembly, r: Chance, *, points: int) -> None:
    """One chain, heaped in the air. A link's place and tilt count as two points."""
    links, pitch = points // 2, 25 / points**0.19
    path = Walker(r, links).curve(r.offset(20), r.veered(UP, 0, 180), links, pitch, 0.55)
    metals, across = r.sample((BRASS, STEEL, "#c27a4e"), 2), UP
    for n, (start, end) in enumerate(pairwise(path)):
        if n % 10 == 0:
            a.part("links", metals[2 * n // links])
        link = lying((start + end) / 2, end - start, across).turned(y=r.signed(25))
        a.torus(link, pitch * 0.68, pitch * 0.1)
        across = link.direction(x=1)


def bramble(a: Assembly, r: Chance, *, points: int) -> None:
    _canes(a, r, Walker(r, points), points)


def tumbleweed(a: Assembly, r: Chance, *, points: int) -> None:
    """A bramble with three-fold symmetry, of which the agent gets one third."""
    rule, given = Symmetry.round(WORLD, 3), points // 2
    a.part("heart", WOODS[3])
    a.ball(vector(), 4)
    with a.completed_by(rule):
        _canes(a, r, Walker(r, given, rule.motions()), given)


def _canes(a: Assembly, r: Chance, walker: Walker, points: int) -> None:
    """Each has 12 points, two leaves and a berry."""
    bark, green, berry = r.choice(WOODS), r.choice(GREENS), r.choice(("#b8324b", "#5b3f8c"))
    roots = [vector()]
    for _ in range(points // 15):
        cane = walker.curve(r.choice(roots), r.veered(UP, 0, 180), 12, 11, 0.8)
        roots += list(cane[1:7])
        a.part("cane", bark)
        a.tube(cane, 0.8, 0.6)
        a.colour = green
        for n in r.sample(range(4, 12), 2):
            leaf = lying(cane[n], r.veered(cane[n + 1] - cane[n], 40, 90), r.veered(UP, 0, 70))
            a.plate(leaf, leaf_outline(r.about(8), r.about(4.2)), 0.7)
        a.colour = berry
        a.ball(cane[-1], r.about(2))
