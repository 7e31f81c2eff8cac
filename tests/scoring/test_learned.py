"""Tests that need the `learned` and `lpips` extras run only with IMPASTO_TEST_LEARNED=1.

DINOv2 is downloaded and run. CLIP and LPIPS run their real code with random weights.
"""

import os
import string
import sys

import numpy as np
import pytest
from PIL import Image
from skimage import data

from benchmarks.validity import honest
from impasto import Easel, Task
from impasto.core.episode import Episode
from impasto.core.metric import Grader
from impasto.scoring.grading import automatic_metrics, find_metric, grade_episode

NAMES = ["dinov2", "clip", "lpips"]
opt_in = pytest.mark.skipif(
    not os.environ.get("IMPASTO_TEST_LEARNED"), reason="IMPASTO_TEST_LEARNED is not set"
)


def finished(folder, task, picture=None):
    with Easel(task, folder) as easel:
        easel.call("stop", {})
    if picture is not None:
        Image.fromarray(picture).save(folder / "final.png")
    return folder


@pytest.fixture
def cat(tmp_path):
    Image.fromarray(data.chelsea()).save(tmp_path / "cat.png")
    return Task.from_image(tmp_path / "cat.png", size=256)


@pytest.fixture
def copy_wobbled_blank(cat, tmp_path):
    """Scores these three pictures of the cat by a metric."""
    pictures = cat.target.pixels, honest.wobbled(cat.target.pixels), None
    folders = [finished(tmp_path / str(n), cat, each) for n, each in enumerate(pictures)]

    def scores(name):
        grades = [grade_episode(folder, [name])[0] for folder in folders]
        assert [grade.error for grade in grades] == [None] * 3
        return [grade.scores[name] for grade in grades]

    return scores


@pytest.fixture
def small_clip(tmp_path, monkeypatch):
    import torch
    from transformers import CLIPConfig, CLIPModel, CLIPTokenizer

    tokens = [letter + end for letter in string.ascii_lowercase for end in ("", "</w>")]
    vocabulary = {token: n for n, token in enumerate([*tokens, "<|startoftext|>", "<|endoftext|>"])}
    small = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    text = small | {"vocab_size": 54, "bos_token_id": 52, "eos_token_id": 53}
    torch.manual_seed(0)
    CLIPModel(CLIPConfig(text_config=text, vision_config=small)).save_pretrained(tmp_path / "clip")
    CLIPTokenizer(vocab=vocabulary, merges=[]).save_pretrained(tmp_path / "clip")
    monkeypatch.setenv("IMPASTO_CLIP_MODEL", str(tmp_path / "clip"))
    return tmp_path / "clip"


@pytest.mark.parametrize("name", NAMES)
def test_without_the_extra_grading_fails_and_says_so(name, cat, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.setenv(f"IMPASTO_{name.upper()}_MODEL", "not-loaded-yet")
    (grade,) = grade_episode(finished(tmp_path / "episode", cat), [name])
    assert f"needs the '{'lpips' if name == 'lpips' else 'learned'}' extra" in grade.error
    assert set(grade.scores.values()) == {None}
    assert grade.basis == {"model": "not-loaded-yet"}
    assert name not in automatic_metrics()


def test_only_clip_applies_to_a_prompt(tmp_path):
    episode = Episode(finished(tmp_path, Task.from_prompt("a cat", size=64)))
    assert [name for name in NAMES if find_metric(name).applies(episode, Grader())] == ["clip"]


@opt_in
def test_dinov2_ranks_pictures(copy_wobbled_blank):
    copy, wobbled, blank = copy_wobbled_blank("dinov2")
    assert copy == pytest.approx(1, abs=1e-5)
    assert copy > wobbled > 0.6 > 0.2 > blank


@opt_in
def test_a_model_of_the_wrong_kind_is_an_error(cat, small_clip, tmp_path, monkeypatch):
    monkeypatch.setenv("IMPASTO_DINOV2_MODEL", str(small_clip))
    (grade,) = grade_episode(finished(tmp_path / "episode", cat), ["dinov2"])
    assert grade.error.startswith(f"The dinov2 metric cannot load '{small_clip}'")
    assert grade.scores == {"dinov2": None}


@opt_in
def test_clip_compares_pictures(small_clip, copy_wobbled_blank):
    copy, wobbled, blank = copy_wobbled_blank("clip")
    assert copy == pytest.approx(1, abs=1e-5)
    assert copy > wobbled > blank


@opt_in
def test_clip_text_is_the_models_own_similarity(small_clip, tmp_path):
    import torch
    from transformers import AutoTokenizer, CLIPImageProcessor, CLIPModel

    prompt, picture = "a cat " * 50, np.ascontiguousarray(data.chelsea()[:224, :224])
    folder = finished(tmp_path / "episode", Task.from_prompt(prompt, size=224), picture)
    (grade,) = grade_episode(folder, ["clip"])
    text = AutoTokenizer.from_pretrained(small_clip)(
        prompt, truncation=True, max_length=77, return_tensors="pt"
    )
    image = CLIPImageProcessor()(picture, return_tensors="pt")
    with torch.inference_mode():
        out = CLIPModel.from_pretrained(small_clip)(**text, **image)
    expected = float((out.text_embeds * out.image_embeds).sum())
    assert grade.scores == {"clip": None, "clip_text": pytest.approx(expected, abs=1e-4)}


@opt_in
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_lpips_is_a_distance(copy_wobbled_blank, tmp_path, monkeypatch):
    import torch
    from torchvision.models import AlexNet_Weights, alexnet

    monkeypatch.setenv("TORCH_HOME", str(tmp_path))
    (weights := tmp_path / "hub/checkpoints").mkdir(parents=True)
    torch.manual_seed(0)
    torch.save(alexnet().state_dict(), weights / AlexNet_Weights.DEFAULT.url.rpartition("/")[2])
    copy, wobbled, blank = copy_wobbled_blank("lpips")
    assert 0 == copy < wobbled < blank
