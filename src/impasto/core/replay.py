"""Drawing a stored episode again."""

from collections.abc import Iterator

import numpy as np

from impasto.core.easel import Easel
from impasto.core.episode import FINAL_PNG, Episode
from impasto.core.events import Step
from impasto.errors import InputError
from impasto.files import is_missing, write_atomically


def replay(episode: Episode) -> Iterator[tuple[Step, Easel]]:
    """Yield each step with an easel as it stood just after.

    The pixels are the original ones if `episode.replays_exactly`. Otherwise they are only close,
    and `InputError` is raised at a step that today's medium does not understand.
    """
    easel = Easel(episode.task)
    for step in episode.steps():
        easel.redo(step)
        yield step, easel


def replayed(episode: Episode) -> Easel:
    """An easel as it stood after the last step."""
    easel = Easel(episode.task)
    for step in episode.steps():
        easel.redo(step)
    return easel


def is_untouched(episode: Episode) -> bool:
    """Whether the final picture is the one that the episode started with, or plain white."""
    if not any(step.changed for step in episode.steps()) or episode.final.min() == 255:
        return True
    return np.array_equal(Easel(episode.task).pixels(), episode.final)


def restore_picture(episode: Episode) -> None:
    """If the final picture is missing or damaged, or the work's file is missing, draw it again."""
    name = episode.medium.work_file if episode.medium and episode.replays_exactly else None
    try:
        _ = episode.final
    except InputError:
        if not episode.replays_exactly:
            raise
        easel = replayed(episode)
        for lost, content in {**easel.drawing.files(), FINAL_PNG: easel.png()}.items():
            write_atomically(episode.folder / lost, content)
    is_lost = name and is_missing(episode.folder / name)
    if name and is_lost and (work := replayed(episode).drawing.files().get(name)):
        write_atomically(episode.folder / name, work)
