"""A picture against the target: likeness, and the older scores beside a flat colour's."""

from collections.abc import Mapping
from functools import lru_cache
from types import MappingProxyType
from typing import TYPE_CHECKING

from impasto.core.canvas import Drawing
from impasto.core.grade import Scale
from impasto.core.scorer import LIKENESS, Scorer
from impasto.core.task import Task
from impasto.imaging.picture import Picture

if TYPE_CHECKING:
    from impasto.imaging.classic import Classic
    from impasto.imaging.likeness import Likeness


class PictureScorer(Scorer):
    version = 1
    scales = MappingProxyType(
        {
            "likeness": LIKENESS,
            "ssim": Scale(label="SSIM", low=-1, listed=True),
            "rmse": Scale(label="RMSE", high=255, higher_is_better=False, listed=True),
            "mse": Scale(label="MSE", higher_is_better=False, listed=False),
            "flat_ssim": Scale(label="SSIM of a flat colour", low=-1, higher_is_better=None),
            "flat_rmse": Scale(label="RMSE of a flat colour", high=255, higher_is_better=None),
        }
    )

    @classmethod
    def applies(cls, task: Task) -> bool:
        return task.target is not None

    def likeness(self, drawing: Drawing) -> float:
        return _likeness(self.task.target, self.task.start, self.task.mask)(drawing.pixels())

    def scores(self, drawing: Drawing) -> Mapping[str, float | None]:
        return {"likeness": self.likeness(drawing), **_classic(self.task.target)(drawing.pixels())}


# The imports wait, since every command loads this module and few of them score.
@lru_cache(maxsize=16)
def _likeness(target: Picture, start: Picture | None, mask: Picture | None) -> "Likeness":
    from impasto.imaging.likeness import Likeness

    return Likeness(
        target.pixels,
        start=start.pixels if start else None,
        mask=mask.pixels[..., 0] > 127 if mask else None,
    )


@lru_cache(maxsize=16)
def _classic(target: Picture) -> "Classic":
    from impasto.imaging.classic import Classic

    return Classic(target.pixels)
