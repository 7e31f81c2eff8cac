"""A user's own suite: a folder of pictures or meshes, or a TOML file of `[[task]]` tables."""

import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, PositiveInt, ValidationError

from impasto.core.medium import find_medium
from impasto.core.options import DEFAULT_MEDIUM, medium_for_target
from impasto.core.suite import Selection, Suite
from impasto.core.task import MAX_PROMPT_CHARACTERS, PROMPT_BRIEF, Task, file_task
from impasto.errors import InputError, suggest
from impasto.files import located, read_toml, slug
from impasto.imaging import Size
from impasto.imaging.read import parse_size
from impasto.suites.inpainting import inpainting

PICTURE_SUFFIXES = (
    ".png",
    ".jpg",
    ".jpeg",
    ".jfif",
    ".webp",
    ".tif",
    ".tiff",
    ".gif",
    ".bmp",
    ".avif",
    ".heic",
    ".heif",
    ".svg",
    ".svgz",
)

logger = logging.getLogger(__name__)


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    size: int | str | None = None
    max_actions: PositiveInt | None = None


class _File(_Table):
    name: str = ""
    description: str = ""
    medium: str = "ink"
    task: list[Any] = []


class _Entry(_Table):
    id: str = ""
    title: str = ""
    target: str = ""
    prompt: str = ""
    mask: str = ""
    show_target: bool = True
    labels: dict[str, Any] = {}
    credit: str = ""
    url: str = ""


Table = TypeVar("Table", bound=_Table)


@dataclass
class UserSuite(Suite):
    folder: Path
    settings: _File
    entries: Mapping[str, _Entry]
    """By the words that name each one in an error."""

    def __post_init__(self) -> None:
        self.description = self.settings.description or f"The tasks of {self.settings.name}."
        self.default_medium = self.settings.medium

    def tasks(self, selection: Selection) -> Iterator[Task]:
        seen: set[str] = set()
        for place, entry in self._entries_for(selection).items():
            with _blaming(place):
                task = self._task(entry, selection)
                if task.id in seen:
                    raise InputError(f"An earlier task has the same id, {task.id!r}; set `id`.")
            seen.add(task.id)
            yield task

    def listing(self, selection: Selection) -> Iterator[dict[str, Any]]:
        """Listing is how a suite is validated, so every picture is decoded."""
        for place, task in zip(self._entries_for(selection), self.tasks(selection), strict=True):
            with _blaming(place):
                task.checked()
            yield {"id": task.id, "title": task.title, "size": task.size, **task.labels}

    def _entries_for(self, selection: Selection) -> Mapping[str, _Entry]:
        return self.entries

    def _task(self, entry: _Entry, selection: Selection) -> Task:
        size = selection.size or _size(entry.size) or _size(self.settings.size)
        if entry.target:
            path = located(entry.target, self.folder)
            task = file_task(path, selection.medium, size, selection.options)
        else:
            task = Task.from_prompt(entry.prompt, selection.medium, size=size)
        if entry.mask:
            mask = located(entry.mask, self.folder)
            task = inpainting(task, mask, show_target=entry.show_target)
        elif not entry.show_target:
            task = replace(
                task, brief=PROMPT_BRIEF, built_in_wording=(PROMPT_BRIEF,), target_shown=False
            )
        guidance = entry.prompt.strip() if entry.target else ""
        credits = {"credit": entry.credit, "url": entry.url}
        return replace(
            task,
            id=entry.id or task.id,
            title=entry.title or task.title,
            suite=self.settings.name,
            brief=f"{task.brief} {guidance}".strip(),
            max_actions=entry.max_actions or self.settings.max_actions,
            labels={**task.labels, **entry.labels},
            provenance={**task.provenance, **{key: text for key, text in credits.items() if text}},
        )


class FolderSuite(UserSuite):
    def _entries_for(self, selection: Selection) -> Mapping[str, _Entry]:
        """A folder may hold targets of several kinds, such as meshes and their textures."""
        suffixes = find_medium(selection.medium).target_suffixes or PICTURE_SUFFIXES
        entries = {p: entry for p, entry in self.entries.items() if p.lower().endswith(suffixes)}
        if not entries:
            raise InputError(f"{self.folder} holds no target for the medium {selection.medium}.")
        return entries


