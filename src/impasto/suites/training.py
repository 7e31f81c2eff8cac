"""`training`: tasks for demonstrations, from seeds that no evaluation can reach."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import count, islice
from typing import Any, TypeVar

from impasto.core.medium import find_medium
from impasto.core.suite import Selection, Suite
from impasto.core.task import Task
from impasto.errors import InputError, suggest
from impasto.imaging import Size
from impasto.suites.lookup import find_suite

DEFAULT_TASKS = 100
_MOST_SEARCHED_FOR_EACH = 500

Item = TypeVar("Item")


class Training(Suite):
    description = "Endless tasks to train on, apart from every evaluation list and seed."

    def tasks(self, selection: Selection) -> Iterator[Task]:
        seed, medium, size = selection.seed or 0, selection.medium, selection.size
        stream = (self.training_task(seed, index, medium, size) for index in count())
        chosen = matching(stream, lambda task: task.labels, selection.where)
        for task in islice(chosen, selection.limit or DEFAULT_TASKS):
            yield replace(task, suite=f"training-{(task.suite or '').rpartition('-')[2]}")

    def training_task(
        self, seed: int, index: int = 0, medium: str = "ink", size: int | Size | None = None
    ) -> Task:
        suite, _ = find_suite(find_medium(medium).training_suite)
        return suite.training_task(seed, index, medium, size)


def matching(
    items: Iterable[Item],
    labels_of: Callable[[Item], Mapping[str, Any]],
    wanted: Mapping[str, Any],
) -> Iterator[Item]:
    """The items that have the wanted labels. Raises `InputError` rather than search for ever."""
    selection = Selection(where={name: str(value) for name, value in wanted.items()})
    seen: dict[str, set[str]] = {}
    passed_over = 0
    for item in items:
        if selection.matches(labels := labels_of(item)):
            passed_over, seen = 0, {}
            yield item
            continue
        for name, value in labels.items():
            seen.setdefault(name, set()).add(str(value).casefold())
        if (passed_over := passed_over + 1) == _MOST_SEARCHED_FOR_EACH:
            raise InputError(_why_none(selection.where, seen))


def _why_none(wanted: Mapping[str, str], seen: Mapping[str, set[str]]) -> str:
    for name, value in wanted.items():
        if name not in seen:
            return f"There is no label called {name!r}; {suggest(name, seen)}"
        if value.casefold() not in seen[name]:
            return f"No training task has the {name} {value!r}; {suggest(value, seen[name])}"
    return f"No training task has these values of {' and '.join(wanted)} together."


SUITE = Training()
