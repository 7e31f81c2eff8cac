"""A replay for the browser: patches that, laid over one another, give the canvas at each step."""

import base64
import io
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from impasto.core.easel import Easel
from impasto.core.episode import Episode
from impasto.core.events import Step
from impasto.errors import InputError
from impasto.imaging import Pixels
from impasto.report.pictures import FULL, webp

MAX_CHARACTERS = 1_900_000
"""Of all the patches together, as data URLs."""
MAX_FRAMES = 400
MAX_RENDERS = 24
"""In a medium with a source file, each frame renders it again."""
_HEAD_START = 0.1
"""The share of the characters that may be spent ahead of an even pace."""
_MOST_EXACT_PIXELS = 16_000
_SKETCH_AREA = 330_000

Box = tuple[int, int, int, int]


@dataclass
class Replay:
    frames: list[dict[str, Any]]
    """Each has a `step`, the `box` that it changed and, unless it was left out, a `patch`."""
    last: Pixels
    note: str = ""


def replay_of(episode: Episode, steps: Sequence[Step], final: Pixels | None) -> Replay:
    """`final` is the stored picture of an episode that is over, which saves drawing it."""
    changes = [number for number, step in enumerate(steps, 1) if step.changed]
    most = MAX_RENDERS if episode.medium and episode.medium.source else MAX_FRAMES
    chosen = changes[:: -max(1, math.ceil(len(changes) / most))][::-1]
    task = episode.task
    blank = np.full((task.size[1], task.size[0], 3), 255, np.uint8)
    shown = before = _reduced(task.start.pixels if task.start else blank)
    whole = (0, 0, shown.shape[1], shown.shape[0])
    frames = [{"step": 0, "box": None, "patch": _patch(whole, webp(shown), exact=False)}]
    spent, notes = 0, []
    try:
        for done, (number, pixels) in enumerate(_canvases(episode, steps, chosen, final), 1):
            now = _reduced(pixels)
            frame: dict[str, Any] = {"step": number, "box": _box(_changed(before, now))}
            allowed = MAX_CHARACTERS * (_HEAD_START + (1 - _HEAD_START) * done / len(chosen))
            if spent < allowed and (patch := _difference(shown, now)):
                frame["patch"], shown = patch, now
                spent += len(patch["url"])
            frames.append(frame)
            before = now
    except InputError as error:
        notes.append(f"The replay stops early: {error}")
    kept = sum("patch" in frame or not frame["box"] for frame in frames) - 1
    if not notes and kept < len(changes) - 1:
        notes.append(f"To load quickly, {len(changes):,} changes are shown in {kept:,} frames.")
    if episode.medium is None:
        notes = [f"The medium {episode.spec.medium} is missing, so this cannot be drawn again."]
    elif not episode.replays_exactly:
        notes.append("Another version of the medium drew this, so only the last frame is exact.")
    return Replay(frames, before, " ".join(notes))


def _canvases(
    episode: Episode, steps: Sequence[Step], chosen: Sequence[int], final: Pixels | None
) -> Iterator[tuple[int, Pixels]]:
    drawn = chosen if final is None else chosen[:-1]
    if drawn:
        easel, wanted = Easel(episode.task), set(drawn)
        for number, step in enumerate(steps[: drawn[-1]], 1):
            easel.redo(step)
            if number in wanted:
                yield number, easel.pixels()
    if final is not None and chosen:
        yield chosen[-1], final


def _reduced(pixels: Pixels) -> Pixels:
    factor = math.ceil(max(pixels.shape[:2]) / FULL)
    return np.array(Image.fromarray(pixels).reduce(factor)) if factor > 1 else pixels.copy()


def _changed(before: Pixels, now: Pixels) -> NDArray[np.bool_]:
    unequal = before != now
    changed: NDArray[np.bool_] = unequal[..., 0] | unequal[..., 1] | unequal[..., 2]
    return changed


def _box(changed: NDArray[np.bool_]) -> Box | None:
    """Left, top, width and height."""
    columns, rows = (np.flatnonzero(changed.any(axis)).tolist() for axis in (0, 1))
    return (
        (columns[0], rows[0], columns[-1] - columns[0] + 1, rows[-1] - rows[0] + 1)
        if rows
        else None
    )


def _difference(shown: Pixels, now: Pixels) -> dict[str, Any] | None:
    """A few changed pixels go exactly, on a clear ground. Many go as a small, lossy rectangle."""
    changed = _changed(shown, now)
    if (box := _box(changed)) is None:
        return None
    left, top, width, height = box
    window = np.s_[top : top + height, left : left + width]
    if np.count_nonzero(changed) > _MOST_EXACT_PIXELS:
        shrink = min(1.0, math.sqrt(_SKETCH_AREA / (width * height)))
        return _patch(box, webp(now[window], round(max(width, height) * shrink), 50), exact=False)
    clear, file = np.zeros((height, width, 4), np.uint8), io.BytesIO()
    rows, columns = np.nonzero(changed[window])
    clear[rows, columns, :3], clear[rows, columns, 3] = now[window][rows, columns], 255
    Image.fromarray(clear).save(file, "WEBP", lossless=True, quality=10, method=1)
    return _patch(box, file.getvalue(), exact=True)


def _patch(box: Box, image: bytes, *, exact: bool) -> dict[str, Any]:
    url = f"data:image/webp;base64,{base64.b64encode(image).decode()}"
    return {"box": box, "url": url, "exact": exact}
