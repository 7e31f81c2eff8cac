"""Finding a work's rubric, among those shipped and those in the user's cache."""

from collections.abc import Iterable
from functools import cache, lru_cache
from operator import attrgetter
from pathlib import Path
from typing import Any

from impasto.errors import InputError
from impasto.files import cache_folder, digest_of, write_atomically
from impasto.imaging import Pixels
from impasto.imaging.fingerprint import Scan
from impasto.judge.rubric import Rubric, parse_rubric, read_rubric


def find_rubric(target: Pixels | None, brief: str, own: Any = None) -> Rubric | None:
    """The rubric for a scan of a work or, with no target, for a brief.

    A task's `own` rubric, as JSON or its parsed value, wins. A shipped one comes before a
    cached one, so that everyone judges those works alike.
    """
    if own is not None:
        return _newest_version(parse_rubric(own, "The task's rubric"))
    return best_fit(shipped_rubrics(), target, brief) or best_fit(cached_rubrics(), target, brief)


@cache
def shipped_rubrics() -> tuple[Rubric, ...]:
    return tuple(map(read_rubric, sorted(Path(__file__).with_name("rubrics").glob("*.json"))))


def cached_rubrics() -> list[Rubric]:
    return _rubrics_in(cache_folder() / "rubrics")


def named_rubrics(path: Path) -> list[Rubric]:
    """The rubric in a file, or those in a folder."""
    if not path.is_dir():
        return [read_rubric(path)]
    if not (rubrics := _rubrics_in(path)):
        raise InputError(f"The folder {path} holds no rubrics.")
    return rubrics


def best_fit(rubrics: Iterable[Rubric], target: Pixels | None, brief: str) -> Rubric | None:
    if target is None:
        return next((rubric for rubric in rubrics if rubric.fits(None, brief)), None)
    return _closest(Scan(target), rubrics)


def _newest_version(rubric: Rubric) -> Rubric:
    """A museum bundle holds a copy of the rubric that was shipped when it was fetched."""
    identity = attrgetter("name", "author", "fingerprint")
    newer = (r for r in shipped_rubrics() if r.version > rubric.version)
    return next((r for r in newer if identity(r) == identity(rubric)), rubric)


def _rubrics_in(folder: Path) -> list[Rubric]:
    paths = sorted(folder.glob("[!.]*.json"))
    return [_read_once(path, path.stat().st_mtime_ns) for path in paths]


def cache_rubric(rubric: Rubric) -> Path:
    """Keep a rubric for later look-ups, in place of any with the same fingerprint or brief."""
    subject = rubric.fingerprint or " ".join((rubric.brief or "").split())
    path = cache_folder() / "rubrics" / f"{digest_of(subject)[:16]}.json"
    write_atomically(path, rubric.to_json())
    _read_once.cache_clear()
    return path


@lru_cache(maxsize=4096)
def _read_once(path: Path, modified: int) -> Rubric:
    return read_rubric(path)


def _closest(scan: Scan, rubrics: Iterable[Rubric]) -> Rubric | None:
    matches = [
        (match.similarity, rubric)
        for rubric in rubrics
        if rubric.fingerprint and (match := scan.match(rubric.fingerprint))
    ]
    return max(matches, key=lambda pair: pair[0])[1] if matches else None
