"""The structure of a picture, in layers that can be compared with a target's."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from impasto.imaging.hole import Gap
from impasto.imaging.planes import Planes, blur, halve, structure_tensor

KNEE = 0.3  # Of the target's typical contrast: where an edge earns half its full strength.
FAINTEST_KNEE = 0.2  # About one grey level a cell, so that rounding is not taken for an edge.
FAINTEST_STRUCTURE = 0.08  # More than the banding of a smooth gradient.
DIRECTION = np.float32(2.4)  # Against strength. Unrelated pictures agree less on direction.
MARGIN = 0.07


def edges(frame: Planes) -> tuple[Planes, Planes]:
    """The strength and direction of each edge, whichever side is darker; and their contrast."""
    tensor = structure_tensor(frame)
    contrast = np.sqrt(tensor[0])
    tensor[1:] *= DIRECTION
    tensor /= contrast + 1e-6
    return tensor, contrast


def slopes(frame: Planes) -> tuple[Planes, Planes]:
    """Which way each channel rises, and how steeply; and their contrast."""
    rises = np.concatenate(np.gradient(frame, axis=(1, 2)))
    return rises, np.sqrt(np.square(rises).sum(axis=0))


@dataclass(frozen=True)
class Recipe:
    """How to make a layer. Blurs are in cells of the grid that they work on."""

    features: Callable[[Planes], tuple[Planes, Planes]]
    level: int  # In the pyramid: 0 is the finest.
    pool: Callable[[Planes], Planes]  # Forgives near misses, and ends on the coarsest grid.
    surround: float  # Whatever holds over this wide an area, such as hatching, is not structure.


FINE_EDGES = Recipe(edges, 0, lambda planes: halve(blur(halve(planes), 1.8)), 3.5)
BROAD_EDGES = Recipe(edges, 1, lambda planes: blur(halve(planes), 1.8), 4.5)
SHADING = Recipe(slopes, 2, lambda planes: blur(planes, 1.0), 4.0)


class Layer:
    """One kind of structure in the target, or in what the target adds to a starting canvas."""

    def __init__(self, recipe: Recipe, target: list[Planes], gap: Gap | None = None) -> None:
        self.recipe = recipe
        _, contrast = recipe.features(target[recipe.level])
        typical = float(np.square(contrast).sum() / (contrast.sum() + 1e-9))
        self._knee = max(KNEE * typical, FAINTEST_KNEE)
        self._gap = gap
        self._start = np.float32(0) if gap is None else self._respond(gap.start)
        self._margins = _margins(target[-1]) if gap is None else np.float32(1)
        self.wanted = self.describe(target)
        self._energy = _dot(self.wanted, self.wanted)

    @property
    def empty(self) -> bool:
        return bool(np.abs(self.wanted).max() < FAINTEST_STRUCTURE)

    def describe(self, picture: list[Planes]) -> Planes:
        response = self._respond(picture)
        if self._gap:
            response = self._gap.isolate(response - self._start, self.recipe.level)
        pooled = self.recipe.pool(response)
        pooled -= blur(pooled, self.recipe.surround)
        pooled *= self._margins
        return pooled

    def match(self, found: Planes) -> float:
        """Recall times precision, which is the squared cosine: half the work earns about half.

        Precision stops at 1, or a copy too faint to see would earn everything.
        """
        shared = _dot(self.wanted, found)
        if shared <= 0:
            return 0.0
        return shared / self._energy * shared / max(_dot(found, found), shared)

    def _respond(self, picture: list[Planes]) -> Planes:
        """Features that saturate, so that a black line can stand for a soft boundary."""
        features, contrast = self.recipe.features(picture[self.recipe.level])
        features /= contrast + self._knee
        return features


def _margins(grid: Planes) -> Planes:
    """Weights that fade towards the borders, where any two framed pictures agree."""
    rows, columns = ((np.arange(cells) + 0.5) / cells for cells in grid.shape[1:])
    y, x = (np.minimum(np.minimum(at, 1 - at) / MARGIN, 1) ** 1.5 for at in (rows, columns))
    return np.outer(y, x).astype(np.float32)


def _dot(one: Planes, other: Planes) -> float:
    # Not np.vdot: BLAS starts threads, and its sums depend on how many.
    return float((one * other).sum())
