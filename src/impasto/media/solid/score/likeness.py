"""Every score of a mesh against a target that is centred, with its longest side 100 units."""

from functools import cached_property

import numpy as np

from impasto.media.solid.mesh import Mesh
from impasto.media.solid.score.closeness import Closeness
from impasto.media.solid.score.published import PublishedScores
from impasto.media.solid.score.surface import OuterSurface, outer_surface
from impasto.media.solid.score.trivial import trivial_scores

AT_FLOOR = 0.02
"""The likeness of the best trivial model. It is above 0 so that a first right part shows."""
COPY = 0.95
"""A plain solid that is this close is the target's true shape, and does not set the floor."""


class SolidLikeness:
    """A target, prepared. What only some scores need is prepared when it is first used."""

    def __init__(self, target: Mesh, start: Mesh | None = None) -> None:
        self._closeness = Closeness(target, start)

    def __call__(self, model: Mesh) -> float:
        return self.with_closeness(model)[0]

    def with_closeness(self, model: Mesh) -> tuple[float, float]:
        return self._both(outer_surface(model.vertices, model.faces))

    def scores(self, model: Mesh) -> dict[str, float | None]:
        surface = outer_surface(model.vertices, model.faces)
        likeness, closeness = self._both(surface)
        others = self._published(model, surface) | self._published.of_box
        return {"likeness": likeness, "closeness": closeness, **others}

    @cached_property
    def trivial(self) -> list[float]:
        """The closeness of each trivial model."""
        return trivial_scores(self._closeness)

    @cached_property
    def _published(self) -> PublishedScores:
        return PublishedScores(self._closeness.target, self._closeness.surface)

    def _both(self, surface: OuterSurface) -> tuple[float, float]:
        placings = self._closeness.placings(surface)
        if not (closeness := max(raw * kept for raw, kept in placings)):
            return 0.0, 0.0
        floor = max([AT_FLOOR, *(score for score in self.trivial if score < COPY)])
        scale = [0, floor, 1], [0, AT_FLOOR, 1]
        return max(float(np.interp(raw, *scale)) * kept for raw, kept in placings), closeness
