"""LPIPS, a learned distance between the final picture and the target."""

import sys
from contextlib import redirect_stdout
from types import MappingProxyType
from typing import Any

from impasto.core.episode import Episode
from impasto.core.grade import Scale
from impasto.errors import InputError
from impasto.scoring.learned import LearnedMetric, as_tensor

SIDE, HALF = 256, (0.5, 0.5, 0.5)
BACKBONES = ("alex", "vgg", "squeeze")


class Lpips(LearnedMetric):
    name = "lpips"
    default_model = "alex"
    extra = "lpips"
    scales = MappingProxyType({"lpips": Scale(label="LPIPS", high=None, higher_is_better=False)})

    def load(self, model: str) -> Any:
        import lpips

        if model not in BACKBONES:
            raise InputError(f"the backbones are {', '.join(BACKBONES)}")
        # torchvision announces its download on standard output, which is kept for results.
        with redirect_stdout(sys.stderr):
            return lpips.LPIPS(net=model, verbose=False)

    def compare(self, network: Any, episode: Episode) -> dict[str, float]:
        pictures = episode.task.pictures()["target"].pixels, episode.final
        return {"lpips": float(network(*(as_tensor(each, SIDE, HALF, HALF) for each in pictures)))}


METRIC = Lpips()
