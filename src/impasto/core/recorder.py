"""Writing an episode's folder, which one process holds at a time."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic_core import to_json

from impasto.core.answer_key import AnswerKey
from impasto.core.episode import (
    DESCRIPTION,
    FINAL_PNG,
    JOURNAL,
    KEY,
    RESULT,
    SPEC,
    WITHHELD,
    Episode,
    NewerFormatError,
    withheld_folder,
)
from impasto.core.events import FINAL, End, Event, Result
from impasto.core.journal import Journal, read_journal
from impasto.core.spec import Spec
from impasto.core.task import Task
from impasto.errors import InputError
from impasto.files import digest_of, is_missing, write_atomically
from impasto.imaging.picture import Picture

HARNESSES_WITH_OPEN_FILES = ("shell", "mcp")
"""Their agents can read the run's folder, so it holds nothing hidden until the episode ends."""

_stored_copies: dict[tuple[Path, str, tuple[int, int]], Path] = {}


class BusyError(InputError):
    """Another process holds the episode."""


def lock_episode(folder: Path) -> FileLock:
    """The operating system frees the lock when its holder dies, however it dies."""
    lock = FileLock(folder / ".lock", blocking=False, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise BusyError(f"{folder} is in use by another process.") from None
    return lock


class Recorder:
    def __init__(self, folder: Path, spec: Spec, task: Task) -> None:
        self.folder = folder
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except (FileExistsError, NotADirectoryError, PermissionError) as error:
            raise InputError(f"{folder} cannot be made a folder: {error.strerror}.") from None
        self._lock = lock_episode(folder)
        try:
            self.spec = self._stored_spec(spec) or spec
            """The stored one, if the folder held the episode already."""
            is_new = self.spec is spec
            self._withheld = None
            """The task, while the folder lacks its hidden parts."""
            begins = is_new and is_missing(folder / JOURNAL)
            if (begins and _must_withhold(spec, task)) or (folder / WITHHELD).exists():
                self._withheld = task
                _withhold(task, folder)
            restore_task(task.as_shown() if self._withheld else task, folder)
            if not (folder / JOURNAL).exists():
                (folder / JOURNAL).touch()
            if is_new:
                # The spec comes last: a folder that has one is complete.
                self.spec = spec.with_stored_digests(task)
                self._write_spec(task.as_shown() if self._withheld else task)
            self._journal = Journal(folder / JOURNAL, paid=spec.agent.model is not None)
        except BaseException:
            self._lock.release()
            raise
        self._summary_stands = True

    def events(self) -> Iterator[Event]:
        return read_journal(self.folder / JOURNAL)

    def append(self, event: Event) -> None:
        if isinstance(event, End) and event.status in FINAL:
            # This comes first, so that an episode that has ended is whole even after a crash.
            self._reveal()
        if self._summary_stands:
            (self.folder / RESULT).unlink(missing_ok=True)
            self._summary_stands = False
        self._journal.append(event)

    def save_picture(self, png: bytes) -> None:
        write_atomically(self.folder / FINAL_PNG, png)

    def save_files(self, files: Mapping[str, str | bytes]) -> None:
        for name, content in files.items():
            write_atomically(self.folder / name, content)

    def save_result(self, result: Result) -> None:
        result.journal_bytes = self._journal.length
        write_atomically(self.folder / RESULT, result.model_dump_json(indent=1))
        self._summary_stands = True

    def close(self) -> None:
        self._journal.close()
        self._lock.release()

    def _reveal(self) -> None:
        if self._withheld:
            restore_task(self._withheld, self.folder)
            self._write_spec(self._withheld)
            (self.folder / WITHHELD).unlink(missing_ok=True)
            self._withheld = None

    def _write_spec(self, task: Task) -> None:
        spec = self.spec.model_copy(update=_description_of(task))
        write_atomically(self.folder / SPEC, spec.model_dump_json(indent=1))

    def _stored_spec(self, wanted: Spec) -> Spec | None:
        """None if there is none, or if it is damaged and the folder's name says whose it was."""
        if not (self.folder / SPEC).exists():
            return None
        try:
            stored = Episode(self.folder).spec
        except InputError as error:
            if isinstance(error, NewerFormatError) or not self.folder.name.endswith(wanted.id):
                raise
            return None
        if stored.id != wanted.id and not wanted.matches(stored):
            raise InputError(f"{self.folder} already holds a different episode.")
        return stored


def restore_task(task: Task, folder: Path) -> None:
    """Write whichever of the task's files are missing or empty."""
    for role, picture in task.pictures().items():
        if is_missing(path := folder / f"{role}.png"):
            _store(picture, path)
    for name, file in task.files.items():
        if is_missing(folder / name):
            write_atomically(folder / name, file.content)
    if task.key != AnswerKey() and is_missing(folder / KEY):
        write_atomically(folder / KEY, task.key.model_dump_json())


def _must_withhold(spec: Spec, task: Task) -> bool:
    shown = task.as_shown()
    hides = (task.key, task.pictures(), task.files) != (shown.key, shown.pictures(), shown.files)
    return hides and spec.agent.harness in HARNESSES_WITH_OPEN_FILES


def _withhold(task: Task, folder: Path) -> None:
    """The cache's folder is named by its content, so a run can be moved or copied."""
    description = to_json(_description_of(task))
    digests = {name: each.digest for name, each in task.pictures().items()}
    digests |= {name: file.digest for name, file in task.files.items()}
    name = digest_of([description.decode(), task.key.model_dump_json(), digests, task.size])[:32]
    store = withheld_folder(name)
    store.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    restore_task(task, store)
    if is_missing(store / DESCRIPTION):
        write_atomically(store / DESCRIPTION, description)
    if is_missing(marker := folder / WITHHELD) or marker.read_bytes() != name.encode():
        write_atomically(marker, name)


def _description_of(task: Task) -> dict[str, Any]:
    return {"labels": dict(task.labels), "provenance": dict(task.provenance)}


def _store(picture: Picture, path: Path) -> None:
    """Neighbouring episodes share one copy of a picture, by hard links, where they can."""
    key = (path.parent.parent.absolute(), picture.digest, picture.size)
    with suppress(KeyError, OSError):
        if _stored_copies[key].read_bytes() == picture.png:
            os.link(_stored_copies[key], path)
            return
    write_atomically(path, picture.png)
    _stored_copies[key] = path.absolute()
