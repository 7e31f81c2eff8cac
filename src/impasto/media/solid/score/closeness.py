"""The raw score: the share of the target that a model has, times the share of it that is right."""

import math

import numpy as np
from scipy import ndimage

from impasto.media.solid.mesh import Mesh
from impasto.media.solid.score.guesses import beads, convex_hull
from impasto.media.solid.score.matching import FAR, NEAR, SurfaceIndex
from impasto.media.solid.score.rays import Floats
from impasto.media.solid.score.surface import SPACING, OuterSurface, outer_surface
from impasto.media.solid.score.volume import VoxelGrid

_LEAST_SHARE = 0.005
"""A part that is smaller gets no further weight, or crumbs would outweigh the object."""
_SHIFT_COST = 0.11
"""The share of its score that a model loses for each unit that it is moved."""
_MOST_BY_CHANCE = 0.06
_TOLERANCES = np.arange(FAR, 2.4, -0.25).tolist()
"""Below the last, the spacing of the samples would cost a true copy too much."""


class Closeness:
    """A target, prepared. Calls change nothing, so threads can share it."""

    def __init__(self, target: Mesh, start: Mesh | None = None) -> None:
        self.target, self.start = target, start
        self.surface = surface = outer_surface(target.vertices, target.faces)
        self.index = SurfaceIndex(surface)

        parts = target.parts[surface.faces]
        shares = np.bincount(parts, surface.areas) / (surface.areas.sum() or 1)
        self.weights: Floats = surface.areas / np.sqrt(np.maximum(shares[parts], _LEAST_SHARE))
        self._given = np.zeros(len(parts))
        self._anchor = surface
        """What a model is moved onto. In a completion it is the start, which then never moves."""

        low, high = target.bounds.astype(np.float64)
        self.grid = VoxelGrid.around(low - 3 * SPACING, high + 3 * SPACING, SPACING)
        solid = self.grid.inside(target)
        solid[self.grid.voxels_of(surface.points)] = True
        # Whatever is not joined to the grid's corner is solid, or a sealed cavity.
        regions, _ = ndimage.label(~ndimage.binary_dilation(solid))
        self.solid = regions != regions[0, 0, 0]

        self.hull = convex_hull(target)
        self.tolerance, self.by_chance = self._fair_tolerance()
        if start is not None:
            given = SurfaceIndex(outer_surface(start.vertices, start.faces))
            self._given, self._anchor = given.covers(self.index, self.tolerance), given.surface

    def _fair_tolerance(self) -> tuple[float, float]:
        """The widest at which a cloud of beads earns little, and what the cloud earns there.

        In a thicket every place is near some surface, so a match must be closer to mean anything.
        Beads that do no better than the hull have found a slim target, and not a crowded one.
        """
        cloud = SurfaceIndex(outer_surface(*beads(self.target, self.hull)))
        hull = SurfaceIndex(outer_surface(*self.hull))
        most = max(_MOST_BY_CHANCE, self._raw(hull, FAR, np.zeros(3)))
        for tolerance in _TOLERANCES:
            if (by_chance := self._raw(cloud, tolerance, np.zeros(3))) <= most:
                break
        return tolerance, by_chance

    def placings(self, model: OuterSurface) -> list[tuple[float, float]]:
        """The raw score and the share of it that is kept: as the model stands, and moved to fit."""
        index = SurfaceIndex(model)
        placings = [(self._raw(index, self.tolerance, np.zeros(3)), 1.0)]
        shift = index.shift_onto(self._anchor)
        kept = 1 - _SHIFT_COST * math.hypot(*shift)
        if 0 < kept < 1 - _SHIFT_COST * NEAR:
            placings.append((self._raw(index, self.tolerance, shift), kept))
        return placings

    def _raw(self, index: SurfaceIndex, tolerance: float, shift: Floats) -> float:
        model, covered = index.surface, index.covers(self.index, tolerance, shift)
        gains = np.maximum(covered - self._given, 0)
        if not gains.any():
            return 0.0
        recall = (self.weights * gains).sum() / (self.weights * (1 - self._given)).sum()

        areas = self.surface.areas
        damaged = (areas * np.maximum(self._given - covered, 0)).sum()
        wrong = model.areas * (1 - self.index.confirms(model, tolerance, shift))
        # A part that is not built yet leaves faces open which it would hide. Recall has charged
        # for that part already, so as much wrong surface inside the target is free.
        inside = wrong[self.solid[self.grid.voxels_of(model.points + shift)]].sum()
        excused = min(inside, (areas * (1 - covered)).sum())
        extra = max(wrong.sum() - excused, 0) + model.far_areas.sum()
        # What is right is measured on the target, so that no amount of surface can dilute `extra`.
        right = (areas * gains).sum()
        return min(float(recall * right / (right + damaged + extra)), 1.0)
