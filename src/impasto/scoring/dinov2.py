"""The cosine between DINOv2's embeddings of the final picture and of the target."""

from types import MappingProxyType
from typing import Any

from impasto.core.episode import Episode
from impasto.core.grade import Scale
from impasto.scoring.learned import LearnedMetric, as_tensor, cosine, pretrained

SIDE, MEAN, SPREAD = 224, (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


class Dinov2(LearnedMetric):
    name = "dinov2"
    default_model = "facebook/dinov2-small"
    scales = MappingProxyType({"dinov2": Scale(label="DINOv2 similarity", low=-1)})

    def load(self, model: str) -> Any:
        from transformers import Dinov2Model

        return pretrained(Dinov2Model, model)

    def compare(self, network: Any, episode: Episode) -> dict[str, float]:
        pictures = episode.task.pictures()["target"].pixels, episode.final
        inputs = (as_tensor(pixels, SIDE, MEAN, SPREAD) for pixels in pictures)
        return {"dinov2": cosine(*(network(each).pooler_output for each in inputs))}


METRIC = Dinov2()
