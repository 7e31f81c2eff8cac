"""Turning a task to copy a picture into a task to complete it."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from impasto.core.task import Task
from impasto.errors import InputError
from impasto.files import digest_of
from impasto.imaging import Pixels
from impasto.imaging.picture import Picture
from impasto.imaging.read import image_size

BRIEF = (
    "The canvas holds a picture, part of which has been wiped to white. "
    "Draw what is missing{}. Leave the rest as it is."
)
_NEARLY_WHITE = 245


def inpainting(task: Task, mask_path: Path, *, show_target: bool = True) -> Task:
    """The target is wiped wherever the mask is white or transparent."""
    if task.target is None or task.files:
        raise InputError(f"The mask {mask_path} needs a target picture.")
    width, height = image_size(mask_path)
    wide, high = task.provenance.get("original_size", task.size)
    if abs(width * high / (height * wide) - 1) > 0.02:
        raise InputError(
            f"The mask {mask_path} is {width}x{height}, "
            f"which is not the shape of its target, {wide}x{high}."
        )
    drawn = Picture.from_file(mask_path, task.size)
    mask = Picture(digest_of(["mask", drawn.digest]), task.size, partial(_two_tone, drawn))
    wipe = partial(_wiped, task.target, mask, str(mask_path))
    start = Picture(digest_of([task.target.digest, mask.digest]), task.size, wipe)
    kind = "inpainting-shown" if show_target else "inpainting-hidden"
    brief = BRIEF.format(", as it is in the target" if show_target else "")
    return replace(
        task,
        id=f"{task.id}-mask-{drawn.digest[:6]}",
        brief=brief,
        built_in_wording=(brief,),
        start=start,
        mask=mask,
        target_shown=show_target,
        labels={**task.labels, "kind": kind},
    )


def _two_tone(mask: Picture) -> Pixels:
    white = mask.pixels.mean(axis=2, keepdims=True) > 127
    return np.repeat(white, 3, axis=2).astype(np.uint8) * np.uint8(255)


def _wiped(target: Picture, mask: Picture, name: str) -> Pixels:
    missing = mask.pixels[..., 0] > 0
    if missing.all() or not missing.any():
        raise InputError(
            f"The mask {name} covers {'everything' if missing.any() else 'nothing'}; "
            "make it white where the picture is to be missing, and black elsewhere."
        )
    if target.pixels[missing].min() >= _NEARLY_WHITE:
        raise InputError(f"The mask {name} covers only white paper, so nothing would be missing.")
    return np.maximum(target.pixels, mask.pixels)
