"""A file that a task carries beside its pictures, such as a mesh."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache


@dataclass(frozen=True)
class TaskFile:
    """Two files with the same digest have the same content. `load` must be picklable."""

    digest: str
    load: Callable[[], bytes] = field(compare=False, repr=False)
    shown: bool = False
    """Whether an agent may have it. Otherwise it is hidden, as the answer key is."""

    @property
    def content(self) -> bytes:
        return _content(self)


@lru_cache(maxsize=8)
def _content(file: TaskFile) -> bytes:
    return file.load()
