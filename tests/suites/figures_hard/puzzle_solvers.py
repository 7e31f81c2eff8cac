"""A solver for each puzzle. As in solvers.py, each sees only the brief and the misread lines."""

from collections import Counter, defaultdict
from functools import reduce
from itertools import combinations, islice, product
from operator import or_

import numpy as np
from pysat.card import CardEnc
from pysat.formula import IDPool
from pysat.solvers import Cadical153
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from skimage.measure import points_in_poly

from tests.suites.figures_hard.solvers import numbers, only, points_in


def middle(points):
    return complex(points.real.min() + points.real.max(), points.imag.min() + points.imag.max()) / 2


def nearest_whole(z):
    return complex(round(z.real), round(z.imag))


def exact_covers(rows, needed):
    """Rows are sets of names. Yields the indices of disjoint rows that hold all of `needed`."""
    holders = defaultdict(int)
    for index, row in enumerate(rows):
        for name in row:
            holders[name] |= 1 << index
    apart = [~reduce(or_, (holders[name] for name in row)) for row in rows]

    def extend(allowed, uncovered):
        if not uncovered:
            yield []
            return
        choices = min(map(allowed.__and__, uncovered), key=int.bit_count)
        while choices:
            index = choices.bit_length() - 1
            row = 1 << index
            choices ^= row
            for rest in extend(allowed & apart[index], [of for of in uncovered if not of & row]):
                yield [index, *rest]

    return extend(-1, [holders[name] for name in needed])


def dissection(brief, lines):
    [width] = numbers(brief, r"each (\S+) px wide")
    sides, down = 4, 1j * width
    if "hexagonal" in brief:
        sides, down = 6, complex(width / 2, *numbers(brief, r"rows that are (\S+) px apart"))

    def lattice(points, scale):
        """As points of the regular lattice whose neighbours are 1 apart."""
        offsets = (np.array(points) - points[0]) / scale
        rows = np.round(offsets.imag / down.imag)
        return np.round((offsets - rows * down).real / width) + rows * np.exp(2j * np.pi / sides)

    def name(z):
        return nearest_whole(100 * z)

    centres = [line.points[:-1].mean() for line in lines if line.width == 2]
    dots = np.array([line.points.mean() for line in lines if line.curved])
    board = lattice(centres, 1)
    cells = {name(z): index for index, z in enumerate(board)}
    rows = set()
    for number, outline in enumerate(line for line in lines if line.width == 4):
        inside = points_in_poly(*(z.view(float).reshape(-1, 2) for z in (dots, outline.points)))
        piece = lattice(dots[inside], 0.5)
        for flipped, turns, place in product((piece, piece.conj()), range(sides), board):
            covered = [cells.get(name(z)) for z in place + flipped * 1j ** (4 * turns / sides)]
            if None not in covered:
                rows.add(frozenset([f"piece {number}", *covered]))
    rows = list(rows)
    cover = only(islice(exact_covers(rows, set().union(*rows)), 2))
    owner = {cell: row for row in cover for cell in rows[row]}
    half_side = np.tan(np.pi / sides) / 2
    return [
        [
            (centres[a] + centres[b]) / 2 + way * half_side * (centres[a] - centres[b])
            for way in (1j, -1j)
        ]
        for a, b in combinations(range(len(board)), 2)
        if abs(board[a] - board[b]) < 1.1 and owner[a] != owner[b]
    ]


