"""What a judge is shown and asked about one picture."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL import Image

from impasto.files import digest_of
from impasto.imaging import Pixels
from impasto.imaging.png import encode_png
from impasto.imaging.read import canvas_size
from impasto.judge.rubric import Box, Leaf, Rubric
from impasto.judge.verdicts import reply_schema
from impasto.models.messages import Content, Prompt, UserMessage
from impasto.models.pictures import within_bytes
from impasto.templates import fill

MAX_SIDE = 1024
CROP_SIDE = 504
CROP_GAP = 16
PICTURE_BYTES, CROP_BYTES = 520_000, 260_000
"""Two pictures and four crops then stay under 3 MB as base64."""


@dataclass(frozen=True)
class JudgeQuestion:
    rubric: Rubric
    target: Pixels | None
    drawing: Pixels
    only: Sequence[Leaf] | None = None
    """The criteria to ask about, if not all."""

    @property
    def leaves(self) -> Sequence[Leaf]:
        return self.rubric.leaves if self.only is None else self.only

    @cached_property
    def instructions(self) -> str:
        name = f"judge_format_{self.rubric.format}.md.jinja"
        return fill(__package__, name, has_target=self.target is not None)

    def digest(self, judge: str) -> str:
        """Stored verdicts are found by this, so a change to it makes unfinished work pay again."""
        pictures = (p for p in (self.target, self.drawing) if p is not None)
        wording = digest_of([self.drawing.shape, judge, self.instructions, self.rubric.id])
        return digest_of([wording, *(hashlib.sha256(p.tobytes()).hexdigest() for p in pictures)])

    def prompt(
        self, leaves: Sequence[Leaf], *, again: bool = False, key: str | None = None
    ) -> Prompt:
        content = list(self._pictures)
        for crop in self._placed.crops or ():
            if self.target is not None and crop.name in crops_for(leaves):
                pair = encode_png(_crop_pair(self.target, self.drawing, crop.region))
                content += [f'CROP "{crop.name}":', within_bytes(pair, CROP_BYTES)]
        message = UserMessage(
            [*content, criteria_text(self._placed, leaves, again)], len(self._pictures)
        )
        # One schema serves every batch, since providers cache it ahead of the pictures.
        schema = reply_schema([leaf.id for leaf in self.leaves])
        return Prompt(self.instructions, [message], cache_key=key, schema=schema)

    @cached_property
    def _placed(self) -> Rubric:
        return self.rubric.placed_on(self.target)

    @cached_property
    def _pictures(self) -> list[Content]:
        drawing: list[Content] = ["DRAWING:", shown(self.drawing)]
        if self.target is None:
            return [f"BRIEF: {self.rubric.brief}", *drawing]
        return ["TARGET:", shown(self.target), *drawing]


def criteria_text(rubric: Rubric, leaves: Sequence[Leaf], again: bool = False) -> str:
    return fill(__package__, "batch.md.jinja", rubric=rubric, leaves=leaves, again=again)


def crops_for(leaves: Sequence[Leaf]) -> set[str]:
    return {leaf.criterion.crop for leaf in leaves if leaf.criterion.crop}


def shown(picture: Pixels) -> bytes:
    """Large canvases are reduced, so that every provider sees about the same detail."""
    image = Image.fromarray(picture)
    if max(image.size) > MAX_SIDE:
        image = image.resize(canvas_size(MAX_SIDE, image.size), Image.Resampling.LANCZOS)
    return within_bytes(encode_png(np.asarray(image)), PICTURE_BYTES)


def _crop_pair(target: Pixels, drawing: Pixels, region: Box) -> Pixels:
    """The same region of both pictures, enlarged and side by side."""
    left, top, right, bottom = region
    sides = np.array([(right - left) * target.shape[1], (bottom - top) * target.shape[0]])
    width, height = (max(1, round(side)) for side in sides * CROP_SIDE / sides.max())
    pair = Image.new("RGB", (2 * width + CROP_GAP, height), "white")
    for offset, image in zip(
        (0, width + CROP_GAP), map(Image.fromarray, (target, drawing)), strict=True
    ):
        box = (left * image.width, top * image.height, right * image.width, bottom * image.height)
        pair.paste(image.resize((width, height), Image.Resampling.LANCZOS, box), (offset, 0))
    return np.asarray(pair)
