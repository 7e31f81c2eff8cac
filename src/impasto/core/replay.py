"""Drawing a stored episode again."""

from collections.abc import Iterator

from impasto.core.easel import Easel
from impasto.core.episode import Episode
from impasto.core.events import Step


def replay(episode: Episode) -> Iterator[tuple[Step, Easel]]:
    """Yield each step with an easel as it stood just after.

    The pixels are the original ones if `episode.replays_exactly`. Otherwise they are only close,
    and `InputError` is raised at a step that today's medium does not understand.
    """
    easel = Easel(episode.task)
    for step in episode.steps():
        easel.redo(step)
        yield step, easel
