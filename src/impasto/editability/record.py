"""A probe's result as JSON, with small pictures of each edit."""

import io
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from impasto.editability.edit import KINDS, EditKind, diff_of
from impasto.editability.effect import EditEffect
from impasto.editability.elements import Mask, stride_of
from impasto.editability.medium import MOST_PLACES, ElementSource
from impasto.editability.probe import ElementResult, ProbeResult
from impasto.files import write_atomically
from impasto.imaging import Pixels

VISIBLE = 8
"""A mask shows a pixel if some channel differs by more than this, out of 255."""
PICTURE_SIDE = 512
SALIENT = "salient"
"""What a record gives as its `regions` when no rubric named them."""


def record(result: ProbeResult, regions: str, folder: Path | None = None) -> dict[str, Any]:
    """`regions` says where the elements came from. Pictures are kept only if there is a folder."""
    before = None
    if folder and result.picture is not None:
        before = _keep(folder / "before.jpg", _reduced(result.picture))
    edits = []
    for number, each in enumerate(result.elements, 1):
        for kind in KINDS:
            entry = {"element": each.element.name, "kind": kind}
            stem = folder / f"{number}-{kind}" if folder else None
            edits.append(entry | _edit(result, each, kind, stem))
            edits[-1]["before"] = before
    return {
        "editability": round(result.editability, 4),
        "problem": result.problem,
        "regions": regions,
        "renders": result.renders,
        "elements": [
            {
                "name": each.element.name,
                "region": each.element.box,
                "score": round(each.score, 4),
                "independence": round(each.independence, 4),
            }
            for each in result.elements
        ],
        "edits": edits,
    }


def _edit(
    result: ProbeResult, element: ElementResult, kind: EditKind, stem: Path | None
) -> dict[str, Any]:
    effect = element.effects.get(kind)
    entry: dict[str, Any] = {
        "description": effect.edit.description if effect else "No small edit was found",
        "diff": diff_of(result.text, effect.edit.changes, result.file) if effect else "",
        **{
            name: round(float(getattr(effect, name, 0)), 4)
            for name in ("score", "coverage", "locality")
        },
        "changed_share": 0.0,
        "note": _note(element.source, effect),
        "after": None,
        "mask": None,
    }
    if effect and effect.after is not None and result.picture is not None:
        mask = _changed_pixels(result.picture, effect.after, effect.noticed)
        entry["changed_share"] = round(int(mask.sum()) / mask.size, 5)
        if stem:
            after = _reduced(effect.after)
            small = Image.fromarray(mask).resize(after.size, Image.Resampling.NEAREST)
            entry["after"] = _keep(stem.with_suffix(".jpg"), after)
            entry["mask"] = _keep(stem.with_suffix(".png"), small)
    return entry


def _changed_pixels(before: Pixels, after: Pixels, noticed: Mask | None) -> Mask:
    """Grain that changed away from the element is left out, as it is from the score."""
    apart = (np.maximum(before, after) - np.minimum(before, after)) > VISIBLE
    changed: Mask = apart[..., 0] | apart[..., 1] | apart[..., 2]
    if noticed is not None:
        stride, (height, width) = stride_of(before), changed.shape
        changed &= noticed.repeat(stride, axis=0).repeat(stride, axis=1)[:height, :width]
    return changed


def _note(source: ElementSource | None, effect: EditEffect | None) -> str | None:
    if effect is None:
        return (
            None if source else "No small part of the source paints this element and little else."
        )
    if effect.failure:
        return f"The edited source fails: {effect.failure}"
    if source and source.places > MOST_PLACES:
        return f"The element is spread over {source.places} or more separate statements or rows."
    if effect.coverage < 0.5:
        return "It changes little or none of the element."
    if effect.leaks and effect.locality < 0.9:
        if effect.edit.kind == "recolour":
            return "Other shapes share this colour, and they change too."
        if effect.edit.kind == "remove" and source and source.uses_shared_generator():
            return "Other shapes change too, probably because a shared random stream decides them."
        return "Shared state spreads the change: other shapes depend on this one."
    if effect.locality < 0.9:
        return "This source also paints other things, and they change too."
    return None


def _reduced(pixels: Pixels) -> Image.Image:
    return Image.fromarray(pixels).reduce(-(-max(pixels.shape[:2]) // PICTURE_SIDE))


def _keep(path: Path, image: Image.Image) -> str:
    data = io.BytesIO()
    image.save(data, "PNG" if image.mode == "1" else "JPEG", quality=70)
    write_atomically(path, data.getvalue())
    return path.name
