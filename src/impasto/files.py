"""Reading text as people save it, and writing files whole or not at all."""

import codecs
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
    """Read UTF-8, UTF-16 or Windows-1252 text, with any line ends and byte-order mark."""
    data = read_bytes(path, limit)
    utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ["utf-16"] if utf16 else ["utf-8-sig", "cp1252"]:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise InputError(f"{path} is not a text file; save it as UTF-8.")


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


def write_atomically(path: Path, content: bytes | str) -> None:
    """Write so that a crash or a full disk leaves either the old file or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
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
