"""Puzzles whose answer is one closed loop along the edges of a plane graph.

Edges are numbered from 1. A clause is a list of edge numbers, of which one must hold: a positive
number says that the loop uses the edge, and a negative one that it does not.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import combinations, pairwise
from random import Random
from typing import Any

from impasto.suites.figures_hard.drawing import LineDrawing, require

Point = tuple[int, int]
Clue = list[list[int]]
"""Clauses that must all hold."""


class PlaneGraph:
    def __init__(self, faces: Sequence[Sequence[Point]]) -> None:
        """Each face is given by its corners, in order round it."""
        self.corners = faces
        self.ends: dict[int, tuple[Point, Point]] = {}
        self.edges_at: dict[Point, dict[Point, int]] = defaultdict(dict)
        self.faces: list[list[int]] = []
        for face in faces:
            sides = list(pairwise([*face, face[0]]))
            for one, other in sides:
                if other not in self.edges_at[one]:
                    edge = self.edges_at[one][other] = self.edges_at[other][one] = (
                        len(self.ends) + 1
                    )
                    self.ends[edge] = one, other
            self.faces.append([self.edges_at[one][other] for one, other in sides])

    def random_loop(
        self, random: Random, odds: float, merit: Callable[[set[int], int], int] | None = None
    ) -> set[int]:
        """A loop that is changed at random, one face at a time, and tends to gain in merit.

        `merit` rates the loop near a face, by default by its length. A change that loses 1 is kept
        with the chance `odds`.
        """
        rate = merit or (lambda loop, index: len(loop.intersection(self.faces[index])))
        first = random.randrange(len(self.faces))
        loop, visited = set(self.faces[first]), set(self.corners[first])
        for index in random.choices(range(len(self.faces)), k=40 * len(self.faces)):
            face, corners = self.faces[index], self.corners[index]
            if not 0 < len(loop.intersection(face)) == len(visited.intersection(corners)) - 1:
                continue
            before = rate(loop, index)
            loop.symmetric_difference_update(face)
            if random.random() < odds ** (before - rate(loop, index)):
                visited.update(corners)
                visited -= {at for at in corners if loop.isdisjoint(self.edges_at[at].values())}
            else:
                loop.symmetric_difference_update(face)
        return loop

    def loops_in(self, edges: set[int]) -> Iterator[set[int]]:
        unseen = set(edges)
        while unseen:
            loop = {edge := unseen.pop()}
            point = self.ends[edge][0]
            while onward := [(p, e) for p, e in self.edges_at[point].items() if e in unseen]:
                point, edge = onward[0]
                unseen.remove(edge)
                loop.add(edge)
            yield loop

    def rules(self) -> Iterator[list[int]]:
        """Clauses that hold for any closed loops which do not touch."""
        for neighbours in self.edges_at.values():
            edges = list(neighbours.values())
            yield from ([-a, -b, -c] for a, b, c in combinations(edges, 3))
            yield from ([-e if e == edge else e for e in edges] for edge in edges)
        # A further variable for each face says that it is inside. The last is for the outer face.
        sides, outer = defaultdict(list), len(self.ends) + len(self.faces) + 1
        for inside, face in enumerate(self.faces, len(self.ends) + 1):
            for edge in face:
                sides[edge].append(inside)
        yield [-outer]
        for edge, faces in sides.items():
            a, b = [*faces, outer][:2]
            yield from ([-edge, a, b], [-edge, -a, -b], [edge, -a, b], [edge, a, -b])


def _fits(loop: set[int], clue: Clue) -> bool:
    return all(any((abs(edge) in loop) == (edge > 0) for edge in clause) for clause in clue)


def exactly(count: int, edges: Sequence[int]) -> Clue:
    at_most = [[-edge for edge in some] for some in combinations(edges, count + 1)]
    return at_most + [list(some) for some in combinations(edges, len(edges) - count + 1)]


def fewest_clues(
    drawing: LineDrawing,
    graph: PlaneGraph,
    loop: set[int],
    clues: Sequence[Clue],
    undecided: float,
    fixed: Sequence[Clue] = (),
) -> list[int]:
    """The indices of clues that leave one loop, and of which none can be spared.

    At least the share `undecided` of the loop must be left to search for: see `LoopSolver`.
    The `fixed` clues are always given.
    """
    solver = LoopSolver(graph, loop, [*clues, *fixed])
    order = drawing.random.sample(range(len(clues)), len(clues))
    kept = [*order, *range(len(clues), len(clues) + len(fixed))]
    require(drawing.ask(solver.is_unique, kept))
    for index in order:
        fewer = [other for other in kept if other != index]
        if drawing.ask(solver.is_unique, fewer, index):
            kept = fewer
    require(drawing.ask(lambda: solver.undecided(kept) >= undecided))
    return sorted(index for index in kept if index < len(clues))


class LoopSolver:
    def __init__(self, graph: PlaneGraph, loop: set[int], clues: Sequence[Clue]) -> None:
        self._graph, self._loop, self._clues = graph, loop, clues
        self._truth = [edge if edge in loop else -edge for edge in graph.ends]
        self._first_switch = len(graph.ends) + len(graph.faces) + 2
        """From here on there is a variable for each clue, which says that it is given."""

    def is_unique(self, given: list[int], dropped: int | None = None) -> bool:
        """Whether no other loop fits. If a clue was `dropped`, none did fit while it was given."""
        solver, switches = self._solver, [self._first_switch + index for index in given]
        if dropped is not None:
            switches.insert(0, self._breaks(dropped))
        visited = {point: self._first_switch + i for i in given for point in self._visits[i]}
        while True:
            solver.set_phases(self._truth)
            if not solver.solve(switches):
                return True
            edges = {edge for edge in solver.get_model()[: len(self._truth)] if edge > 0}
            for loop in self._graph.loops_in(edges):
                broken = next((i for i in reversed(given) if not _fits(loop, self._clues[i])), None)
                if broken is None:
                    return False
                solver.add_clause([-self._first_switch - broken, *(-edge for edge in loop)])
                self._require_way_out(loop, visited)

    def undecided(self, given: list[int]) -> float:
        """The share of the loop that is left after all deductions of one step.

        Such a deduction supposes that one edge is used or is not, follows all that the local rules
        then force, and meets a contradiction.
        """
        solver = self._new_solver()
        solver.append_formula([-edge for edge in face] for face in self._graph.faces)
        known, unknown = [self._first_switch + index for index in given], self._truth
        while True:
            left: list[int] = []
            for fact in unknown:
                (left if solver.propagate([*known, -fact])[0] else known).append(fact)
            if len(left) == len(unknown):
                return sum(fact > 0 for fact in left) / len(self._loop)
            unknown = left

    def _require_way_out(self, loop: set[int], visited: dict[Point, int]) -> None:
        """This rules out every other loop on the same points too, or some searches take minutes."""
        points = {end for edge in loop for end in self._graph.ends[edge]}
        inside = next((switch for point, switch in visited.items() if point in points), None)
        outside = next((switch for point, switch in visited.items() if point not in points), None)
        if inside and outside:
            ways = (way for point in points for way in self._graph.edges_at[point].items())
            self._solver.add_clause([-inside, -outside, *(e for to, e in ways if to not in points)])

    @cached_property
    def _visits(self) -> list[list[Point]]:
        """For each clue, the points that it makes the loop pass through."""
        return [
            [
                point
                for clause in clue
                if clause and min(clause) > 0
                for point in self._graph.ends[clause[0]]
                if all(point in self._graph.ends[edge] for edge in clause)
            ]
            for clue in self._clues
        ]

    def _breaks(self, index: int) -> int:
        """A new variable, which says that this clue does not hold."""
        switch = self._solver.nof_vars() + 1
        failing = range(switch + 1, switch + 1 + len(self._clues[index]))
        self._solver.add_clause([-switch, *failing])
        for fails, clause in zip(failing, self._clues[index], strict=True):
            self._solver.append_formula([-fails, -edge] for edge in clause)
        return int(switch)

    @cached_property
    def _solver(self) -> Any:
        solver = self._new_solver()
        solver.append_formula([list(self._graph.ends), [-edge for edge in self._loop]])
        return solver

    def _new_solver(self) -> Any:
        from pysat.solvers import Minisat22

        solver = Minisat22(self._graph.rules())
        for switch, clue in enumerate(self._clues, self._first_switch):
            solver.append_formula([-switch, *clause] for clause in clue)
        return solver
