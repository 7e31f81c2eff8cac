"""What the metrics with model weights share."""

import os
import threading
from abc import abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from impasto.core.episode import Episode
from impasto.core.metric import Grader, Measurement, Metric
from impasto.errors import InputError, describe, missing_extra
from impasto.imaging import Pixels

Colour = tuple[float, float, float]


class LearnedMetric(Metric):
    """The model is named in every grade. If it cannot load, grading fails: none stands in."""

    default_model: str
    extra = "learned"

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._loaded: dict[str, Any] = {}

    @property
    def model(self) -> str:
        return os.environ.get(f"IMPASTO_{self.name.upper()}_MODEL") or self.default_model

    @abstractmethod
    def load(self, model: str) -> Any: ...

    @abstractmethod
    def compare(self, network: Any, episode: Episode) -> Mapping[str, float]: ...

    def applies(self, episode: Episode, grader: Grader) -> bool:
        return episode.task.target is not None and episode.task.key.answer is None

    def basis(self, episode: Episode, grader: Grader) -> dict[str, str]:
        return {"model": self.model}

    def measure(self, episode: Episode, grader: Grader, folder: Path) -> Measurement:
        # One episode at a time: PyTorch already spreads each over every core.
        with self._lock:
            network = self._network()
            import torch

            with torch.inference_mode():
                return Measurement(self.compare(network, episode))

    def _network(self) -> Any:
        if self.model not in self._loaded:
            try:
                import torch  # noqa: F401

                self._loaded[self.model] = self.load(self.model)
            except ModuleNotFoundError:
                raise missing_extra(f"The {self.name} metric", self.extra) from None
            except Exception as error:
                problem = f"The {self.name} metric cannot load {self.model!r}"
                raise InputError(f"{problem} ({describe(error)}).") from error
        return self._loaded[self.model]


def pretrained(architecture: Any, model: str) -> Any:
    """Transformers fills missing weights with random ones and only warns; that is refused here."""
    network, report = architecture.from_pretrained(model, output_loading_info=True)
    if missing := report["missing_keys"]:
        raise InputError(f"it lacks {len(missing)} of the weights of a {architecture.__name__}")
    return network.float().eval()


def as_tensor(pixels: Pixels, side: int, mean: Colour, spread: Colour) -> Any:
    """A batch of one. The picture is squeezed square, since a crop would hide part of the work."""
    import torch

    square = np.asarray(Image.fromarray(pixels).resize((side, side), Image.Resampling.BICUBIC))
    return torch.from_numpy(((square / 255 - mean) / spread).transpose(2, 0, 1)[None]).float()


def cosine(one: Any, other: Any) -> float:
    return min(1.0, float((one * other).sum() / (one.norm() * other.norm())))
