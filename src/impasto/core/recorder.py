"""Writing an episode's folder, which one process holds at a time."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from impasto.core.answer_key import AnswerKey
from impasto.core.episode import FINAL_PNG, JOURNAL, KEY, RESULT, SPEC, Episode, NewerFormatError
from impasto.core.events import Event, Result
from impasto.core.journal import Journal, read_journal
from impasto.core.spec import Spec
from impasto.core.task import Task
from impasto.errors import InputError
from impasto.files import is_missing, write_atomically
from impasto.imaging.picture import Picture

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
            restore_task(task, folder)
            if not (folder / JOURNAL).exists():
                (folder / JOURNAL).touch()
            if self.spec is spec:
                # The spec comes last: a folder that has one is complete.
                stored = spec.with_pixel_digests(task)
                write_atomically(folder / SPEC, stored.model_dump_json(indent=1))
            self._journal = Journal(folder / JOURNAL, paid=spec.agent.model is not None)
        except BaseException:
            self._lock.release()
            raise
        self._summary_stands = True

    def events(self) -> Iterator[Event]:
        return read_journal(self.folder / JOURNAL)

    def append(self, event: Event) -> None:
        if self._summary_stands:
            (self.folder / RESULT).unlink(missing_ok=True)
            self._summary_stands = False
        self._journal.append(event)

    def save_picture(self, png: bytes, files: Mapping[str, str | bytes]) -> None:
        write_atomically(self.folder / FINAL_PNG, png)
        for name, content in files.items():
            write_atomically(self.folder / name, content)

    def save_result(self, result: Result) -> None:
        result.journal_bytes = self._journal.length
        write_atomically(self.folder / RESULT, result.model_dump_json(indent=1))
        self._summary_stands = True

    def close(self) -> None:
        self._journal.close()
        self._lock.release()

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
    if task.key != AnswerKey() and is_missing(folder / KEY):
        write_atomically(folder / KEY, task.key.model_dump_json())


def _store(picture: Picture, path: Path) -> None:
    """Neighbouring episodes share one copy of a picture, by hard links, where they can."""
    key = (path.parent.parent.absolute(), picture.digest, picture.size)
    with suppress(KeyError, OSError):
        if _stored_copies[key].read_bytes() == picture.png:
            os.link(_stored_copies[key], path)
            return
    write_atomically(path, picture.png)
    _stored_copies[key] = path.absolute()
