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
    from impasto.imaging.likeness import Likeness, Terms


class PictureScorer(Scorer):
    version = 2  # That of imaging.likeness, which takes too long to import here.
    scales = MappingProxyType(
        {
            "likeness": LIKENESS,
            "likeness_structure": Scale(label="Structure", listed=False),
            "likeness_colour": Scale(label="Colour", listed=False),
            "likeness_detail": Scale(label="Detail", listed=False),
            "ssim": Scale(label="SSIM", low=-1, listed=True),
            "rmse": Scale(label="RMSE", high=255, higher_is_better=False, listed=True),
            "mse": Scale(label="MSE", higher_is_better=False, listed=False),
            "flat_ssim": Scale(label="SSIM of a flat colour", low=-1, higher_is_better=None),
            "flat_rmse": Scale(label="RMSE of a flat colour", high=255, higher_is_better=None),
        }
    )
    _prepared: "Likeness | None" = None

    @classmethod
    def applies(cls, task: Task) -> bool:
        return task.target is not None

    def likeness(self, drawing: Drawing) -> float:
        return self.terms(drawing).likeness

    def likeness_and_closeness(self, drawing: Drawing) -> tuple[float, float]:
        terms = self.terms(drawing)
        return terms.likeness, terms.ungated

    def terms(self, drawing: Drawing) -> "Terms":
        if self._prepared is None:
            self._prepared = _likeness(self.task.target, self.task.start, self.task.mask)
        return self._prepared.terms(drawing.pixels())

    def scores(self, drawing: Drawing) -> Mapping[str, float | None]:
        return self.terms(drawing).scores() | _classic(self.task.target)(drawing.pixels())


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
