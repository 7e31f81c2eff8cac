"""A suite of figures: a frozen list, and endless fresh ones by seed."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count

from impasto.core.suite import Selection, Suite
from impasto.core.task import Task
from impasto.imaging import Size
from impasto.imaging.read import canvas_size
from impasto.suites.figures.difficulty import TIERS
from impasto.suites.figures.families import built_in_families
from impasto.suites.figures.frame import Frame
from impasto.suites.figures.sequence import TURNS, figure_at
from impasto.suites.figures.sketch import Family
from impasto.suites.figures.tasks import FigureTasks

VERSION = 1
SMOKE_TASKS = 8


class FigureSuite(Suite):
    """Raise `version` whenever a family's figures change."""

    subsets = ("smoke",)

    def __init__(
        self,
        name: str,
        description: str,
        families: Sequence[Family] | None = None,
        *,
        version: int = VERSION,
        make_task: Callable[[FigureTasks], Task] = FigureTasks.drawing,
    ) -> None:
        self.name = f"{name}-v{version}"
        self.description = description
        self._families = families
        self._frozen = f"v{version}"
        self._make_task = make_task

    @property
    def families(self) -> Sequence[Family]:
        return self._families or built_in_families()

    def tasks(self, selection: Selection) -> Iterator[Task]:
        length = SMOKE_TASKS if selection.subset else len(self.families) * TIERS * TURNS
        seeded = selection.seed is not None
        endless = seeded and selection.limit is not None and not selection.subset
        stream = f"{self._frozen}-seed{selection.seed}" if seeded else self._frozen
        passed_over = 0
        for index in count() if endless else range(length):
            task = self._task(stream, index, selection.medium, selection.size)
            if selection.matches(task.labels):
                passed_over = 0
                yield task
            elif (passed_over := passed_over + 1) > 2 * length:
                return  # Labels that nothing has would otherwise be searched for without end.

    def training_task(
        self, seed: int, index: int = 0, medium: str = "ink", size: int | Size | None = None
    ) -> Task:
        """A task from seeds that neither the frozen list nor `--seed` can reach."""
        return self._task(f"{self._frozen}-train{seed}", index, medium, size)

    def training_tasks(
        self, seed: int = 0, medium: str = "ink", size: int | Size | None = None
    ) -> Iterator[Task]:
        return (self.training_task(seed, index, medium, size) for index in count())

    def _task(self, stream: str, index: int, medium: str, size: int | Size | None) -> Task:
        figure = figure_at(self.families, stream, index)
        return self._make_task(FigureTasks(figure, Frame(canvas_size(size)), medium, self.name))
