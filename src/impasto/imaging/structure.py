"""Layers of edges at one scale each, and how well a picture's agree with a target's.

No map holds a negative value, so a stroke's overlap with its right place only falls as it moves.
"""

import math

import numpy as np

from impasto.imaging.edges import by_direction, curvature_tensor, gradient_tensor
from impasto.imaging.hole import Gap
from impasto.imaging.overlap import exact_share, forgive_border, in_common, uneven_energy
from impasto.imaging.planes import Planes, blur, dot, shift, shrink

FAINTEST_KNEE = 0.2  # About one grey level a cell, so that rounding is not taken for an edge.
FAINTEST_EDGE = 0.03  # More than the banding of a smooth gradient.
COARSE_COPY = 2.4  # The blur, in cells of level 1, that leaves about 24×24 cells of a picture.
GUESSED = 0.36  # What the placing of detail earns when it is guessed from that coarse copy.
STRICTEST = 3.0
CEILING = 2.0  # Of the target's typical edge. It limits what one harsh stray edge can cost.


class Layer:
    """The target's edges at one level of its pyramid, in which level 0 is the coarsest.

    Only edges that stand out from their surround are kept. Noise and hatching have few.
    """

    knee: float  # Of the target's typical contrast: where an edge earns half its full strength.
    surround: float  # A blur, in cells of the level where edges are set against their surround.
    pooled: int  # That level. Edges are compared on a grid of half its side.

    def __init__(self, target: list[Planes], level: int, gap: Gap | None) -> None:
        self._level = level
        self._fair = gap.fair[level] if gap else None
        tensor = self._tensor(target)
        self._knee = self._knee_for(tensor)
        self._ceiling = math.inf
        edges = self._maps(tensor, self._knee)[0]
        self.empty = bool(edges.max() < FAINTEST_EDGE)
        self._ceiling = CEILING * float(np.square(edges).sum() / (edges.sum() + 1e-9)) + 1e-9
        self.wanted = self._maps(tensor, self._knee)
        edges = self.wanted[0]
        area = np.ones_like(edges[:1])
        if gap and gap.patch:
            area = shrink(gap.patch[self.pooled])
        self._area = area.ravel() / math.sqrt(dot(area.ravel(), area.ravel()) + 1e-12)
        # An even spread of edges over the page, or over a hole, must earn nothing.
        self.pattern = edges.copy()
        for plane in self.pattern.reshape(len(edges), -1):
            plane -= dot(plane, self._area) * self._area
        self._energy = dot(self.pattern.ravel(), self.pattern.ravel())

    def describe(self, picture: list[Planes]) -> list[Planes]:
        """The maps that `match` needs. The edges that stand out, and for detail the texture."""
        return self._maps(self._tensor(picture), self._knee)

    def match(self, found: list[Planes], dy: float = 0, dx: float = 0) -> float:
        """From 0 to 1, once the picture is moved back by so many cells of level 0."""
        scale = 2**self.pooled / 2
        edges = shift(found[0], dy * scale, dx * scale)
        if dy or dx:
            forgive_border(edges, self.wanted[0], dy, dx)
        return self._correlation(edges)

    def _correlation(self, edges: Planes, *, any_strength: bool = False) -> float:
        """The root of recall times precision. Precision stops at 1, so a faint copy earns less."""
        shared = dot(self.pattern.ravel(), edges.ravel())
        if shared <= 0:
            return 0.0
        energy = uneven_energy(edges, self._area)
        least = 1e-12 if any_strength else shared
        return min(shared / math.sqrt(self._energy * max(energy, least)), 1.0)

    def _measure(self, frame: Planes) -> Planes:
        raise NotImplementedError

    def _tensor(self, picture: list[Planes]) -> Planes:
        tensor = self._measure(picture[self._level])
        if self._fair is not None:
            tensor *= self._fair
        for _ in range(self._level - self.pooled):
            tensor = shrink(tensor)
        return tensor

    def _knee_for(self, tensor: Planes) -> float:
        typical = tensor[0].sum(dtype=float) / (np.sqrt(tensor[0]).sum(dtype=float) + 1e-9)
        return max(self.knee * float(typical), FAINTEST_KNEE)

    def _maps(self, tensor: Planes, knee: float) -> list[Planes]:
        strength = by_direction(tensor, knee)
        surround = blur(strength, self.surround)
        strength -= surround
        edges = shrink(np.maximum(strength, 0, out=strength))
        np.minimum(edges, self._ceiling, out=edges)
        return [edges, shrink(shrink(surround))] if self.pooled else [edges]


class Structure(Layer):
    """The broad forms."""

    knee, surround, pooled = 0.5, 3.0, 0

    def _measure(self, frame: Planes) -> Planes:
        return gradient_tensor(frame)


class Detail(Layer):
    """Lines, sharp edges and texture.

    In a simple picture, most detail lies on the outlines that a coarse copy also shows, so that a
    guess places it well. The better that guess, the more exact the placing has to be.
    """

    knee, surround, pooled = 1.5, 2.0, 1

    def __init__(self, target: list[Planes], level: int, gap: Gap | None) -> None:
        super().__init__(target, level, gap)
        outlines = gradient_tensor(blur(target[1], COARSE_COPY))
        guess = self._maps(outlines, self._knee_for(outlines))[0]
        guessed = min(max(self._correlation(guess, any_strength=True), GUESSED), 0.99)
        self._strictness = min(math.log(GUESSED) / math.log(guessed), STRICTEST)

    def match(self, found: list[Planes], dy: float = 0, dx: float = 0) -> float:
        placing = math.pow(super().match(found, dy, dx), self._strictness)
        both, own, wanted = in_common(shift(found[1], dy / 2, dx / 2), self.wanted[1])
        return placing * both / (own + wanted - both)

    def finished(self, found: list[Planes]) -> float:
        """The share of the detail that is almost exactly right, less for what is stray."""
        both, own, _ = in_common(found[1], self.wanted[1])
        return exact_share(found[0], self.wanted[0]) * both / (own + 1e-9)

    def _measure(self, frame: Planes) -> Planes:
        return curvature_tensor(frame)
