"""What a task needs to know of its medium: its options, its defaults and how it reads a target."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import PositiveInt

from impasto.core.action import Arguments, RefusalError
from impasto.core.plugins import MEDIA, as_instance
from impasto.errors import InputError
from impasto.imaging import Size
from impasto.imaging.picture import Picture
from impasto.imaging.read import DEFAULT_SIDE, image_size

DEFAULT_MEDIUM = "ink"


class Options(Arguments):
    """The options of every medium. A medium with more of its own subclasses this."""

    grid: bool = False
    """Lay a labelled grid, about 32 cells long, over what the agent sees. It is not scored."""
    feedback: bool = False
    """Tell the agent its likeness whenever it sees the canvas."""
    actions_per_turn: PositiveInt | None = None
    """How many calls that use the budget a model or a coding CLI may make in one reply."""
    max_consecutive_notes: PositiveInt | None = None
    """Refuse more notes than this in a row."""


class MediumDefaults:
    default_budget: int
    default_side: int = DEFAULT_SIDE
    """The canvas's long side, unless the user gives a size."""
    options: type[Options] = Options
    target_suffixes: tuple[str, ...] = ()
    """Those of the files that it takes as targets, if they are not pictures."""
    refused_suffixes: tuple[str, ...] = ()
    """Those of related formats, which `target_from` also gets, to say what it can read."""

    def target_from(
        self, path: Path | bytes, size: int | Size | None, options: Options
    ) -> dict[str, Any]:
        """The fields of a task to reproduce a file: `target`, `size` and any others."""
        target = Picture.from_file(path, self.default_side if size is None else size)
        provenance = {"original_size": image_size(path)}
        return {"target": target, "size": target.size, "provenance": provenance}


@cache
def medium_defaults(name: str) -> MediumDefaults:
    found: MediumDefaults = as_instance(MEDIA.find(name), MediumDefaults, name, "Medium")
    return found


def parsed_options(medium: str, given: Mapping[str, Any]) -> Options:
    try:
        return medium_defaults(medium).options.parse(dict(given))
    except RefusalError as error:
        problem = str(error).replace("argument", "option")
        raise InputError(f"In the options of {medium}: {problem}") from None


def medium_for_target(name: str | Path) -> str:
    """The medium to use for a target when the user names none."""
    return _medium_for_suffix(Path(name).suffix.lower())


@cache
def _medium_for_suffix(suffix: str) -> str:
    for name in MEDIA.names():
        medium = medium_defaults(name)
        if suffix in (*medium.target_suffixes, *medium.refused_suffixes):
            return name
    return DEFAULT_MEDIUM
