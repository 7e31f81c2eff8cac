"""Trees and crowds of like things that fill a ball. Each has about `points` independent points."""

import numpy as np
from scipy.sparse.csgraph import depth_first_order, minimum_spanning_tree
from scipy.spatial.distance import cdist

from impasto.suites.solids.assembly import Assembly
from impasto.suites.solids.chance import IRON, STEEL, WOODS, Chance
from impasto.suites.solids.geometry import UP, WORLD, cross, leaf_outline, lying, vector
from impasto.suites.solids.growth import RADIUS, scattered, spacing, tree
from impasto.suites.solids.shapes import Symmetry

_CORALS = ("#e2665a", "#ec8f5e", "#d9628c", "#9a6fc0")
_TAIL = ((0, -0.3), (0.24, -0.68), (0, -0.58), (-0.24, -0.68))


def coral(a: Assembly, r: Chance, *, points: int) -> None:
    root = vector(z=-RADIUS)
    a.part("rock", "#8d9aa0")
    a.ellipsoid(WORLD.at(*root).turned(z=r.angle()), r.about(15), r.about(11), 4)
    a.colour = r.choice(_CORALS)
    for branch in tree(root, scattered(r, points)):
        a.part("branch")
        a.tube(branch.path, 0.7 * branch.load**0.2, 0.7)


def antlers(a: Assembly, r: Chance, *, points: int) -> None:
    """The head of a stag, with one antler that branches like a tree."""
    head = WORLD.at(0, -4, -RADIUS + 2)
    a.part("head", WOODS[1])
    a.ellipsoid(head, 7.5, 9, 8)
    a.tube([head(0, -3, -1), head(0, -r.about(17), -6)], 5.8, 3.2)
    a.colour = IRON
    a.ball(head(0, -19, -5.5), 2.4)
    with a.completed_by(Symmetry.mirror()):
        a.part("eye")
        a.ball(head(5.6, -5.2, 2), 1.4)
        a.part("ear", WOODS[1])
        a.plate(lying(head(5, 2, 3), vector(1, 0.2, 0.3), vector(y=-1)), leaf_outline(14, 6), 1.4)
        places = scattered(r, round(1.6 * points))
        a.colour = r.choice(("#e3cfa6", "#d8b98a", "#c9a878"))
        for branch in tree(head(3.5, 0, 6), places[(places[:, 0] > 3) & (places[:, 2] > -33)]):
            a.part("tine")
            a.tube(branch.path, 0.65 * branch.load**0.2, 0.6)


def molecule(a: Assembly, r: Chance, *, points: int) -> None:
    """Balls and sticks. Which atoms are bonded must be seen too, so it has fewer of them."""
    colours, atoms = r.palette(), scattered(r, points * 3 // 4)
    bonds = minimum_spanning_tree(cdist(atoms, atoms))
    order, parents = depth_first_order(bonds, 0, directed=False)
    size = 0.8 + spacing(len(atoms)) / 9
    for group in np.array_split(order, len(order) // 12):
        a.part("atoms", STEEL)
        for atom in group[group != 0]:
            a.cylinder(atoms[parents[atom]], atoms[atom], 0.6)
        for number, atom in enumerate(group):
            a.colour = colours[0 if number > 8 else 3]
            a.ball(atoms[atom], size)


def shoal(a: Assembly, r: Chance, *, points: int) -> None:
    """Fish that roughly circle an axis. A fish's place and heading count as two points."""
    colours, places, axis = r.palette(), scattered(r, points // 2), r.veered(UP, 10, 50)
    for n, place in enumerate(places):
        if n % 5 == 0:
            a.part("fish", colours[1] if n % 25 == 0 else "#4f93b8")
        length = r.about(3 + spacing(len(places)) * 0.55)
        fish = lying(place, r.veered(cross(axis, place), 0, 55)).turned(y=90 + r.signed(35))
        a.ellipsoid(fish, length * 0.19, length * 0.42, length * 0.1)
        a.plate(fish, [(x * length, y * length) for x, y in _TAIL], 0.7)
