"""`training`: figures for demonstrations, from seeds that no evaluation can reach."""

from collections.abc import Iterator
from dataclasses import replace

from impasto.core.suite import Selection, Suite
from impasto.core.task import Task
from impasto.suites.figures import training_tasks
from impasto.suites.figures.suite import VERSION

DEFAULT_TASKS = 100
_MOST_SEARCHED_FOR_EACH = 500


class Training(Suite):
    description = "Endless figures to train on, apart from every evaluation list and seed."

    def tasks(self, selection: Selection) -> Iterator[Task]:
        wanted = selection.limit or DEFAULT_TASKS
        stream = training_tasks(selection.seed or 0, selection.medium, selection.size)
        passed_over = 0
        while wanted and passed_over < _MOST_SEARCHED_FOR_EACH:
            task, passed_over = next(stream), passed_over + 1
            if selection.matches(task.labels):
                wanted, passed_over = wanted - 1, 0
                yield replace(task, suite=f"training-v{VERSION}")


SUITE = Training()
