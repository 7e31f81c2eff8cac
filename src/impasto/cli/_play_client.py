"""Handing `play call` to a resident process, which has the libraries and the easel loaded.

This module is imported for every call, so it may use only the standard library.
"""

import hashlib
import json
import os
import socket
import stat
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from impasto.errors import InputError

IDLE_VARIABLE = "IMPASTO_PLAY_IDLE_SECONDS"
READY = b"."
"""The resident's first word. Until it comes no request is sent, so another may be tried."""
_DEFAULT_IDLE_SECONDS = 600
_SETTINGS = ("IMPASTO_", "PYTHON", "XDG_CACHE_HOME", "HOME", "PATH")


def make_calls(folder: Path, request: dict[str, Any]) -> tuple[str, int]:
    """Without a resident process, as in a sandbox that forbids sockets, they are made here."""
    idle = _idle_seconds()
    if not (idle and folder.is_dir() and (connection := _resident_for(folder, idle))):
        from impasto.adapters.shell import ShellEpisode
        from impasto.cli._play_resident import carry_out

        return carry_out(ShellEpisode(folder), request)
    try:
        with connection, connection.makefile("rb") as answers:
            connection.sendall(json.dumps(request).encode() + b"\n")
            answer = json.loads(answers.readline())
    except (OSError, ValueError):
        raise InputError(
            "The process that makes the calls was ended, so some may not have been made. "
            "Earlier calls are kept; look at the canvas before you repeat these."
        ) from None
    sys.stderr.write(answer["warnings"])
    if "refusal" in answer:
        raise InputError(answer["refusal"])
    if "os_error" in answer:
        raise OSError(*answer["os_error"])
    return answer["text"], answer["code"]


def address_for(folder: Path) -> Path:
    """One for each user, folder, installation and environment."""
    home = Path(tempfile.gettempdir(), f"impasto-play-{os.getuid()}")
    home.mkdir(mode=0o700, exist_ok=True)
    found = home.lstat()
    if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.getuid() or found.st_mode & 0o077:
        raise PermissionError(f"{home} is not private.")
    settings = sorted(item for item in os.environ.items() if item[0].startswith(_SETTINGS))
    facts = [str(folder), str(folder.resolve()), sys.executable, __file__, settings]
    return home / hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:24]


def _idle_seconds() -> int:
    text = os.environ.get(IDLE_VARIABLE, "").strip() or str(_DEFAULT_IDLE_SECONDS)
    if not text.isdecimal():
        raise InputError(f"{IDLE_VARIABLE} must be a whole number of seconds, not {text!r:.40}.")
    return int(text) if os.name == "posix" else 0


def _resident_for(folder: Path, idle: int) -> socket.socket | None:
    with suppress(OSError):
        address = address_for(folder)
        with suppress(OSError):
            return _connected(address)
        _launch(address, folder, idle)
        return _connected(address)
    return None


def _connected(address: Path) -> socket.socket:
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(str(address))
        if connection.recv(1) != READY:
            raise ConnectionResetError
        return connection.dup()


def _launch(address: Path, folder: Path, idle: int) -> None:
    """The socket listens before the process starts, so there is nothing to poll for."""
    with socket.socket(socket.AF_UNIX) as listener:
        address.unlink(missing_ok=True)
        listener.bind(str(address))
        listener.listen()
        listener.set_inheritable(True)
        words = [listener.fileno(), address, folder, idle]
        os.posix_spawn(
            sys.executable,
            [sys.executable, "-P", "-m", "impasto.cli._play_resident", *map(str, words)],
            os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            file_actions=[(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_RDWR, 0) for fd in (0, 1, 2)],
            setsid=True,
        )
