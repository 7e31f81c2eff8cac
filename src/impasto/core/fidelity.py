"""The likeness that a task is scored by."""

from collections.abc import Callable
from functools import lru_cache

from impasto.core.task import Task
from impasto.imaging import Pixels
from impasto.imaging.picture import Picture


def likeness_for(task: Task) -> Callable[[Pixels], float] | None:
    """None for a task with no target, and for a question, where nothing is drawn."""
    if task.target is None or task.is_question:
        return None
    return _likeness(task.target, task.start, task.mask)


@lru_cache(maxsize=16)
def _likeness(
    target: Picture, start: Picture | None, mask: Picture | None
) -> Callable[[Pixels], float]:
    from impasto.imaging.likeness import Likeness

    return Likeness(
        target.pixels,
        start=start.pixels if start else None,
        mask=mask.pixels[..., 0] > 127 if mask else None,
    )