def jigsaw(brief, lines):
    across, down, size = map(int, numbers(brief, r"(\d+) across and (\d+) down, each (\d+) px"))
    [pitch], [corner] = numbers(brief, r"multiple of (\S+) px"), points_in(brief)
    straight = [line for line in lines if len(line.points) == 2]
    sides = [line for line in straight if line.width != 4]
    crossing = [line.points for line in straight if line.width == 4]

    def tile_at(centre):
        """Each line's ends as seen from the centre, in half pitches, and whether on the frame."""
        ends = [z for pair in crossing if abs(pair.mean() - centre) < size / 2 for z in pair]
        thick = [side.points.mean() for side in sides if side.width == 6]
        return [
            (nearest_whole((z - centre) * 2 / pitch), any(abs(z - at) < 3 for at in thick))
            for z in ends
        ]

    # A tile's centre is between a top side and the bottom side below it, and has two lines.
    middles = [side.points.mean() for side in sides]
    centres = [
        (a + b) / 2
        for a, b in product(middles, middles)
        if abs(b - a - 1j * size) < 3 and any(abs((a + b + size) / 2 - c) < 3 for c in middles)
    ]
    loose, half = list(map(tile_at, centres)), round(size / pitch)
    assert len(loose) == across * down - 1

    def by_side(tile):
        """Where a line ends along the left, top, right and bottom, or None on the frame."""
        ends = {}
        for z, on_frame in tile:
            level = abs(z.real) == half
            side = (2 if z.real > 0 else 0) if level else (3 if z.imag > 0 else 1)
            ends[side] = None if on_frame else z.imag if level else z.real
        return tuple(ends[side] for side in range(4))

    first = (None, None, *by_side(tile_at(corner + size * (0.5 + 0.5j)))[2:])
    turned = {
        (number, by_side([(z * way, on_frame) for z, on_frame in tile]))
        for (number, tile), way in product(enumerate(loose), (1, 1j, -1, -1j))
    }
    options = [(0, 0, "first", first)] + [
        (x, y, number, ends)
        for x, y, (number, ends) in product(range(across), range(down), turned)
        if [end is None for end in ends] == [x == 0, y == 0, x == across - 1, y == down - 1]
    ]

    def names(x, y, number, ends):
        """One tile takes the place where its line ends, and its neighbour all other places."""
        left, top, right, bottom = ends
        places = range(-half, half + 1)
        return {
            (x, y),
            number,
            ("right of", x, y, right),
            ("below", x, y, bottom),
            *(("right of", x - 1, y, place) for place in places if place != left),
            *(("below", x, y - 1, place) for place in places if place != top),
        }

    needed = ["first", *range(len(loose)), *product(range(across), range(down))]
    cover = only(islice(exact_covers([names(*option) for option in options], needed), 2))
    paths = []
    for x, y, _, ends in (options[index] for index in cover if index):
        centre = corner + size * complex(x + 0.5, y + 0.5)
        left, top, right, bottom = (pitch / 2 * (end or 0) for end in ends)
        paths.append(centre + np.array([complex(-size / 2, left), complex(size / 2, right)]))
        paths.append(centre + np.array([complex(top, -size / 2), complex(bottom, size / 2)]))
    return paths


class LoopFormula:
    """Closed loops on a graph. A puzzle adds its own rules, and then asks for the one loop."""

    def __init__(self, edges):
        self.names, self.solver, self.edges = IDPool(), Cadical153(), edges
        self.at, self.needs = defaultdict(list), []
        for edge in edges:
            for end in edge:
                self.at[end].append(self.edge(*edge))
        for used in self.at.values():
            self.solver.append_formula(CardEnc.atmost(used, 2, vpool=self.names).clauses)
            self.solver.append_formula([-one, *(set(used) - {one})] for one in used)

    def edge(self, a, b):
        if (a, b) not in self.edges and (b, a) not in self.edges:
            self.solver.add_clause([-self.names.id("nowhere")])
            return self.names.id("nowhere")
        return self.names.id(frozenset((a, b)))

    def must_visit(self, *points):
        """The loop passes through at least one of these."""
        self.needs.append(set(points))
        self.solver.add_clause([edge for point in points for edge in self.at[point]])

    def loops(self):
        index = {point: number for number, point in enumerate(self.at)}
        while self.solver.solve():
            true = set(self.solver.get_model())
            used = [edge for edge in self.edges if self.edge(*edge) in true]
            ends = np.array([[index[end] for end in edge] for edge in used])
            links = coo_array((np.ones(len(used)), ends.T), (len(index), len(index)))
            labels = connected_components(links, directed=False)[1][ends[:, 0]]
            loops = [[used[k] for k in np.flatnonzero(labels == label)] for label in set(labels)]
            if len(loops) == 1:
                yield used
            for loop in loops:
                visited = {end for edge in loop for end in edge}
                if len(loops) == 1 or any(visited.isdisjoint(need) for need in self.needs):
                    self.solver.add_clause([-self.edge(*edge) for edge in loop])
            if len(loops) > 1:
                longest, other = sorted(loops, key=len)[:-3:-1]
                self.solver.add_clause([-self.edge(*edge) for edge in [*longest, other[0]]])

    def only_loop(self):
        return only(islice(self.loops(), 2))


