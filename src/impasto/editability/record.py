"""A probe's outcome as JSON, with small pictures of each edit."""

import io
from pathlib import Path
from typing import Any

from PIL import Image

from impasto.editability.edit import KINDS, diff_of
from impasto.editability.effect import VISIBLE, EditEffect, difference
from impasto.editability.medium import MOST_PLACES
from impasto.editability.probe import ElementResult, ProbeResult
from impasto.files import write_atomically
from impasto.imaging import Pixels

PICTURE_SIDE = 512
SALIENT = "salient"
"""What a record gives as its `regions` when no rubric named them."""


def record(outcome: ProbeResult, regions: str, folder: Path | None = None) -> dict[str, Any]:
    """`regions` says where the elements came from. Pictures are kept only if there is a folder."""
    before = None
    if folder and outcome.picture is not None:
        before = _keep(folder / "before.jpg", _reduced(outcome.picture))
    edits = []
    for number, finding in enumerate(outcome.findings, 1):
        for kind in KINDS:
            entry = {"element": finding.region.name, "kind": kind}
            stem = folder / f"{number}-{kind}" if folder else None
            edits.append(entry | _edit(outcome, finding, finding.effects.get(kind), stem))
            edits[-1]["before"] = before
    return {
        "editability": round(outcome.editability, 4),
        "problem": outcome.problem,
        "regions": regions,
        "renders": outcome.renders,
        "elements": [
            {
                "name": finding.region.name,
                "region": finding.region.box,
                "score": round(finding.score, 4),
                "independence": round(finding.independence, 4),
            }
            for finding in outcome.findings
        ],
        "edits": edits,
    }


def _edit(
    outcome: ProbeResult, finding: ElementResult, effect: EditEffect | None, stem: Path | None
) -> dict[str, Any]:
    entry: dict[str, Any] = {
        "description": effect.edit.description if effect else "No small edit was found",
        "diff": diff_of(outcome.source, effect.edit.changes, outcome.file) if effect else "",
        **{
            name: round(float(getattr(effect, name, 0)), 4)
            for name in ("score", "coverage", "locality")
        },
        "changed_share": 0.0,
        "note": _note(outcome, finding, effect) if effect else None,
        "after": None,
        "mask": None,
    }
    if effect and effect.after is not None and outcome.picture is not None:
        mask = difference(outcome.picture, effect.after) > VISIBLE
        entry["changed_share"] = round(int(mask.sum()) / mask.size, 5)
        if stem:
            after = _reduced(effect.after)
            small = Image.fromarray(mask).resize(after.size, Image.Resampling.NEAREST)
            entry["after"] = _keep(stem.with_suffix(".jpg"), after)
            entry["mask"] = _keep(stem.with_suffix(".png"), small)
    return entry


def _note(outcome: ProbeResult, finding: ElementResult, effect: EditEffect) -> str | None:
    if effect.failure:
        return f"The edited source fails: {effect.failure}"
    if effect.upset is not None and effect.locality < 0.99:
        if effect.erratic and outcome.has_generator:
            return "A shared random stream spreads the change: later marks draw other numbers."
        return "Shared state spreads the change: other elements are painted relative to this one."
    if finding.places > MOST_PLACES:
        return f"The element is spread over {finding.places} or more separate statements or rows."
    if effect.coverage < 0.5:
        return "It changes little or none of the element."
    if effect.locality < 0.5:
        return "It changes much else besides the element."
    return None


def _reduced(pixels: Pixels) -> Image.Image:
    return Image.fromarray(pixels).reduce(-(-max(pixels.shape[:2]) // PICTURE_SIDE))


def _keep(path: Path, image: Image.Image) -> str:
    data = io.BytesIO()
    image.save(data, "PNG" if image.mode == "1" else "JPEG", quality=70)
    write_atomically(path, data.getvalue())
    return path.name
