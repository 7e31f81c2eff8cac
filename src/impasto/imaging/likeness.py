"""How much a picture looks like its target, from 0 to 1. docs/scores.md explains the design."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from statistics import fmean

from impasto.imaging import Pixels
from impasto.imaging.colour import ColourMatch, PatchColourMatch, is_flat
from impasto.imaging.displacement import discount, displacement
from impasto.imaging.hole import Gap, Hole, Mask
from impasto.imaging.planes import Planes, blur, pyramid, resample, shift
from impasto.imaging.structure import Detail, Layer, Structure

VERSION = 2

COARSEST = 48  # Level 0 of the pyramid has about COARSEST² cells, in the target's proportions.
SMALL = 320**2  # A target of fewer pixels has no detail for a fourth level, of 384² cells.
DETAIL_WEIGHTS = 1, 4  # Of levels 2 and 3. A mild blur shows most in the finer one.
COLOUR_BLUR = 0.7  # In cells of level 0.
WITHOUT_COLOUR = 0.34  # What is left of the score when the colour term is 0.
WITHOUT_DETAIL = 0.07
# Skies are blue and subjects are central in many pictures, so this much agreement may be luck.
STRUCTURE_BY_CHANCE = 0.25
FINISHED_BY_CHANCE = 0.03
COLOUR_BY_CHANCE = 0.02
TIE_BREAK = 0.005  # Among pictures that earn nothing else, better colours rank first.
COLOUR_ALONE = 0.1  # What the right colours earn in the ungated score, with no edge in place.
FARTHEST_SHIFT = 0.06  # Of the long side: where the credit for a displaced drawing runs out.


@dataclass(frozen=True)
class Terms:
    """A likeness and what it is made of, each from 0 to 1."""

    likeness: float
    structure: float
    colour: float
    detail: float
    ungated: float
    """Likeness with chance agreement left in, so that poor pictures differ. For rewards only."""

    def scores(self) -> dict[str, float]:
        return {
            "likeness": self.likeness,
            "likeness_structure": self.structure,
            "likeness_colour": self.colour,
            "likeness_detail": self.detail,
        }


class Likeness:
    """Scores pictures of any size against one target. Build it once; any thread may call it.

    With `start`, the canvas that an inpainting task begins with, only what was missing earns
    credit, damage to the rest costs, and `start` itself scores 0. `mask` is True where things are
    missing; by default that is wherever `start` differs from the target.

    A featureless target has no structure to find, so closeness of colour is its whole score.
    """

    def __init__(self, target: Pixels, start: Pixels | None = None, mask: Mask | None = None):
        self._levels = 3 if target.shape[0] * target.shape[1] < SMALL else 4
        rows, columns = _coarsest_grid(target)
        self._shape = rows << (self._levels - 1), columns << (self._levels - 1)
        # A very small picture cannot move by less than a pixel, so it is allowed a few.
        share = min(max(FARTHEST_SHIFT, 4 / max(target.shape[:2])), 0.25)
        self._farthest = share * max(rows, columns)
        self._start: Planes | None = None
        self._floor = 0.0
        if start is None or (mask is None and start.min() == 255 > target.min()):
            self._learn(target)
        else:
            self._learn_hole(target, start, Hole(target, start, mask))

    def __call__(self, pixels: Pixels) -> float:
        return self.terms(pixels).likeness

    def terms(self, pixels: Pixels) -> Terms:
        if self._floor == 1:
            return Terms(0.0, 0.0, 0.0, 0.0, 0.0)
        picture = self._pyramid(pixels)
        found = [layer.describe(picture) for layer in self._layers]
        colours = _colours(picture)
        best = self._score(colours, found)
        if not self._details:
            return best
        edges = found[-len(self._details)][0]
        dy, dx = displacement(self._details[0].pattern, edges, self._farthest)
        if (dy or dx) and discount(dy, dx, self._farthest) > best.likeness:
            moved = self._score(colours, found, dy, dx)
            ungated = max(best.ungated, moved.ungated)
            best = replace(moved if moved.likeness > best.likeness else best, ungated=ungated)
        return best

    def _pyramid(self, pixels: Pixels) -> list[Planes]:
        """Of the picture, or of what it adds to the starting canvas."""
        frame = resample(pixels, self._shape)
        if self._start is not None:
            frame -= self._start
        return pyramid(frame, self._levels)

    def _learn(self, target: Pixels, gap: Gap | None = None) -> None:
        wanted = self._pyramid(target)
        self._structure = Structure(wanted, 1, gap)
        details = [Detail(wanted, level, gap) for level in range(2, self._levels)]
        self._details = [layer for layer in details if not layer.empty]
        self._layers: list[Layer] = [] if self._structure.empty else [self._structure]
        self._layers += self._details
        self._colour: Callable[[Planes], float] = ColourMatch(
            _colours(wanted), not gap and is_flat(wanted[-1])
        )
        if gap and gap.patch and self._start is not None:
            start = _colours(pyramid(self._start, self._levels))
            patch = PatchColourMatch(start + _colours(wanted), start, gap.region)
            self._colour = lambda change: patch(start + change)

    def _learn_hole(self, target: Pixels, start: Pixels, hole: Hole) -> None:
        if not hole.missing.any():
            self._floor = 1.0
            return
        self._start = resample(start, self._shape)
        self._learn(target, hole.on_grid(self._shape, self._levels))
        floor = self(start)
        if hole.visible:
            # One flat colour earns nothing here either, unless that is nearly all there was.
            filled = start.copy()
            filled[hole.missing] = target[hole.missing].mean(axis=0).round()
            flat = self(filled)
            floor = max(floor, min(flat, 1 - flat))
        self._floor = floor

    def _score(
        self, colours: Planes, found: list[list[Planes]], dy: float = 0, dx: float = 0
    ) -> Terms:
        colour = self._colour(shift(colours, dy, dx))
        structure = detail = gated = ungated = colour
        if self._layers:
            layers = zip(self._layers, found, strict=True)
            matches = [layer.match(own, dy, dx) for layer, own in layers]
            # Where the target has no structure or no detail, the other speaks for it.
            structure, details = matches[0], matches[-len(self._details) :]
            detail = fmean(details, DETAIL_WEIGHTS[: len(details)])
            ungated = _combine(structure, colour, detail)
            gated = ungated * _saturate(structure, STRUCTURE_BY_CHANCE, 4)
        if self._details and not (dy or dx):
            # The product is harsh on unfinished work, so the part that is exactly right is a floor.
            share = self._details[-1].finished(found[-1])
            share = min(share, math.cbrt(share * share * colour))
            gated = max(gated, share * _saturate(share, FINISHED_BY_CHANCE, 4))
            ungated = max(ungated, share)
        gated = max(gated, TIE_BREAK * (colour - COLOUR_BY_CHANCE))
        ungated += (1 - ungated) * COLOUR_ALONE * colour
        kept = discount(dy, dx, self._farthest)
        gated, ungated = (
            (kept * score - self._floor) / (1 - self._floor) for score in (gated, ungated)
        )
        scores = gated, structure, colour, detail, ungated
        return Terms(*(round(min(max(score, 0.0), 1.0), 6) for score in scores))


def _colours(picture: list[Planes]) -> Planes:
    return blur(picture[0], COLOUR_BLUR)


def _combine(structure: float, colour: float, detail: float) -> float:
    """A product, so that neither outlines, colours nor texture can carry the score alone.

    No hand matches a target exactly, so each term is lifted towards 1.
    """
    return (
        math.pow(structure, 0.4)
        * (WITHOUT_COLOUR + (1 - WITHOUT_COLOUR) * _saturate(colour, 0.33, 3))
        * (WITHOUT_DETAIL + (1 - WITHOUT_DETAIL) * _saturate(detail, 0.55, 1))
    )


def _saturate(value: float, knee: float, steepness: int) -> float:
    """Hill's curve, scaled to reach 1 at 1. It is at about a half at the knee."""
    return value**steepness * (1 + knee**steepness) / (value**steepness + knee**steepness)


def _coarsest_grid(target: Pixels) -> tuple[int, int]:
    stretch = min(max(math.sqrt(target.shape[1] / target.shape[0]), 1 / 6), 6)
    return 2 * round(COARSEST / 2 / stretch), 2 * round(COARSEST / 2 * stretch)
