"""What all the completions of one task share, worked out once and kept for a while."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache, partial

import numpy as np

from impasto.core.briefing import actions_for
from impasto.core.canvas import Drawing
from impasto.core.medium import find_medium, scorer_for
from impasto.errors import InputError
from impasto.imaging.read import canvas_size
from impasto.training.task_names import TaskName

KEPT_PIXELS = 2**24
"""256 tasks are kept at 256 px, and 16 at 1024 px."""
MOST_KEPT = 256


class PreparedTask:
    def __init__(self, name: str) -> None:
        task = TaskName.parse(name).task()
        if task.start:
            # Every canvas begins with it, and the cache of all pictures is too small for a batch.
            start = replace(task.start, load=partial(np.asarray, task.start.pixels))
            task = replace(task, start=start)
        if (scorer := scorer_for(task)) is None:
            raise InputError(f"The task {task.id!r} has no likeness to reward.")
        self.task, self.scorer = task.checked(), scorer
        self.medium = find_medium(task.medium)
        self.actions = actions_for(task)

    def is_untouched(self, drawing: Drawing) -> bool:
        return np.array_equal(drawing.pixels(), self.medium.canvas(self.task).pixels())


def prepared(name: str) -> PreparedTask:
    width, height = canvas_size(TaskName.parse(name).size)
    kept = min(KEPT_PIXELS // (width * height), MOST_KEPT)
    return _cache(2 ** kept.bit_length() // 2)(name)


@cache
def _cache(size: int) -> Callable[[str], PreparedTask]:
    return lru_cache(size)(PreparedTask)
