"""What a family draws on."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

import numpy as np

from impasto.suites.figures import palette
from impasto.suites.figures.shapes import Shape, Words
from impasto.suites.figures.sketch import Piece
from impasto.suites.figures_hard.geometry import Path, Ripple

MAX_POINTS = 64
"""The most points that ink allows in one stroke by default."""
WIDTH = 4


class UnfitDrawingError(Exception):
    """The random choices gave a figure that is cramped or unclear, so it is drawn again."""


def require(condition: object) -> None:
    if not condition:
        raise UnfitDrawingError


class LineDrawing:
    def __init__(self, random: Random, ripple: float = 0, stored_answers: str = "") -> None:
        """With a `ripple`, the curves of a copy waver by about that many pixels."""
        self._stored_answers = stored_answers
        self.answers = ""
        """A solver's answers so far, as 1 for yes and 0 for no."""
        self._ripple = Ripple(random, ripple) if ripple else None
        self.random = random
        self.colours = random.choice(palette.SCHEMES)
        """Three that go together, darkest first."""
        self.inks = list(dict.fromkeys([*self.colours, *palette.DISTINCT]))
        """Those three, and then more."""
        self.given: list[Piece] = []
        self.wanted: list[Piece] = []
        self.facts: dict[str, Any] = {}
        """Values for the family's brief."""

    def ask(self, question: Callable[..., bool], *arguments: Any) -> bool:
        """Put a question to a solver, unless its answer is stored."""
        asked = len(self.answers)
        self.answers += self._stored_answers[asked : asked + 1] or str(int(question(*arguments)))
        return self.answers[-1] == "1"

    def add(
        self,
        name: str,
        colour: str,
        *paths: Path | Sequence[complex],
        width: float = WIDTH,
        smooth: bool = False,
        given: bool = False,
        counted: bool = False,
    ) -> None:
        """Add one part. Parts that share a name are numbered, and their number may be `counted`."""
        shapes = []
        for path in paths:
            if self._ripple and smooth:
                path = self._ripple(np.asarray(path, complex))
            points = [(z.real, z.imag) for z in np.asarray(path, complex).tolist()]
            for first in range(0, len(points) - 1, MAX_POINTS - 1):
                shapes.append(Shape(points[first : first + MAX_POINTS], smooth, Words("")))
        (self.given if given else self.wanted).append(Piece(name, colour, width, shapes, counted))
