"""Scoring a solid against its target. docs/solid-scores.md gives the method.

The modules that compute are imported on first use, since every command loads the medium.
"""

import threading
from collections.abc import Mapping
from functools import lru_cache
from types import MappingProxyType
from typing import TYPE_CHECKING

from impasto.core.canvas import Drawing
from impasto.core.grade import Scale
from impasto.core.scorer import LIKENESS, Scorer
from impasto.core.task import Task
from impasto.media.solid.mesh import Mesh
from impasto.media.solid.tasks import TARGET_FILE, mesh_of, start_of, target_of

if TYPE_CHECKING:
    from impasto.media.solid.score.likeness import SolidLikeness

_preparing = threading.Lock()


class SolidScorer(Scorer):
    curve_samples = 32
    scales = MappingProxyType(
        {
            "likeness": LIKENESS,
            "closeness": Scale(label="Closeness", listed=False),
            "iou": Scale(label="IoU", listed=True),
            "chamfer": Scale(
                label="Chamfer distance", high=None, higher_is_better=False, listed=True
            ),
            "f_score": Scale(label="F-score", listed=True),
            "box_iou": Scale(label="IoU of the bounding box", higher_is_better=None),
            "box_chamfer": Scale(
                label="Chamfer distance of the bounding box", high=None, higher_is_better=None
            ),
            "box_f_score": Scale(label="F-score of the bounding box", higher_is_better=None),
        }
    )

    @classmethod
    def applies(cls, task: Task) -> bool:
        return TARGET_FILE in task.files

    def likeness(self, drawing: Drawing) -> float:
        return self._target()(mesh_of(drawing))

    def likeness_and_closeness(self, drawing: Drawing) -> tuple[float, float]:
        return self._target().with_closeness(mesh_of(drawing))

    def scores(self, drawing: Drawing) -> Mapping[str, float | None]:
        return self._target().scores(mesh_of(drawing))

    def _target(self) -> "SolidLikeness":
        with _preparing:
            return _prepared(target_of(self.task), start_of(self.task))


def floor(target: Mesh, start: Mesh | None = None) -> float:
    """The best closeness of a cloud of beads, the hull, or one box, cylinder or ellipsoid."""
    from impasto.media.solid.score.likeness import SolidLikeness

    return max(SolidLikeness(target, start).trivial)


@lru_cache(maxsize=16)
def _prepared(target: Mesh, start: Mesh | None) -> "SolidLikeness":
    from impasto.media.solid.score.likeness import SolidLikeness

    return SolidLikeness(target, start)
