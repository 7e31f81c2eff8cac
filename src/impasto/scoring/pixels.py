"""The final picture against the target: likeness, and the older scores beside a flat colour's."""

from functools import lru_cache
from pathlib import Path
from types import MappingProxyType

from impasto.core.episode import Episode
from impasto.core.fidelity import likeness_for
from impasto.core.grade import Scale
from impasto.core.metric import Grader, Measurement, Metric
from impasto.imaging.classic import Classic
from impasto.imaging.likeness import VERSION
from impasto.imaging.picture import Picture


class PixelScores(Metric):
    name = "pixels"
    version = VERSION
    automatic = True
    scales = MappingProxyType(
        {
            "likeness": Scale(label="Likeness"),
            "ssim": Scale(label="SSIM", low=-1),
            "rmse": Scale(label="RMSE", high=255, higher_is_better=False),
            "mse": Scale(label="MSE", higher_is_better=False),
            "flat_ssim": Scale(label="SSIM of a flat colour", low=-1, higher_is_better=None),
            "flat_rmse": Scale(label="RMSE of a flat colour", high=255, higher_is_better=None),
        }
    )

    def measure(self, episode: Episode, grader: Grader, folder: Path) -> Measurement:
        likeness, target = likeness_for(episode.task), episode.task.target
        if likeness is None or target is None:
            return Measurement({})
        return Measurement({"likeness": likeness(episode.final), **_classic(target)(episode.final)})


@lru_cache(maxsize=16)
def _classic(target: Picture) -> Classic:
    return Classic(target.pixels)


METRIC = PixelScores()
