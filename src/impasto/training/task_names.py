"""A row's `task`: a short string from which any process can make the task again."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, NonNegativeInt, ValidationError

from impasto.core.task import Task, file_task
from impasto.errors import InputError
from impasto.imaging import Size
from impasto.imaging.read import parse_size
from impasto.suites.lookup import find_suite

DIGEST_CHARACTERS = 12


class TaskName(BaseModel):
    """A place in a suite's training seeds, or a user's picture. No evaluation list has a name."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    medium: str
    size: int | tuple[int, int]
    suite: str = ""
    seed: int = 0
    index: NonNegativeInt = 0
    picture: str = ""
    version: str = ""
    """The suite's version or the picture's digest, so that a changed target is noticed."""
    max_actions: int | None = None
    options: dict[str, Any] = {}

    @classmethod
    def of(cls, size: int | Size | str, **fields: Any) -> Self:
        try:
            return cls(size=parse_size(size) if isinstance(size, str) else size, **fields)
        except ValidationError as error:
            problem = error.errors()[0]
            raise InputError(
                f"{problem['input']!r:.60} is not a valid `{problem['loc'][0]}`."
            ) from None

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            return cls.model_validate_json(text)
        except ValidationError:
            raise InputError(
                f"{text!r:.80} is not the `task` of a row from `training.prompts`."
            ) from None

    def __str__(self) -> str:
        return self.model_dump_json(exclude_defaults=True)

    def task(self) -> Task:
        if self.picture:
            task = file_task(Path(self.picture), self.medium, self.size, self.options)
        else:
            suite, _ = find_suite(self.suite)
            task = suite.training_task(self.seed, self.index, self.medium, self.size)
        if self.version not in ("", self.version_of(task)):
            source = self.picture or f"The suite {self.suite}"
            raise InputError(f"{source} has changed since the prompts were made; make them again.")
        budget = task.max_actions if self.max_actions is None else self.max_actions
        return replace(task, max_actions=budget, options={**task.options, **self.options})

    def version_of(self, task: Task) -> str:
        if self.picture and task.target:
            return task.target.digest[:DIGEST_CHARACTERS]
        return re.sub(r".*-(?=v\d+$)", "", task.suite or "")
