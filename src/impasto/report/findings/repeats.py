"""Where an agent's repeats of one task differ from one another."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from impasto.core.episode import FINAL_PNG
from impasto.files import digest_of
from impasto.imaging import Pixels
from impasto.report.boards import Board
from impasto.report.entries import Entry
from impasto.report.findings.panels import Finding, Panel, drawers
from impasto.report.pages import DIGEST, publish
from impasto.report.pictures import THUMBNAIL, own_picture, webp
from impasto.report.statistics import grouped

_MOST_TASKS, _MOST_MAPS, _MOST_REPEATS = 4, 24, 20
_HEAT = np.array([(20, 18, 28), (92, 32, 92), (200, 66, 52), (247, 166, 52), (255, 248, 214)])
_HOTTEST = 128
"""The standard deviation of a pixel that is black in half of the repeats and white in the rest."""


def spread(out: Path, boards: Sequence[Board]) -> Finding:
    panels = []
    for board in boards:
        repeats = grouped(
            ((entry.row.task, agent), entry)
            for agent, entries in drawers(board).items()
            for entry in entries
            if entry.has_picture and entry.row.scores.get("count_correct") is None
        )
        sets = [
            (key, repeats[key][:_MOST_REPEATS]) for key in sorted(repeats) if len(repeats[key]) > 1
        ]
        tasks = list(dict.fromkeys(task for (task, _), _ in sets))
        shown = [(agent, own) for (task, agent), own in sets if task in tasks[:_MOST_TASKS]]
        pictures = [
            (path, own[0], f"{agent}, {len(own)} repeats")
            for agent, own in shown[:_MOST_MAPS]
            if (path := _heat_map(out, own))
        ]
        if pictures:
            is_part = len(pictures) < len(sets)
            note = f"The first {len(pictures)} of {len(sets):,} sets of repeats." if is_part else ""
            panels.append(Panel(board.title, pictures=pictures, note=note))
    used = {out / path for panel in panels for path, _, _ in panel.pictures}
    for stale in set(out.glob(f"spread/{DIGEST}.webp")) - used:
        stale.unlink()
    about = (
        "The standard deviation of each pixel over an agent's repeats, always on one scale: dark "
        "where the final pictures agree, and brightest where they are as often black as white."
    )
    return Finding("Spread over repeats", about, "a run with --repeats 2 or more", panels)


def _heat_map(out: Path, entries: Sequence[Entry]) -> str | None:
    path = f"spread/{digest_of([(entry.key, entry.row.seconds) for entry in entries])[:16]}.webp"
    if not (out / path).exists():
        finals = (own_picture(entry.folder, FINAL_PNG) for entry in entries)
        small = [_small(pixels) for pixels in finals if pixels is not None]
        if len(small) < 2 or len({pixels.shape for pixels in small}) > 1:
            return None
        deviation = np.sqrt(np.var(small, axis=0, dtype=np.float32).mean(axis=2))
        stops = np.linspace(0, _HOTTEST, len(_HEAT))
        heat = np.dstack([np.interp(deviation, stops, channel) for channel in _HEAT.T])
        publish(out / path, webp(heat.astype(np.uint8)))
    return path


def _small(pixels: Pixels) -> Pixels:
    image = Image.fromarray(pixels)
    image.thumbnail((THUMBNAIL, THUMBNAIL), Image.Resampling.BOX)
    return np.asarray(image)
