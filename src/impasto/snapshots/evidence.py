"""The picture that a refusal shows: the snapshot that was found, beside the target."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from impasto.imaging import Pixels
from impasto.snapshots.sampler import AXES
from impasto.snapshots.search import Snapshot

_SIDE, _MARGIN, _CAPTION = 480, 16, 28
_PAPER, _INK = (246, 244, 239), (40, 38, 36)


def evidence_picture(snapshot: Snapshot, target: Pixels) -> Pixels:
    """The cells stand where they lie on the page. A cell without a mark is left as paper."""
    wanted = Image.fromarray(target).resize(_fitted(target))
    width, height = wanted.size
    colours = snapshot.cells.drawn @ np.linalg.inv(AXES).T
    colours = np.where(np.isnan(colours), _PAPER, colours).clip(0, 255).round().astype(np.uint8)
    left, top, right, bottom = np.rint(np.multiply(snapshot.cells.box, wanted.size * 2)).astype(int)
    size = max(1, int(right - left)), max(1, int(bottom - top))
    found = Image.new("RGB", wanted.size, _PAPER)
    found.paste(Image.fromarray(colours).resize(size, Image.Resampling.NEAREST), (left, top))

    column = max(width, _SIDE // 2) + _MARGIN
    sheet = Image.new("RGB", (2 * column + _MARGIN, height + _CAPTION + 2 * _MARGIN), _PAPER)
    rows, columns, _ = colours.shape
    panels = {f"Found: {columns} by {rows} cells": found, "Target": wanted}
    for place, (caption, panel) in enumerate(panels.items()):
        x = _MARGIN + place * column
        sheet.paste(panel, (x, _MARGIN))
        ImageDraw.Draw(sheet).text(
            (x, height + _MARGIN + 10), caption, _INK, ImageFont.load_default(16)
        )
    return np.asarray(sheet)


def _fitted(target: Pixels) -> tuple[int, int]:
    height, width, _ = target.shape
    scale = _SIDE / max(width, height)
    return max(1, round(width * scale)), max(1, round(height * scale))
