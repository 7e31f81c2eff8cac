"""The file that an agent submits for a task: one for all, or one for each in a folder."""

import unicodedata
from functools import cache, partial
from pathlib import Path

from impasto.core.task import Task
from impasto.errors import InputError


class TaskFiles:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._named = cache(partial(_files_in, path))

    def for_task(self, task: Task, file: str) -> Path:
        """In a folder, that is NAME with the suffix of `file`, or NAME/`file`."""
        if not self.path.is_dir():
            return self.path
        for name in (task.id, task.id.rpartition("/")[2], task.title):
            match self._named(file).get(_plain(name), []):
                case [path]:
                    return path
                case [one, other, *_]:
                    raise InputError(f"Both {one} and {other} are named for the task {task.id}.")
        noun = "script" if file.endswith(".jsonl") else "program"
        raise InputError(
            f"{self.path} holds no {noun} for the task {task.id}: name one for its id or for "
            f"its title, {task.title!r:.60}, or leave an empty file if nothing was drawn."
        )


def _files_in(folder: Path, file: str) -> dict[str, list[Path]]:
    found: dict[str, list[Path]] = {}
    for path in sorted(folder.iterdir()):
        if path.name.startswith("."):
            continue
        if (path / file).is_file():
            found.setdefault(_plain(path.name), []).append(path / file)
        elif path.suffix.lower() == Path(file).suffix:
            found.setdefault(_plain(path.stem), []).append(path)
    return found


def _plain(name: str) -> str:
    """Names match whatever their case, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", name).casefold()))
