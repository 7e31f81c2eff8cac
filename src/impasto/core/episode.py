"""Reading a stored episode."""

import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from impasto.core.answer_key import AnswerKey
from impasto.core.canvas import Drawing
from impasto.core.events import Event, Result, Step
from impasto.core.grade import Grade
from impasto.core.journal import read_journal
from impasto.core.medium import Medium, find_medium
from impasto.core.spec import FORMAT, Spec
from impasto.core.task import Task
from impasto.errors import InputError
from impasto.files import read_json
from impasto.imaging import Pixels
from impasto.imaging.read import read_image

SPEC, KEY, JOURNAL = "spec.json", "key.json", "journal.jsonl"
RESULT, FINAL_PNG, BEST_PNG, GRADES = "result.json", "final.png", "best.png", "grades"

Stored = TypeVar("Stored", bound=BaseModel)


class Episode:
    """Nothing but the spec is read until it is asked for. Damage raises `InputError`."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        if not (self.folder / SPEC).is_file():
            raise InputError(f"{folder} is not an episode: it holds no {SPEC}.")
        self.spec = _load(Spec, self.folder / SPEC)

    @cached_property
    def task(self) -> Task:
        has_key = (self.folder / KEY).exists()
        key = _load(AnswerKey, self.folder / KEY) if has_key else AnswerKey()
        return self.spec.task_in(self.folder, key)

    @cached_property
    def result(self) -> Result:
        """result.json is only a summary: without it, the journal is added up."""
        try:
            return _load(Result, self.folder / RESULT)
        except InputError:
            return Result.of(self.events())

    @cached_property
    def final(self) -> Pixels:
        return read_image(self.folder / FINAL_PNG)

    @property
    def drawing(self) -> Drawing:
        return _StoredDrawing(self)

    @property
    def medium(self) -> Medium | None:
        """None if it is a plug-in that is not installed."""
        try:
            return find_medium(self.spec.medium)
        except InputError:
            return None

    @property
    def replays_exactly(self) -> bool:
        """Whether the medium is installed in the version that drew the episode."""
        return self.medium is not None and self.medium.version == self.spec.medium_version

    def events(self) -> Iterator[Event]:
        return read_journal(self.folder / JOURNAL)

    def steps(self) -> Iterator[Step]:
        return (event for event in self.events() if isinstance(event, Step))

    def grades(self) -> dict[Path, Grade]:
        """The stored grades by their folders, oldest first. A damaged one counts as missing."""
        found = {}
        for path in (self.folder / GRADES).glob("*/grade.json"):
            try:
                found[path.parent] = _load(Grade, path)
            except InputError:
                continue
        return dict(sorted(found.items(), key=lambda item: item[1].graded_at))


class _StoredDrawing(Drawing):
    def __init__(self, episode: Episode) -> None:
        self._episode = episode

    def pixels(self) -> Pixels:
        return self._episode.final

    def files(self) -> dict[str, bytes]:
        own = {SPEC, KEY, JOURNAL, RESULT, FINAL_PNG, BEST_PNG}
        own |= {f"{role}.png" for role in self._episode.spec.pictures}
        paths = (path for path in self._episode.folder.glob("[!.]*") if path.name not in own)
        return {path.name: path.read_bytes() for path in paths if path.is_file()}


def episode_folders(root: Path) -> list[Path]:
    """Every episode at or below a folder."""
    if not root.is_dir():
        raise InputError(f"{root} {'is not a folder' if root.exists() else 'does not exist'}.")
    found = []
    for parent, children, files in os.walk(root):
        if SPEC in files and JOURNAL in files:
            found.append(Path(parent))
            children.clear()
    return sorted(found)


def _load(model: type[Stored], path: Path) -> Stored:
    data = read_json(path)
    version = data.get("format") if isinstance(data, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise InputError(f"{path} has format {version}, which needs a newer Impasto.")
    try:
        return model.model_validate(data)
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"])) or "its top level"
        raise InputError(f"{path} is damaged at {where}: {problem['msg']}.") from None
