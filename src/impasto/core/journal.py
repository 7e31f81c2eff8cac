"""The journal: an append-only file with one JSON event a line."""

import errno
import json
import os
from collections.abc import Iterator
from pathlib import Path

from pydantic import TypeAdapter, ValidationError
from pydantic_core import PydanticSerializationError

from impasto.core.events import Event, Turn
from impasto.errors import InputError

RESERVE_BYTES = 2**19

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

    For a paid agent, some disk space is held in reserve. If the disk fills, it is given up so that
    the reply in hand is still written, and only then is the error raised.
    """

    def __init__(self, path: Path, *, paid: bool) -> None:
        self._reserve = path.with_name(".reserve")
        if paid:
            self._reserve.write_bytes(os.urandom(RESERVE_BYTES))
        self._file = path.open("a+b", buffering=0)
        self._file.seek(0)
        self._length = self._file.readall().rfind(b"\n") + 1
        self._file.truncate(self._length)

    def append(self, event: Event) -> None:
        line = _encoded(event)
        try:
            self._write(line, sync=isinstance(event, Turn))
        except OSError as error:
            full = error.errno in (errno.ENOSPC, errno.EDQUOT)
            if full and isinstance(event, Turn) and self._reserve.exists():
                self._reserve.unlink()
                self._write(line, sync=True)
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
            self._file.truncate(self._length)
            raise
        self._length += len(line)


def _encoded(event: Event) -> bytes:
    try:
        return event.model_dump_json().encode() + b"\n"
    except PydanticSerializationError:
        # A model can send half of a surrogate pair, which UTF-8 cannot hold.
        return json.dumps(event.model_dump(), ensure_ascii=False).encode(errors="replace") + b"\n"
