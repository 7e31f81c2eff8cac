"""The rubrics for some tasks, gathered in a folder that can be shared."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from impasto.core.agent import AgentError
from impasto.core.caps import PausedError
from impasto.core.task import Task
from impasto.errors import InputError
from impasto.files import digest_of, slug, write_atomically
from impasto.judge.asking import Judge
from impasto.judge.choosing import fits, look_up, misfit
from impasto.judge.rubric import Rubric, read_rubric
from impasto.judge.writing import WRITTEN_AT_ONCE, WrittenRubric, write_rubric


class RubricSet:
    """A rubric already in the folder stays. Others come from the library, unless `again`."""

    def __init__(self, tasks: Sequence[Task], folder: Path | None, again: bool = False) -> None:
        subjects: dict[str, Task] = {}
        for task in tasks:
            subjects.setdefault(task.target.digest if task.target else task.brief, task)
        self.tasks, self._folder = list(subjects.values()), folder
        self.found: dict[str, Rubric] = {}
        """By the task's id."""
        for task in self.tasks:
            if rubric := self._saved(task) or (None if again else look_up(task)):
                self.found[task.id] = rubric

    @property
    def lacking(self) -> list[Task]:
        return [task for task in self.tasks if task.id not in self.found]

    def save(self) -> None:
        for task in self.tasks:
            self._save(task)

    def write(self, author: Judge) -> Iterator[tuple[Task, WrittenRubric | str]]:
        """Yield each task that lacked a rubric with its new one, or with the reason for none."""
        lacking = self.lacking
        with ThreadPoolExecutor(WRITTEN_AT_ONCE) as pool:
            yield from zip(lacking, pool.map(partial(self._write, author), lacking), strict=True)

    def _write(self, author: Judge, task: Task) -> WrittenRubric | str:
        try:
            author.caps.check()
            earlier = look_up(task)
            written = write_rubric(task, author, earlier.version + 1 if earlier else 1)
        except PausedError as error:
            return str(error)
        except (AgentError, InputError) as error:
            return f"{task.id} has no rubric: {error}"
        self.found[task.id] = written.rubric
        self._save(task)
        return written

    def _path(self, task: Task) -> Path | None:
        name = (
            task.id if slug(task.id, 80) == task.id else f"{slug(task.id)}-{digest_of(task.id)[:6]}"
        )
        return self._folder and self._folder / f"{name}.json"

    def _saved(self, task: Task) -> Rubric | None:
        if not (path := self._path(task)) or not path.exists():
            return None
        if not fits(rubric := read_rubric(path), task):
            raise misfit(rubric, path, task.id)
        return rubric

    def _save(self, task: Task) -> None:
        if (path := self._path(task)) and task.id in self.found and not path.exists():
            write_atomically(path, self.found[task.id].to_json())
