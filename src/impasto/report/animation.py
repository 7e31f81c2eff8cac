"""An episode as a picture or an animation."""

import io
import logging
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from PIL import Image

from impasto.core.easel import Easel
from impasto.core.episode import Episode
from impasto.core.replay import replay
from impasto.errors import InputError
from impasto.imaging import Pixels

MAX_FRAMES = 120
SECONDS = 6.0
LAST_FRAME_MILLISECONDS = 2500

logger = logging.getLogger(__name__)


def picture_after(episode: Episode, steps: int | None = None) -> Pixels:
    """The canvas after some steps, or all of them, drawn again from the journal."""
    _require_medium(episode)
    if not episode.replays_exactly:
        logger.warning(
            "Another version of the medium drew this episode, so the replay is not exact."
        )
        if steps is None:
            return episode.final
    easel, recorded = Easel(episode.task), list(episode.steps())
    if steps is not None and not 0 <= steps <= len(recorded):
        raise InputError(f"--step must be from 0 to {len(recorded)} for this episode, not {steps}.")
    for step in recorded[:steps]:
        easel.redo(step)
    return easel.pixels()


def animated_gif(episode: Episode, long_side: int | None = None) -> bytes:
    _require_medium(episode)
    frames = [_indexed(pixels, long_side) for pixels in _growth(episode)]
    pace = min(400, max(40, round(100 * SECONDS / len(frames)) * 10))
    durations = [pace] * (len(frames) - 1) + [LAST_FRAME_MILLISECONDS]
    file = io.BytesIO()
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    return file.getvalue()


def _require_medium(episode: Episode) -> None:
    if problem := episode.missing_medium:
        raise InputError(problem)


def _growth(episode: Episode) -> Iterator[Pixels]:
    changes = [index for index, step in enumerate(episode.steps()) if step.changed]
    picks = np.linspace(0, len(changes) - 1, min(len(changes), MAX_FRAMES)).round().astype(int)
    chosen = {changes[pick] for pick in picks}
    with suppress(*[] if episode.replays_exactly else [InputError]):
        yield Easel(episode.task).pixels()
        yield from (easel.pixels() for n, (_, easel) in enumerate(replay(episode)) if n in chosen)
    if not episode.replays_exactly:
        yield picture_after(episode)


def _indexed(pixels: Pixels, long_side: int | None) -> Image.Image:
    image = Image.fromarray(pixels)
    if long_side:
        image.thumbnail((long_side, long_side), Image.Resampling.LANCZOS)
    return image.quantize(256, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE)
