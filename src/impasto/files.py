"""Reading text as people save it, and writing files whole or not at all."""

import hashlib
import json
import os
import re
import tomllib
import uuid
from pathlib import Path
from typing import Any

from platformdirs import user_cache_dir

from impasto.errors import InputError

MAX_TEXT_BYTES = 64 * 2**20
MAX_STORED_BYTES = 2**30
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def cache_folder() -> Path:
    """Where downloads and written rubrics are kept."""
    return Path(os.environ.get("IMPASTO_CACHE") or user_cache_dir("impasto"))


def located(path: str | Path, base: Path) -> Path:
    """A path relative to `base`, with Windows separators if no file has it as typed."""
    as_typed = base / Path(path).expanduser()
    return as_typed if as_typed.exists() else base / Path(str(path).replace("\\", "/")).expanduser()


def read_bytes(path: Path, limit: int) -> bytes:
    """Read a user's file, refusing one that is missing, unreadable or above `limit` bytes."""
    try:
        with path.open("rb") as file:
            stated = os.fstat(file.fileno()).st_size
            # A pipe or a device states no size, so the read itself is bounded too.
            data = b"" if stated > limit else file.read(stated or limit + 1)
    except FileNotFoundError:
        raise InputError(f"{path} does not exist.") from None
    except IsADirectoryError:
        raise InputError(f"{path} is a folder, not a file.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    if max(stated, len(data)) > limit:
        raise InputError(f"{path} is larger than the limit of {limit:,} bytes.")
    return data


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    """Read a user's UTF-8, UTF-16 or Windows-1252 text, with any line ends."""
    from charset_normalizer import from_bytes

    # A threshold of 1 keeps text that only looks untidy, such as minified code.
    data = read_bytes(path, limit)
    match = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=1, preemptive_behaviour=False
    ).best()
    if match is None or "\0" in str(match):
        raise InputError(f"{path} is not a text file; save it as UTF-8.")
    return str(match).replace("\r\n", "\n").replace("\r", "\n")


def read_stored_json(path: Path) -> Any:
    """Read a file that Impasto wrote, which is strict UTF-8."""
    try:
        return json.loads(read_bytes(path, MAX_STORED_BYTES).decode())
    except (UnicodeDecodeError, json.JSONDecodeError, RecursionError):
        raise InputError(f"{path} is damaged: it is not valid JSON.") from None


def read_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise InputError(f"{path} is not valid JSON: {error.msg} at line {error.lineno}.") from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply to be read.") from None


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from None


def is_missing(path: Path) -> bool:
    """Whether a file is absent, or empty as a power cut can leave it."""
    try:
        return path.stat().st_size == 0
    except OSError:
        return True


def check_new(path: Path, overwrite: bool) -> None:
    """For a file whose name the user did not type, and which may be theirs."""
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists already; add --overwrite to replace it.")


def write_atomically(path: Path, content: bytes | str, *, sync: bool = True) -> None:
    """Write so that a crash or a full disk leaves either the old file or the new one.

    `sync` makes that hold after a power cut too. Files that can be made again do without it.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            if sync:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_json(path: Path, value: Any, indent: int | None = 1) -> None:
    write_atomically(path, json.dumps(value, indent=indent, allow_nan=False) + "\n")


def slug(text: str, limit: int = 40) -> str:
    """Make any text safe as part of a file name."""
    return re.sub(r"[^a-z0-9]+", "-", text.lower())[:limit].strip("-") or "untitled"


def digest_of(value: Any) -> str:
    """The SHA-256 of JSON data, whatever the order of its keys."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
