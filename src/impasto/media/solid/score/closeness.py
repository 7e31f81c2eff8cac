"""The raw score: the share of the target that a model has, times the share of it that is right."""

import math

import numpy as np
from scipy import ndimage

from impasto.media.solid.mesh import Mesh
from impasto.media.solid.score.matching import NEAR, SurfaceIndex
from impasto.media.solid.score.rays import Floats
from impasto.media.solid.score.surface import SPACING, OuterSurface, outer_surface
from impasto.media.solid.score.volume import VoxelGrid

_LEAST_SHARE = 0.005
"""A part that is smaller gets no further weight, or crumbs would outweigh the object."""
_SHIFT_COST = 0.11
"""The share of its score that a model loses for each unit that it is moved."""


class Closeness:
    """A target, prepared. Calls change nothing, so threads can share it."""

    def __init__(self, target: Mesh, start: Mesh | None = None) -> None:
        self.target, self.start = target, start
        self.surface = surface = outer_surface(target.vertices, target.faces)
        self._index = SurfaceIndex(surface)

        parts = target.parts[surface.faces]
        shares = np.bincount(parts, surface.areas) / (surface.areas.sum() or 1)
        self.weights: Floats = surface.areas / np.sqrt(np.maximum(shares[parts], _LEAST_SHARE))
        self._given = np.zeros(len(parts))
        self._anchor = surface
        """What a model is moved onto. In a completion it is the start, which then never moves."""
        if start is not None:
            given = SurfaceIndex(outer_surface(start.vertices, start.faces))
            self._given, self._anchor = given.covers(self._index), given.surface

        low, high = target.bounds.astype(np.float64)
        self.grid = VoxelGrid.around(low - 3 * SPACING, high + 3 * SPACING, SPACING)
        solid = self.grid.inside(target)
        solid[self.grid.voxels_of(surface.points)] = True
        # Whatever is not joined to the grid's corner is solid, or a sealed cavity.
        regions, _ = ndimage.label(~ndimage.binary_dilation(solid))
        self.solid = regions != regions[0, 0, 0]

    def placings(self, model: OuterSurface) -> list[tuple[float, float]]:
        """The raw score and the share of it that is kept: as the model stands, and moved to fit."""
        index = SurfaceIndex(model)
        placings = [(self._raw(index, np.zeros(3)), 1.0)]
        shift = index.shift_onto(self._anchor)
        kept = 1 - _SHIFT_COST * math.hypot(*shift)
        if 0 < kept < 1 - _SHIFT_COST * NEAR:
            placings.append((self._raw(index, shift), kept))
        return placings

    def _raw(self, index: SurfaceIndex, shift: Floats) -> float:
        model, covered = index.surface, index.covers(self._index, shift)
        gains = np.maximum(covered - self._given, 0)
        if not gains.any():
            return 0.0
        recall = (self.weights * gains).sum() / (self.weights * (1 - self._given)).sum()

        areas = self.surface.areas
        damaged = (areas * np.maximum(self._given - covered, 0)).sum()
        wrong = model.areas * (1 - self._index.confirms(model, shift))
        # A part that is not built yet leaves faces open which it would hide. Recall has charged
        # for that part already, so as much wrong surface inside the target is free.
        inside = wrong[self.solid[self.grid.voxels_of(model.points + shift)]].sum()
        excused = min(inside, (areas * (1 - covered)).sum())
        extra = max(wrong.sum() - excused, 0) + model.far_areas.sum()
        # What is right is measured on the target, so that no amount of surface can dilute `extra`.
        right = (areas * gains).sum()
        return min(float(recall * right / (right + damaged + extra)), 1.0)