def load_user_suite(path: str | Path) -> Suite:
    """Raises `InputError` that names the file and the entry at fault, now or as tasks are made."""
    path = Path(path)
    return _from_folder(path) if path.is_dir() else _from_file(path)


def _from_folder(folder: Path) -> UserSuite:
    targets = pictures_in(folder, or_other_targets=True)
    entries = {str(file): _Entry.model_construct(target=f"./{file.name}") for file in targets}
    # Pictures beside meshes are most likely their textures.
    others = (name for name in map(medium_for_target, targets) if name != DEFAULT_MEDIUM)
    medium = next(others, DEFAULT_MEDIUM)
    return FolderSuite(folder, _File(name=slug(folder.resolve().name), medium=medium), entries)


def pictures_in(folder: Path, *, or_other_targets: bool = False) -> list[Path]:
    try:
        files = sorted(f for f in folder.iterdir() if not f.is_dir() and f.name[0] != ".")
    except OSError as error:
        raise InputError(f"{folder} cannot be read: {error.strerror}.") from None
    targets = [
        file
        for file in files
        if file.suffix.lower() in PICTURE_SUFFIXES or (or_other_targets and _is_other_target(file))
    ]
    if not targets:
        raise InputError(f"{folder} holds no PNG, JPEG, SVG or other pictures.")
    if others := [file.name for file in sorted(set(files) - set(targets))]:
        more = f" and {len(others) - 3} more" if len(others) > 3 else ""
        logger.warning(f"In {folder}, these files are skipped: {', '.join(others[:3])}{more}.")
    return targets


def _is_other_target(file: Path) -> bool:
    return file.suffix.lower() in find_medium(medium_for_target(file)).target_suffixes


def _from_file(path: Path) -> UserSuite:
    content = read_toml(path)
    if not isinstance(content.get("task", []), list):
        raise InputError(f"{path}: Each task is a [[task]] table, with two pairs of brackets.")
    with _blaming(str(path)):
        settings = _parsed(_File, content)
        find_medium(settings.medium)
    if not settings.task:
        raise InputError(f"{path} holds no [[task]] table.")
    entries = {}
    for number, table in enumerate(settings.task, 1):
        place = f"{path}, task {number}"
        with _blaming(place):
            entries[place] = _checked(_parsed(_Entry, table))
    settings.name = settings.name or slug(path.stem)
    return UserSuite(path.parent, settings, entries)


def _parsed(model: type[Table], table: Any) -> Table:
    if not isinstance(table, dict):
        raise InputError('It must be a table, with a line such as target = "cat.png".')
    try:
        parsed = model.model_validate(table)
    except ValidationError as error:
        problem = error.errors()[0]
        key = str(problem["loc"][0])
        if problem["type"] == "extra_forbidden":
            raise InputError(
                f"There is no key {key!r}; {suggest(key, model.model_fields)}"
            ) from None
        expected = problem["msg"].removeprefix("Input ")
        raise InputError(f"`{key}` {expected}, not {problem['input']!r:.60}.") from None
    _size(parsed.size)
    return parsed


def _checked(entry: _Entry) -> _Entry:
    has_prompt = bool(entry.prompt.strip())
    if not entry.target and not has_prompt:
        raise InputError("It needs a `target`, a `prompt` or both.")
    if not entry.target and (entry.mask or not entry.show_target):
        raise InputError(f"`{'mask' if entry.mask else 'show_target'}` needs a `target`.")
    if not (entry.show_target or entry.mask or has_prompt):
        raise InputError("With its target hidden, it needs a `prompt` or a `mask`.")
    if len(entry.prompt) > MAX_PROMPT_CHARACTERS:
        raise InputError(f"A prompt may have at most {MAX_PROMPT_CHARACTERS:,} characters.")
    if re.search(r"[\x00-\x1f]", entry.target + entry.mask):
        raise InputError("A path holds a control character; write / for \\, or use single quotes.")
    for name, value in entry.labels.items():
        if name in ("id", "title", "size") or not isinstance(value, str | int):
            raise InputError(
                f"The label {name!r} must be text or a whole number, and not id, title or size."
            )
    return entry


def _size(written: int | str | None) -> int | Size | None:
    return None if written is None else parse_size(str(written))


@contextmanager
def _blaming(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(
            str(error) if str(error).startswith(place) else f"{place}: {error}"
        ) from None
