"""How much a picture looks like its target, from 0 to 1. docs/scores.md explains the design."""

import math

import numpy as np
from numpy.typing import NDArray

from impasto.errors import InputError
from impasto.imaging import Pixels
from impasto.imaging.colour import ColourMatch
from impasto.imaging.planes import Planes, blur, correlate, resample
from impasto.imaging.structure import BROAD_EDGES, FINE_EDGES, SHADING, Layer, pyramid

VERSION = 1

Mask = NDArray[np.bool_]

SIDE = 192  # Pictures are compared on a grid of about SIDE² cells, in the target's proportions.
WEIGHTS = {FINE_EDGES: 0.25, BROAD_EDGES: 0.25, SHADING: 0.1}
COLOUR_WEIGHT = 0.4
GENEROSITY = 0.75  # The power to which structure is raised, to lift unfinished and rough work.
COINCIDENCE = 0.045  # As much structure as unrelated pictures may share. Credit is halved there.
FARTHEST_SHIFT = 0.06  # Of the long side: where the credit for a displaced drawing runs out.


class Likeness:
    """Scores pictures of any size against one target. Build it once; any thread may call it.

    With `start`, the canvas that an inpainting task begins with, only what was missing earns
    credit, damage to the rest costs, and `start` itself scores 0. `mask` is True where things are
    missing; by default that is wherever `start` differs from the target.

    A featureless target has no structure to find, so closeness of colour is its whole score.
    """

    def __init__(self, target: Pixels, start: Pixels | None = None, mask: Mask | None = None):
        self._shape = _grid(target)
        # A very small picture cannot move by less than a pixel, so it is allowed a few.
        share = min(max(FARTHEST_SHIFT, 4 / max(target.shape[:2])), 0.25)
        self._farthest = share * max(self._shape) / 4
        wanted = pyramid(resample(target, self._shape))
        given = ignored = region = None
        if start is not None and mask is None and _is_blank(start):
            start = None
        if start is not None:
            missing, unfair = _hole(target, start, mask)
            given = pyramid(resample(start, self._shape))
            ignored = self._cover(unfair)
            region = blur(self._cover(missing)[-1], 0.5)[0] > 0
        self._start = start
        self._nothing_missing = region is not None and not region.any()
        if self._nothing_missing:
            return
        self._given = None if given is None else given[0]
        layers = {Layer(recipe, wanted, given, ignored): WEIGHTS[recipe] for recipe in WEIGHTS}
        self._layers = [layer for layer in layers if not layer.empty]
        self._weights = [layers[layer] for layer in self._layers]
        self._colour = ColourMatch(wanted, given, region)

    def __call__(self, pixels: Pixels) -> float:
        if self._nothing_missing:
            return 0.0
        score, found = self._score(resample(pixels, self._shape))
        dy, dx = self._displacement(found[0]) if found else (0.0, 0.0)
        distance = math.hypot(dy, dx)
        discount = 1 - distance / self._farthest
        if distance > 0.1 and discount > score:
            score = max(score, discount * self._score(self._moved(pixels, dy, dx))[0])
        return round(min(score, 1.0), 9)

    def _score(self, frame: Planes) -> tuple[float, list[Planes]]:
        picture = pyramid(frame)
        colour = self._colour(picture)
        if not self._layers:
            return colour, []
        found = [layer.describe(picture) for layer in self._layers]
        matches = [layer.match(own) for layer, own in zip(self._layers, found, strict=True)]
        structure = sum(w * m**GENEROSITY for w, m in zip(self._weights, matches, strict=True))
        # Weak agreement may be luck: skies are blue and subjects are central in many pictures.
        evidence = (sum(matches) / len(matches)) ** 2
        trust = evidence * (1 + COINCIDENCE**2) / (evidence + COINCIDENCE**2)
        credit = trust * structure + (trust + (1 - trust) * colour) * COLOUR_WEIGHT * colour
        return credit / (sum(self._weights) + COLOUR_WEIGHT), found

    def _displacement(self, found: Planes) -> tuple[float, float]:
        """How far the whole drawing lies from its place, in cells of the coarsest grid."""
        reach_y, reach_x = (
            min(math.ceil(self._farthest * 2 / 3) + 1, cells // 2) for cells in found.shape[1:]
        )
        fits = correlate(self._layers[0].wanted, found, reach_y, reach_x)
        row, column = divmod(int(fits[1:-1, 1:-1].argmax()), 2 * reach_x - 1)
        around = fits[row : row + 3, column : column + 3]
        if around[1, 1] <= 0:
            return 0.0, 0.0
        dy, dx = row + 1 - reach_y, column + 1 - reach_x
        return dy + _vertex(*around[:, 1].tolist()), dx + _vertex(*around[1].tolist())

    def _moved(self, pixels: Pixels, dy: float, dx: float) -> Planes:
        """The picture with its drawing put back in place. A starting canvas stays where it is."""
        offset = 4 * dy, 4 * dx
        frame = resample(pixels, self._shape, offset)
        if self._start is not None:
            frame += self._given - resample(self._start, self._shape, offset)
        return frame

    def _cover(self, mask: Mask) -> list[Planes]:
        """A pyramid that is above zero in the cells that the mask touches."""
        pixels = np.repeat(mask.astype(np.uint8)[..., None], 3, axis=2)
        return pyramid(resample(pixels, self._shape)[:1])


def _grid(target: Pixels) -> tuple[int, int]:
    stretch = min(max(math.sqrt(target.shape[1] / target.shape[0]), 1 / 6), 6)
    return 4 * round(SIDE / 4 / stretch), 4 * round(SIDE / 4 * stretch)


def _is_blank(pixels: Pixels) -> bool:
    return bool(pixels.min() == 255)


def _hole(target: Pixels, start: Pixels, mask: Mask | None) -> tuple[Mask, Mask]:
    """What is missing, and where edges would say nothing about how well it was restored.

    That is the rim of the hole, which any fill removes, and differences outside the mask.
    """
    if start.shape != target.shape or (mask is not None and mask.shape != target.shape[:2]):
        raise InputError("The starting canvas and the mask must have the target's size.")
    differs = _differ(start, target)
    missing = differs if mask is None else differs & mask
    unfair = differs & ~missing
    for one, other in (np.s_[1:], np.s_[:-1]), (np.s_[:, 1:], np.s_[:, :-1]):
        unfair[one] |= (missing[one] != missing[other]) & _differ(start[one], start[other])
    return missing, unfair


def _differ(one: Pixels, other: Pixels) -> Mask:
    channels = one != other
    differs: Mask = channels[..., 0] | channels[..., 1] | channels[..., 2]
    return differs


def _vertex(before: float, at: float, after: float) -> float:
    """Where a parabola through three equally spaced values peaks, within half a step."""
    bend = 2 * at - before - after
    return min(max((after - before) / (2 * bend), -0.5), 0.5) if bend > 0 else 0.0