def dot_grid(brief):
    dots, cell = numbers(brief, r"(\d+) grey dots, (\S+) px apart")
    points = {complex(x, y) for x, y in product(range(int(dots)), repeat=2)}
    edges = {(z, z + step) for z in points for step in (1, 1j) if z + step in points}
    return LoopFormula(edges), points_in(brief)[0], cell


def digit(strokes):
    """0 is one closed stroke. Of the others, 1 has no curve, 2 has one, and 3 has two."""
    if len(strokes) == 1:
        return 0
    bulges = []
    for points in strokes:
        chord = points[-1] - points[0]
        bulges.append(abs(((points - points[0]) / chord).imag).max() * abs(chord))
    return 1 + sum(bulge > 3 for bulge in bulges)


def slitherlink(brief, lines):
    formula, corner, cell = dot_grid(brief)
    squares = defaultdict(list)
    for line in (line for line in lines if not line.curved):
        squares[nearest_whole((line.points[0] - corner) / cell - 0.5 - 0.5j)].append(line.points)
    for z, strokes in squares.items():
        corners = [z, z + 1, z + 1 + 1j, z + 1j]
        sides = [formula.edge(corners[k - 1], corners[k]) for k in range(4)]
        formula.solver.append_formula(CardEnc.equals(sides, digit(strokes), vpool=formula.names))
        if digit(strokes):
            formula.must_visit(*corners)
    return [corner + cell * np.array(edge) for edge in formula.only_loop()]


def masyu(brief, lines):
    formula, corner, cell = dot_grid(brief)
    pale = Counter(line.colour for line in lines).most_common(1)[0][0]
    for pearl in (line for line in lines if line.colour != pale):
        z = nearest_whole((middle(pearl.points) - corner) / cell)
        filled = pearl.width / 2 > abs(pearl.points - middle(pearl.points)).mean()
        formula.must_visit(z)
        for one, other in combinations((1, 1j, -1, -1j), 2):
            unless = [-formula.edge(z, z + way) for way in (one, other)]
            onward = [formula.edge(z + way, z + 2 * way) for way in (one, other)]
            if filled == (one == -other):
                formula.solver.add_clause(unless)
            elif filled:
                formula.solver.append_formula([*unless, edge] for edge in onward)
            else:
                formula.solver.add_clause([*unless, *(-edge for edge in onward)])
    return [corner + cell * np.array(edge) for edge in formula.only_loop()]


def tour(brief, lines):
    rooms = np.array([line.points.mean() for line in lines if line.curved])
    assert numbers(brief, r"(\d+) hexagonal rooms") == [len(rooms)]
    [pitch] = numbers(brief, r"of a row are (\S+) px apart")
    walls = np.concatenate([z.points[1:] + z.points[:-1] for z in lines if not z.curved]) / 2
    near = np.argwhere(np.triu(abs(rooms - rooms[:, None]) < 1.2 * pitch, 1)).tolist()
    formula = LoopFormula({(a, b) for a, b in near if abs(walls - rooms[[a, b]].mean()).min() > 5})
    for room in range(len(rooms)):
        formula.must_visit(room)
    return [rooms[list(edge)] for edge in formula.only_loop()]


SOLVERS = {solver.__name__: solver for solver in (dissection, jigsaw, slitherlink, masyu, tour)}
SOLVERS["honeycomb"] = dissection
