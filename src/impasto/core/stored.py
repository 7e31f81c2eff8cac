"""Finding the stored episode that matches a planned one."""

import os
from collections import defaultdict
from functools import cached_property
from pathlib import Path

from impasto.core.episode import SPEC, Episode, NewerFormatError
from impasto.core.events import FINAL
from impasto.core.spec import Spec
from impasto.errors import InputError


class StoredEpisodes:
    """A run's folder as it was when first asked. Only folders with a likely name are opened."""

    def __init__(self, out: Path) -> None:
        self._out = out.absolute()
        self._opened: dict[Path, Episode | InputError] = {}

    def match(self, spec: Spec, planned: frozenset[Path] = frozenset()) -> Episode | None:
        """The episode under today's harness if it has begun, or else the most advanced older one.

        A damaged folder that might be the match raises `InputError`, lest it be paid for again.
        That does not hold for the `planned` folders, whose specs can be written again.
        """
        own = spec.folder_in(self._out)
        if (own / SPEC).exists():
            if isinstance(found := self._open(own), NewerFormatError):
                raise found
            return found if isinstance(found, Episode) else None
        others = [self._open(f) for f in self._folders[spec.folder_prefix] if f not in planned]
        episodes = [one for one in others if isinstance(one, Episode) and spec.matches(one.spec)]
        for damage in () if episodes else others:
            if isinstance(damage, InputError):
                advice = "It may hold work of this run, so restore it or move its folder away."
                raise InputError(f"{damage} {advice}")
        return max(episodes, key=_progress, default=None)

    def repeats_of(self, spec: Spec) -> list[Episode]:
        """Every readable episode that was set this work, whatever its repeat."""
        opened = map(self._open, self._folders[spec.folder_prefix])
        episodes = (one for one in opened if isinstance(one, Episode))
        return [one for one in episodes if spec.repeated(one.spec.repeat).matches(one.spec)]

    def _open(self, folder: Path) -> Episode | InputError:
        if folder not in self._opened:
            try:
                self._opened[folder] = Episode(folder)
            except InputError as error:
                self._opened[folder] = error
        return self._opened[folder]

    @cached_property
    def _folders(self) -> dict[str, list[Path]]:
        folders, home = defaultdict(list), self._out / "episodes"
        for entry in os.scandir(home) if home.is_dir() else ():
            if (folder := Path(entry)).joinpath(SPEC).exists():
                folders[entry.name.rpartition("_")[0]].append(folder)
        return folders


def _progress(episode: Episode) -> tuple[bool, float, str]:
    try:
        is_final = episode.recorded.status in FINAL
    except InputError:
        is_final = False
    created = episode.spec.created
    return is_final, created.timestamp() if created else 0, episode.folder.name
