"""The cosine between CLIP's embeddings of the final picture and of the target or the prompt."""

from types import MappingProxyType
from typing import Any

from impasto.core.episode import Episode
from impasto.core.grade import Scale
from impasto.core.metric import Grader
from impasto.imaging import Pixels
from impasto.scoring.learned import LearnedMetric, as_tensor, cosine, pretrained

MEAN, SPREAD = (0.48145466, 0.4578275, 0.40821073), (0.26862954, 0.26130258, 0.27577711)


class Clip(LearnedMetric):
    name = "clip"
    default_model = "openai/clip-vit-base-patch32"
    scales = MappingProxyType(
        {
            "clip": Scale(label="CLIP similarity to the target", low=-1),
            "clip_text": Scale(label="CLIP similarity to the prompt", low=-1),
        }
    )

    def applies(self, episode: Episode, grader: Grader) -> bool:
        return super().applies(episode, grader) or "prompt" in episode.task.provenance

    def load(self, model: str) -> Any:
        from transformers import AutoTokenizer, CLIPModel

        return pretrained(CLIPModel, model), AutoTokenizer.from_pretrained(model)

    def compare(self, network: Any, episode: Episode) -> dict[str, float]:
        clip, tokenizer = network
        drawn = _embed_picture(clip, episode.final)
        scores = {}
        if target := episode.task.target:
            scores["clip"] = cosine(drawn, _embed_picture(clip, target.pixels))
        if prompt := episode.task.provenance.get("prompt"):
            scores["clip_text"] = cosine(drawn, _embed_text(clip, tokenizer, prompt))
        return scores


def _embed_picture(clip: Any, pixels: Pixels) -> Any:
    picture = as_tensor(pixels, clip.config.vision_config.image_size, MEAN, SPREAD)
    return clip.visual_projection(clip.vision_model(pixel_values=picture).pooler_output)


def _embed_text(clip: Any, tokenizer: Any, text: str) -> Any:
    longest = clip.config.text_config.max_position_embeddings
    tokens = tokenizer(text, truncation=True, max_length=longest, return_tensors="pt")
    return clip.text_projection(clip.text_model(input_ids=tokens.input_ids).pooler_output)


METRIC = Clip()
