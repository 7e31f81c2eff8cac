"""Reading a stored episode."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from impasto.core import format_1
from impasto.core.answer_key import AnswerKey
from impasto.core.canvas import Drawing
from impasto.core.events import SCORED, Event, Result, Step
from impasto.core.grade import RULES, Grade
from impasto.core.journal import read_journal
from impasto.core.medium import Medium, find_medium
from impasto.core.spec import FORMAT, Spec
from impasto.core.task import Task
from impasto.errors import InputError
from impasto.files import cache_folder, read_stored_json, slug
from impasto.imaging import Pixels
from impasto.imaging.read import read_image

SPEC, KEY, JOURNAL = "spec.json", "key.json", "journal.jsonl"
RESULT, FINAL_PNG, BEST_PNG, GRADES = "result.json", "final.png", "best.png", "grades"
WITHHELD = ".withheld"
"""Until its episode ends, this file names the folder of the cache that holds the hidden files."""
DESCRIPTION = "description.json"
"""Among the hidden files, the task's labels and provenance."""

Stored = TypeVar("Stored", bound=BaseModel)


class NewerFormatError(InputError):
    """The file is not damaged, so it must never be written again."""


class Episode:
    """A stored episode. Each file is read when needed, and a damaged one raises `InputError`."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        """The episode's folder."""
        if not (self.folder / SPEC).is_file():
            raise InputError(f"{folder} is not an episode: it holds no {SPEC}.")
        stored = _read(self.folder / SPEC)
        if stored.get("format") == 1:
            stored = format_1.upgraded_spec(stored, self._key)
        self.spec = _validated(Spec, stored, self.folder / SPEC)

    @cached_property
    def task(self) -> Task:
        """The task. An unfinished episode of `play` or `mcp` leaves out its hidden parts."""
        task = self.spec.task_in(self.folder, self._key)
        return task.as_shown() if self.is_withheld else task

    @property
    def is_withheld(self) -> bool:
        return (self.folder / WITHHELD).exists()

    def whole_task(self) -> Task:
        """With what is withheld. Only the easel that goes on with the episode may have this."""
        if not self.is_withheld:
            return self.task
        store = withheld_folder((self.folder / WITHHELD).read_text(errors="replace"))
        try:
            spec = self.spec.model_copy(update=_read(store / DESCRIPTION))
            return spec.task_in(store, _key_in(store)).checked()
        except InputError:
            raise InputError(
                f"The hidden parts of the task of {self.folder} are not in the cache. "
                "Run `impasto play start` again with the same flags; nothing drawn is lost."
            ) from None

    @cached_property
    def recorded(self) -> Result:
        """As the episode ended. Without result.json, the journal is added up."""
        try:
            return _validated(Result, _read(self.folder / RESULT), self.folder / RESULT)
        except InputError:
            return Result.of(self.events())

    @cached_property
    def result(self) -> Result:
        """The `status` and the totals, under the newest rules that have checked the work."""
        result = self.recorded
        checks = self._grades(f"{RULES}*", disqualified=False).values()
        verdicts = [grade.verdict for grade in checks if grade.verdict]
        if not verdicts or result.status not in SCORED:
            return result
        verdict = max(verdicts, key=lambda verdict: verdict.version)
        changes: dict[str, Any] = {"verdict": verdict}
        if verdict.disqualified:
            changes |= {"status": "forfeit", "reason": verdict.disqualified}
        elif result.reason == result.verdict.disqualified:
            changes |= {"status": "finished", "reason": "It keeps the rules as they are now."}
        return result.model_copy(update=changes)

    def forget_result(self) -> None:
        """Call this after storing a grade of the rules."""
        vars(self).pop("result", None)

    def damage(self, *, thorough: bool = False) -> str | None:
        """How the journal differs from its summary. Unless `thorough`, an equal length will do."""
        recorded, path = self.recorded, self.folder / JOURNAL
        length = path.stat().st_size if path.exists() else 0
        if not thorough and recorded.journal_bytes in (None, length):
            return None
        try:
            found = Result.of(self.events())
        except InputError as error:
            return str(error)
        totals = ("status", "steps", "turns", "actions")
        if all(getattr(found, name) == getattr(recorded, name) for name in totals):
            return None
        return (
            f"{path} is damaged: it ends {found.status} after {found.steps} steps, but the "
            f"episode ended {recorded.status} after {recorded.steps}."
        )

    @cached_property
    def final(self) -> Pixels:
        """The last picture, as an array of `uint8` with the shape (height, width, 3)."""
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
    def missing_medium(self) -> str | None:
        """A sentence that says why `medium` is None, if it is."""
        try:
            find_medium(self.spec.medium)
        except InputError as error:
            return f"The episode's medium is missing. {error}"
        return None

    @property
    def replays_exactly(self) -> bool:
        """Whether the medium is installed in the version that drew the episode."""
        return self.medium is not None and self.medium.version == self.spec.medium_version

    def events(self) -> Iterator[Event]:
        """Every line of the journal, in order."""
        return read_journal(self.folder / JOURNAL)

    def steps(self) -> Iterator[Step]:
        """The tool calls, each with `tool`, `args`, `text`, `refused` and `spent`."""
        return (event for event in self.events() if isinstance(event, Step))

    def grades(self) -> dict[Path, Grade]:
        """The stored grades by their folders, oldest first. A damaged one counts as missing."""
        return self._grades("*", disqualified=bool(self.recorded.verdict.disqualified))

    def _grades(self, pattern: str, disqualified: bool) -> dict[Path, Grade]:
        found = {}
        for path in (self.folder / GRADES).glob(f"{pattern}/grade.json"):
            with suppress(InputError, KeyError, TypeError, AttributeError):
                stored = _read(path)
                if "disqualified" not in stored:
                    stored = format_1.upgraded_grade(stored, disqualified)
                found[path.parent] = _validated(Grade, stored, path)
        return dict(sorted(found.items(), key=lambda item: item[1].graded_at))

    @cached_property
    def _key(self) -> AnswerKey:
        return _key_in(self.folder)

    def _repr_png_(self) -> bytes | None:
        path = self.folder / FINAL_PNG
        return path.read_bytes() if path.exists() else None


class _StoredDrawing(Drawing):
    def __init__(self, episode: Episode) -> None:
        self._episode = episode

    def pixels(self) -> Pixels:
        return self._episode.final

    def files(self) -> dict[str, bytes]:
        own = {SPEC, KEY, JOURNAL, RESULT, FINAL_PNG, BEST_PNG, *self._episode.spec.files}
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


def withheld_folder(name: str) -> Path:
    return cache_folder() / "withheld" / slug(name)


def _key_in(folder: Path) -> AnswerKey:
    path = folder / KEY
    return _validated(AnswerKey, _read(path), path) if path.exists() else AnswerKey()


def _read(path: Path) -> dict[str, Any]:
    if not isinstance(data := read_stored_json(path), dict):
        raise InputError(f"{path} is damaged: it does not hold a JSON object.")
    if isinstance(version := data.get("format"), int) and version > FORMAT:
        raise NewerFormatError(f"{path} has format {version}, which needs a newer Impasto.")
    return data


def _validated(model: type[Stored], data: dict[str, Any], path: Path) -> Stored:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"])) or "its top level"
        raise InputError(f"{path} is damaged at {where}: {problem['msg']}.") from None
