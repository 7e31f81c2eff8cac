"""A manifest: the versioned list of a suite's works and briefs."""

import json
from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from impasto.core.suite import Selection
from impasto.errors import InputError, suggest
from impasto.files import read_json, write_atomically
from impasto.judge.rubric import first_problem
from impasto.suites.museums.work import Line, Work

SHIPPED = ("masterpieces", "arena")
Name = Annotated[str, Field(pattern=r"^[a-z0-9-]{1,60}$")]


class Brief(BaseModel):
    """A case with words in place of a picture."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: Name
    title: Line
    prompt: str
    labels: dict[Line, Line] = {}


class Manifest(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: Name
    version: int = Field(default=1, ge=1)
    description: Line = ""
    default_medium: Name = "code"
    labelling: Literal["model-labelled", "human-labelled"] | None = None
    """Who chose the labels."""
    subsets: dict[Name, tuple[str, ...]] = {}
    """The ids of each subset's tasks."""
    works: tuple[Work, ...]
    briefs: tuple[Brief, ...] = ()

    @model_validator(mode="after")
    def _check(self) -> Self:
        counts = Counter(map(task_id, self.cases))
        if repeated := [name for name, count in counts.items() if count > 1]:
            raise ValueError(f"works: {repeated[0]} appears twice")
        return self

    @property
    def cases(self) -> list[Work | Brief]:
        return [*self.works, *self.briefs]

    @classmethod
    def parse(cls, content: Any, source: object) -> Self:
        try:
            return cls.model_validate(content)
        except ValidationError as error:
            raise InputError(f"The list {source} is refused at {first_problem(error)}") from None

    def write(self, path: Path) -> None:
        """One line for each work, so that the list is easy to read and to prune."""
        content = self.model_dump(mode="json", exclude_none=True, exclude={"works"})
        lines = [f" {json.dumps(key)}: {_json(value)}," for key, value in content.items() if value]
        works = ",\n".join(f"  {_json(w.model_dump(exclude_defaults=True))}" for w in self.works)
        write_atomically(path, "\n".join(["{", *lines, ' "works": [', works, " ]\n}\n"]))

    def narrowed(self, selection: Selection) -> Self:
        """Only the cases that the selection's subset, labels and limit leave."""
        cases = self.cases
        _check_filters(selection, map(labels_of, cases))
        if selection.subset:
            cases = [case for case in cases if task_id(case) in self.subsets[selection.subset]]
        cases = [case for case in cases if selection.matches(labels_of(case))][: selection.limit]
        works = tuple(case for case in cases if isinstance(case, Work))
        briefs = tuple(case for case in cases if isinstance(case, Brief))
        left = set(map(task_id, cases))
        subsets = {name: tuple(i for i in ids if i in left) for name, ids in self.subsets.items()}
        return self.model_copy(update={"works": works, "briefs": briefs, "subsets": subsets})


def task_id(case: Work | Brief) -> str:
    return case.name if isinstance(case, Brief) else case.name or case.id


def labels_of(case: Work | Brief) -> dict[str, str]:
    return {"museum": case.museum, **case.labels} if isinstance(case, Work) else case.labels


@cache
def shipped_manifest(name: str) -> Manifest:
    path = Path(__file__).with_name("manifests") / f"{name}.json"
    return Manifest.parse(read_json(path), path)


def find_work(reference: str) -> Work:
    """The work that a reference or a task's id names, with its facts if a shipped suite has it."""
    known = [work for name in SHIPPED for work in shipped_manifest(name).works]
    if named := next((work for work in known if task_id(work) == reference), None):
        return named
    if ":" not in reference:
        raise InputError(f"{reference!r} names no work; give one such as met:436532 or mona-lisa.")
    bare = Work.from_reference(reference)
    return next((work for work in known if work.id == bare.id), bare)


def _check_filters(selection: Selection, labels: Iterable[dict[str, str]]) -> None:
    pairs = {(name, value.casefold()) for own in labels for name, value in own.items()}
    for name, value in selection.where.items():
        values = {known for label, known in pairs if label == name}
        if not values:
            hint = suggest(name, {label for label, _ in pairs})
            raise InputError(f"There is no label called {name!r}; {hint}")
        if value.casefold() not in values:
            raise InputError(f"No task has the {name} {value!r}; {suggest(value, values)}")


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
