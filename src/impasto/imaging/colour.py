"""Whether a picture has the target's colours in the target's places."""

import numpy as np

from impasto.imaging.hole import Gap
from impasto.imaging.planes import Planes, blur, halve

BLUR = 1.6
SHUFFLES = 4
LEAST_TOLERANCE = 20.0  # A squared distance, in units near CIELAB's.
FLAT_TOLERANCE = 200.0
FLAT_RANGE = 1.0


class ColourMatch:
    """Agreement beyond chance, as in Cohen's kappa. Chance is agreement with the target shuffled.

    With a starting canvas, only the gap earns credit, and changes elsewhere cost.
    """

    def __init__(self, target: list[Planes], gap: Gap | None = None) -> None:
        colours = _colours(target)
        self._region = np.ones(colours.shape[1], bool) if gap is None else gap.region.ravel()
        self._wanted = colours.compress(self._region, axis=1)
        detail = target[0].reshape(3, -1) if gap is None else self._wanted
        self._flat = np.ptp(detail, axis=1).max() < FLAT_RANGE
        spread = float(self._wanted.var(axis=1).sum())
        self._tolerance = FLAT_TOLERANCE if self._flat else spread + LEAST_TOLERANCE
        # The legacy generator is the one whose stream NumPy promises never to change.
        rng = np.random.RandomState(0)
        orders = [rng.permutation(self._wanted.shape[1]) for _ in range(SHUFFLES)]
        self._shuffled = np.stack([self._wanted.take(order, axis=1) for order in orders])
        self._kept: list[Planes] = []
        if gap is not None:
            given = _colours(gap.start)
            inside = given.compress(self._region, axis=1)
            self._kept = [each.compress(~self._region, axis=1) for each in (given, colours)]
            self._missing = self._misses(inside, self._wanted)
            self._given = self._kappa(inside)

    def __call__(self, picture: list[Planes]) -> float:
        colours = _colours(picture)
        if not self._kept:
            return self._kappa(colours)
        gain = self._kappa(colours.compress(self._region, axis=1)) - self._given
        if gain <= 0:
            return 0.0
        outside = colours.compress(~self._region, axis=1)
        damage = min(self._misses(outside, kept) for kept in self._kept)
        return gain / (1 - self._given) / (1 + damage / (self._missing + 1e-12))

    def _kappa(self, colours: Planes) -> float:
        by_chance = (
            colours.shape[1] if self._flat else self._misses(colours, self._shuffled) / SHUFFLES
        )
        return max(0.0, 1 - self._misses(colours, self._wanted) / (by_chance + 1e-12))

    def _misses(self, colours: Planes, wanted: Planes) -> float:
        """How many cells are wrong. A cell counts once at most, however wrong it is."""
        error = np.square(colours - wanted).sum(axis=-2) / self._tolerance
        return float((error * (2 + error) / np.square(1 + error)).sum())


def _colours(picture: list[Planes]) -> Planes:
    return halve(blur(picture[1], BLUR)).reshape(3, -1)
