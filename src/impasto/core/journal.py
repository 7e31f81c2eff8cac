"""The journal: an append-only file with one JSON event a line."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter, ValidationError
from pydantic_core import PydanticSerializationError

from impasto.core.events import End, Event, Turn
from impasto.errors import InputError
from impasto.files import write_atomically

RESERVE_BYTES = 2**19
UNSAVED = "unsaved-turn.json"

_EVENT: TypeAdapter[Event] = TypeAdapter(Event)


def read_journal(path: Path) -> Iterator[Event]:
    """A last line without its newline was torn by a crash, and is not an event."""
    if not path.exists():
        return
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if line.endswith(b"\n") and line.strip():
                try:
                    yield _EVENT.validate_json(line)
                except ValidationError:
                    raise InputError(f"{path} is damaged at line {number}.") from None


class Journal:
    """The writing end. The caller holds the episode's lock.

    If a model's reply cannot be appended, it goes to a file of its own, and joins the journal when
    that is next opened. A paid agent holds some disk space in reserve for that file.
    """

    def __init__(self, path: Path, *, paid: bool) -> None:
        self._reserve, self._unsaved = path.with_name(".reserve"), path.with_name(UNSAVED)
        self._failure: OSError | None = None
        self._file = path.open("a+b", buffering=0)
        try:
            self._file.seek(0)
            written = self._file.readall()
            self.length = written.rfind(b"\n") + 1
            self._file.truncate(self.length)
            if self._unsaved.exists():
                if not written.endswith(line := self._unsaved.read_bytes()):
                    self._write(line, sync=True)
                self._unsaved.unlink()
            if paid:
                self._reserve.write_bytes(os.urandom(RESERVE_BYTES))
        except OSError:
            self.close()
            raise

    def append(self, event: Event) -> None:
        """After one failure nothing more is written, so that no event is ever out of order."""
        line = _encoded(event)
        try:
            if self._failure:
                raise self._failure
            self._write(line, sync=isinstance(event, Turn | End))
        except OSError as error:
            self._failure = error
            if isinstance(event, Turn) and not self._unsaved.exists():
                self._reserve.unlink(missing_ok=True)
                with suppress(OSError):
                    write_atomically(self._unsaved, line)
            raise

    def close(self) -> None:
        self._file.close()
        self._reserve.unlink(missing_ok=True)

    def _write(self, line: bytes, *, sync: bool) -> None:
        try:
            written = 0
            while written < len(line):
                written += self._file.write(line[written:])
            if sync:
                os.fsync(self._file.fileno())
        except BaseException:
            self._file.truncate(self.length)
            raise
        self.length += len(line)


def _encoded(event: Event) -> bytes:
    try:
        return event.model_dump_json().encode() + b"\n"
    except PydanticSerializationError:
        # A model can send half of a surrogate pair, which UTF-8 cannot hold.
        return json.dumps(event.model_dump(), ensure_ascii=False).encode(errors="replace") + b"\n"
