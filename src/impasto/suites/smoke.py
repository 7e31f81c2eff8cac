"""`smoke`: a short name for `figures:smoke`."""

from collections.abc import Iterator
from dataclasses import replace

from impasto.core.suite import Selection, Suite
from impasto.core.task import Task
from impasto.suites import figures


class Smoke(Suite):
    description = "The first few figures, to try an agent quickly."

    def tasks(self, selection: Selection) -> Iterator[Task]:
        return figures.SUITE.tasks(replace(selection, subset="smoke"))


SUITE = Smoke()
