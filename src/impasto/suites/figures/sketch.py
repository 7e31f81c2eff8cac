"""The sketch that a family draws one figure on."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from random import Random

from impasto.suites.figures.palette import SCHEMES
from impasto.suites.figures.shapes import CENTRE, SIDE, Point, Shape, Words, rounded, turned

BOLD, FINE = 6, 4


@dataclass(eq=False)
class Piece:
    """A named part of a figure, in one colour and width."""

    name: str
    colour: str
    width: float
    shapes: Sequence[Shape]
    counted: bool = False
    """Whether the number of pieces of this name matters."""
    copy_of: "tuple[Piece, Words] | None" = None


@dataclass(frozen=True)
class Question:
    things: str
    place: str
    locations: list[Point]


@dataclass(frozen=True)
class InferableGap:
    """Pieces that can be left out, and the rule that still determines them."""

    rule: str
    pieces: list[Piece]


class Sketch:
    """`detail` runs from 0, for a few large strokes, to 1, for sixty or so fine ones."""

    def __init__(self, random: Random, detail: float) -> None:
        self.random = random
        self.detail = detail
        self.colours = random.choice(SCHEMES)
        """Three that go together, darkest first."""
        self.pieces: list[Piece] = []
        self.question: Question | None = None
        self.gaps: list[InferableGap] = []

    def number(self, plain: int, rich: int) -> int:
        """A number between two, which goes with the detail but is not fixed by it."""
        share = min(max(self.detail + self.random.uniform(-0.1, 0.1), 0), 1)
        return int(plain * (rich / plain) ** share + self.random.random())

    def add(
        self, name: str, colour: str, *shapes: Shape, fine: bool = False, counted: bool = False
    ) -> Piece:
        """Pieces that share a name are numbered."""
        self.pieces.append(Piece(name, colour, FINE if fine else BOLD, shapes, counted))
        return self.pieces[-1]

    def repeat(self, piece: Piece, shifts: Sequence[Point]) -> list[Piece]:
        """Add a copy for each shift, and return the piece with its copies."""
        return [piece, *(self._shifted(piece, rounded(dx), rounded(dy)) for dx, dy in shifts)]

    def around(self, piece: Piece, count: int, centre: Point = CENTRE) -> list[Piece]:
        """Complete a ring of `count` like it. The ring becomes a gap, if it is large enough."""
        ring = [piece, *(self._turned(piece, centre, 360 * k / count) for k in range(1, count))]
        if count >= 4:
            first = self.random.randrange(count)
            run = (ring + ring)[first : first + max(1, count // 3)]
            rule = (
                "Shapes that form a ring are alike, and evenly spaced all the way round it. "
                "Each is its neighbour turned about the ring's centre, so each one "
                "faces that centre in the same way."
            )
            self.gap(rule, run)
        return ring

    def mirror(self, piece: Piece) -> list[Piece]:
        """Add its mirror image in the page's upright centre line."""
        words = Words("mirrored in the vertical line through {}", (CENTRE,))
        return [piece, self._copy(piece, lambda point: (SIDE - point[0], point[1]), words)]

    def gap(self, rule: str, pieces: Sequence[Piece]) -> None:
        """Say that `rule` and the rest of the figure determine these pieces exactly."""
        if pieces:
            self.gaps.append(InferableGap(rule, list(pieces)))

    def gap_in_series(self, rule: str, series: Sequence[Piece]) -> None:
        """Both ends stay, and so does one pair of neighbours, which shows the spacing."""
        inner = series[2:-1]
        self.gap(rule, self.random.sample(inner, (len(inner) + 1) // 2))

    def gap_in_pairs(self, pairs: Sequence[Sequence[Piece]]) -> None:
        """For a figure that is symmetric as a whole: one of each pair from `mirror`."""
        rule = "The figure is mirror-symmetric about the vertical line through the page's centre."
        side = self.random.randrange(2)
        self.gap(rule, [pair[side] for pair in pairs])

    def ask(self, things: str, locations: Sequence[Point], place: str = "the centre") -> None:
        """Set the perception probe: how many `things` are there, and where is `place` of each?"""
        self.question = Question(things, place, list(locations))

    def names(self) -> dict[Piece, str]:
        totals, seen = Counter(piece.name for piece in self.pieces), Counter[str]()
        names = {}
        for piece in self.pieces:
            seen[piece.name] += 1
            alone = totals[piece.name] == 1
            names[piece] = piece.name if alone else f"{piece.name} {seen[piece.name]}"
        return names

    def _shifted(self, piece: Piece, dx: float, dy: float) -> Piece:
        across, down = "right" if dx >= 0 else "left", "down" if dy >= 0 else "up"
        words = Words(f"moved {{}} {across} and {{}} {down}", (abs(dx), abs(dy)))
        return self._copy(piece, lambda point: (point[0] + dx, point[1] + dy), words)

    def _turned(self, piece: Piece, centre: Point, degrees: float) -> Piece:
        words = Words(f"turned {round(degrees, 2):g}° clockwise about {{}}", (centre,))
        return self._copy(piece, lambda point: turned(point, centre, degrees), words)

    def _copy(self, piece: Piece, move: Callable[[Point], Point], words: Words) -> Piece:
        piece.counted = True
        shapes = [Shape(list(map(move, s.points)), s.smooth, s.words) for s in piece.shapes]
        self.pieces.append(replace(piece, shapes=shapes, copy_of=(piece, words)))
        return self.pieces[-1]


Family = Callable[[Sketch], None]
"""A function that draws a figure of two or more pieces and asks a question. Its name is its id."""
