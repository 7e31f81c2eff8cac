"""How much a picture looks like its target, from 0 to 1. docs/scores.md explains the design."""

import math
from statistics import fmean

from impasto.imaging import Pixels
from impasto.imaging.colour import ColourMatch
from impasto.imaging.hole import Gap, Hole, Mask
from impasto.imaging.planes import Planes, correlate, pyramid, resample
from impasto.imaging.structure import BROAD_EDGES, FINE_EDGES, SHADING, Layer

VERSION = 1

SIDE = 192  # Pictures are compared on a grid of about SIDE² cells, in the target's proportions.
RECIPES = FINE_EDGES, BROAD_EDGES, SHADING
GENEROSITY = 0.75  # The power to which structure is raised, to lift unfinished and rough work.
COINCIDENCE = 0.06  # As much structure as unrelated pictures may share. Credit is halved there.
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
        self._start: tuple[Pixels, Planes] | None = None
        self._floor = 0.0
        if start is None or (mask is None and start.min() == 255 > target.min()):
            self._learn(target)
        else:
            self._learn_hole(target, start, Hole(target, start, mask))

    def __call__(self, pixels: Pixels) -> float:
        if self._floor == 1:
            return 0.0
        score, found = self._score(resample(pixels, self._shape))
        dy, dx = self._displacement(found[0]) if found else (0.0, 0.0)
        distance = math.hypot(dy, dx)
        discount = 1 - distance / self._farthest
        if distance > 0.1 and discount > score:
            score = max(score, discount * self._score(self._moved(pixels, dy, dx))[0])
        return round(min(max(score - self._floor, 0.0) / (1 - self._floor), 1.0), 9)

    def _learn(self, target: Pixels, gap: Gap | None = None) -> None:
        wanted = pyramid(resample(target, self._shape))
        layers = [Layer(recipe, wanted, gap) for recipe in RECIPES]
        self._layers = [layer for layer in layers if not layer.empty]
        self._colour = ColourMatch(wanted, gap)

    def _learn_hole(self, target: Pixels, start: Pixels, hole: Hole) -> None:
        if not hole.missing.any():
            self._floor = 1.0
            return
        gap = hole.on_grid(self._shape)
        self._start = start.copy(), gap.start[0]
        self._learn(target, gap)
        if hole.visible:
            # One flat colour earns nothing here either, unless that is nearly all there was.
            filled = start.copy()
            filled[hole.missing] = target[hole.missing].mean(axis=0).round()
            flat = self(filled)
            self._floor = min(flat, 1 - flat)

    def _score(self, frame: Planes) -> tuple[float, list[Planes]]:
        picture = pyramid(frame)
        colour = self._colour(picture)
        if not self._layers:
            return colour, []
        found = [layer.describe(picture) for layer in self._layers]
        matches = {
            layer.recipe: layer.match(own) for layer, own in zip(self._layers, found, strict=True)
        }
        # Where the target is empty in one layer, the others speak for it.
        fine, broad, shading = (matches.get(each, fmean(matches.values())) for each in RECIPES)
        return _combine(fine, broad, shading, colour), found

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
            start, in_place = self._start
            frame += in_place - resample(start, self._shape, offset)
        return frame


def _combine(fine: float, broad: float, shading: float, colour: float) -> float:
    """A weighted sum, in which weak agreement counts for little.

    Skies are blue and subjects are central in many pictures, so a little agreement may be luck.
    """
    evidence = (2 * math.sqrt(fine * broad) + shading) / 3
    trust = evidence**2 * (1 + COINCIDENCE**2) / (evidence**2 + COINCIDENCE**2)
    fine, broad, shading = (math.pow(match, GENEROSITY) for match in (fine, broad, shading))
    structure = trust * (0.25 * fine + 0.25 * broad + 0.1 * shading)
    return structure + 0.4 * colour * (trust + (1 - trust) * colour)


def _grid(target: Pixels) -> tuple[int, int]:
    stretch = min(max(math.sqrt(target.shape[1] / target.shape[0]), 1 / 6), 6)
    return 4 * round(SIDE / 4 / stretch), 4 * round(SIDE / 4 * stretch)


def _vertex(before: float, at: float, after: float) -> float:
    """Where a parabola through three equally spaced values peaks, within half a step."""
    bend = 2 * at - before - after
    return min(max((after - before) / (2 * bend), -0.5), 0.5) if bend > 0 else 0.0
