"""What a suite provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from impasto.core.task import Task
from impasto.errors import InputError
from impasto.imaging import Size


def refuse_missing(problem: str) -> None:
    raise InputError(problem)


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Which of a suite's tasks are wanted, and in what form."""

    medium: str = "ink"
    subset: str | None = None
    """From `SUITE:SUBSET`; already checked against the suite's `subsets`."""
    size: int | Size | None = None
    seed: int | None = None
    limit: int | None = None
    where: Mapping[str, str] = field(default_factory=dict)
    """Labels that tasks must have."""
    only: str | None = None
    """The id of the one task that is wanted."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """The caller sets them on each task. A suite needs them only to read a user's file."""
    offline: bool = False
    on_missing: Callable[[str], None] = refuse_missing
    """Told in one sentence of each task that cannot be had, so that the rest can go on."""

    def matches(self, labels: Mapping[str, Any]) -> bool:
        return all(
            str(labels.get(name)).casefold() == value.casefold()
            for name, value in self.where.items()
        )


class Suite(ABC):
    """A set of tasks. Impasto filters and limits them, but a suite may do so first."""

    description: str
    default_medium: str = "ink"
    headline: str | None = None
    """The score that ranks agents. By default it is likeness, or else the first that can rank."""
    subsets: tuple[str, ...] = ()

    @abstractmethod
    def tasks(self, selection: Selection) -> Iterator[Task]:
        """Yield tasks whose pictures are not yet decoded."""

    def training_task(
        self, seed: int, index: int = 0, medium: str = "ink", size: int | Size | None = None
    ) -> Task:
        """One of endless tasks, from seeds that neither a frozen list nor `--seed` can reach."""
        raise InputError("This suite has no training tasks, only a list for evaluation.")

    def listing(self, selection: Selection) -> Iterator[dict[str, Any]]:
        """A flat row for each task, with `id`, `title` and its labels. Downloads nothing."""
        for task in self.tasks(selection):
            yield {"id": task.id, "title": task.title, "size": task.size, **task.labels}
