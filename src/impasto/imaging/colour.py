"""Whether a picture has the target's colours in the target's places."""

import math

import numpy as np

from impasto.imaging.hole import Mask
from impasto.imaging.planes import Planes, dot, total
from impasto.kernels import compiled

PALETTE_STEPS = 6  # Along the widest axis of the target's colours.
# Squared distances, in units near CIELAB's.
LEAST_TOLERANCE = 20.0
FLAT_TOLERANCE = 200.0
GREY = 1.0  # A picture whose mean chroma is below this has no hue to get wrong.
BLACK = np.zeros(3, np.float32)


class ColourMatch:
    """Agreement beyond chance, as in Cohen's kappa, times agreement in hue.

    Chance is agreement with the target shuffled. A `flat` target leaves nothing to chance.
    """

    def __init__(self, target: Planes, flat: bool) -> None:
        self._wanted = wanted = target.reshape(3, -1)
        self._flat = flat
        spread = float(wanted.var(axis=1, dtype=float).sum())
        self._tolerance = FLAT_TOLERANCE if flat else spread + LEAST_TOLERANCE
        self._palette, self._shares = _palette(wanted)

    def __call__(self, picture: Planes) -> float:
        colours = picture.reshape(3, -1)
        by_chance: float = colours.shape[1]
        if not self._flat:
            by_chance = _misses_by_chance(colours, self._palette, self._shares, self._tolerance)
        kappa = 1 - self.misses(colours, self._wanted) / (by_chance + 1e-12)
        if kappa <= 0:
            return 0.0
        hue = _hue(colours[1:].ravel(), self._wanted[1:].ravel())
        return kappa * hue * (1.0 if self._flat else _polarity(colours[0], self._wanted[0]))

    def misses(self, colours: Planes, wanted: Planes) -> float:
        return _misses(colours - wanted, BLACK, self._tolerance)


class PatchColourMatch:
    """The gain in colour within a hole. Changes elsewhere cost."""

    def __init__(self, target: Planes, start: Planes, region: Mask) -> None:
        self._region = region.ravel()
        wanted, self._rest = self._split(target)
        given, self._given_rest = self._split(start)
        self._inside = ColourMatch(wanted, flat=is_flat(wanted))
        self._missing = self._inside.misses(given, wanted)
        self._given = self._inside(given)

    def __call__(self, picture: Planes) -> float:
        inside, outside = self._split(picture)
        gain = self._inside(inside) - self._given
        if gain <= 0:
            return 0.0
        damage = min(self._inside.misses(outside, kept) for kept in (self._rest, self._given_rest))
        return gain / (1 - self._given) / (1 + damage / (self._missing + 1e-12))

    def _split(self, picture: Planes) -> tuple[Planes, Planes]:
        colours = picture.reshape(3, -1)
        return colours.compress(self._region, axis=1), colours.compress(~self._region, axis=1)


def is_flat(planes: Planes) -> bool:
    return bool(np.ptp(planes.reshape(3, -1), axis=1).max() < 1)


@compiled
def _hue(chroma: Planes, wanted: Planes) -> float:
    """1 for the same hues, about a half for grey, and 0 for the opposite hues."""
    error = chroma - wanted
    most = 2 * (dot(chroma, chroma) + dot(wanted, wanted)) + GREY * len(wanted) / 2
    return 1 - dot(error, error) / most


@compiled
def _polarity(lightness: Planes, wanted: Planes) -> float:
    """1, unless light and dark are swapped. A negative gets 0, although its mid-tones are right."""
    found = lightness - np.float32(total(lightness) / len(lightness))
    wanted = wanted - np.float32(total(wanted) / len(wanted))
    scale = math.sqrt(dot(found, found) * dot(wanted, wanted)) + 1e-3 * len(wanted)
    return 1 - min(dot(found, wanted) / scale, 0) ** 4


def _palette(colours: Planes) -> tuple[Planes, Planes]:
    """A few colours that stand for all of them, and the share of the cells that each has."""
    above = colours - colours.min(axis=1, keepdims=True)
    steps = (above * (PALETTE_STEPS / (above.max() + 1e-6))).astype(int)
    bins = np.ravel_multi_index(tuple(steps), [PALETTE_STEPS + 1] * 3)
    counts = np.bincount(bins)
    used = counts > 0
    means = np.column_stack([np.bincount(bins, axis)[used] / counts[used] for axis in colours])
    return means.astype(np.float32), (counts[used] / len(bins)).astype(np.float32)


@compiled
def _misses(colours: Planes, wanted: Planes, tolerance: float) -> float:
    """How many cells lack one wanted colour. A cell counts once at most, however wrong it is."""
    wrong = np.empty(colours.shape[1], np.float32)
    scale, one = np.float32(1 / tolerance), np.float32(1)
    first, second, third = colours[0], colours[1], colours[2]
    p, q, r = wanted[0], wanted[1], wanted[2]
    for i in range(len(wrong)):
        a, b, c = first[i] - p, second[i] - q, third[i] - r
        error = (a * a + b * b + c * c) * scale
        wrong[i] = error * (error + one + one) / ((error + one) * (error + one))
    return total(wrong)


@compiled
def _misses_by_chance(colours: Planes, palette: Planes, shares: Planes, tolerance: float) -> float:
    misses = 0.0
    for entry in range(len(palette)):
        misses += shares[entry] * _misses(colours, palette[entry], tolerance)
    return misses
