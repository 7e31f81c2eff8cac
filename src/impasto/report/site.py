"""Building a run's site. A rebuild does only what has changed."""

import asyncio
import hashlib
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from impasto.core.episode import Episode, episode_folders
from impasto.errors import InputError, describe
from impasto.files import write_atomically
from impasto.report.boards import Board, Choices, boards_of
from impasto.report.entries import Entry, key_of, stamp_of
from impasto.report.episode_page import write_episode, write_thumbnails
from impasto.report.overview import write_overview, write_votes
from impasto.report.pages import ASSETS, DIGEST, publish
from impasto.runs.results import better_judges, copies_among
from impasto.text import without_folders

LEDGER = ".impasto-site.json"
_MOST_IN_PROCESS = 6
_BATCH = 50
_PAGES = ("index.html", "gallery.html", "task.html", "findings.html", "votes.html")
_OTHER_NAMES = ("gallery.js", "assets", "drawings", "targets", "tasks")
_MARK = b'name="generator" content="Impasto"'

Stale = tuple[str, Path, str, str | None]
"""An episode to read again: its key, its folder, its stamp and the judge to show."""


class Record(BaseModel):
    """What the site holds of one episode."""

    stamp: str
    entry: Entry | None = None
    problem: str | None = None
    has_page: bool = False


class _Ledger(BaseModel):
    design: str = ""
    records: dict[str, Record] = {}


class Site:
    def __init__(
        self,
        runs: Path | Sequence[Path],
        out: Path | None = None,
        judge: str | None = None,
        choices: Choices | None = None,
    ) -> None:
        self._choices, self._judge = choices or Choices(), judge
        given = [runs] if isinstance(runs, Path) else runs
        self.runs = list(dict.fromkeys(run.resolve() for run in given))
        if out is None and len(self.runs) > 1:
            raise InputError("A report on several folders needs a folder of its own; add --out.")
        self.run = self.runs[0]
        """The one that takes new votes."""
        self.out = (out or self.run / "report").resolve()
        self.boards: list[Board] = []
        self._ledger = self._read_ledger()
        self._folders: dict[str, Path] = {}
        self._is_written = False

    @property
    def records(self) -> dict[str, Record]:
        return self._ledger.records

    @property
    def problems(self) -> dict[Path, str]:
        return {self._folders[key]: r.problem for key, r in self.records.items() if r.problem}

    def build(self, progress: Callable[[int, int], None] | None = None) -> Path:
        """Write the whole site, and return its front page."""
        stamps = self._scan()
        for run in self.runs:
            if not any(folder.is_relative_to(run) for folder in self._folders.values()):
                raise InputError(
                    f"{run} holds no episodes; make some with `impasto run --out {run}`."
                )
        self._update(stamps, pages=True, progress=progress)
        return self.out / "index.html"

    def refresh(self) -> bool:
        """Update all but the episodes' own pages, and say whether anything had changed."""
        stamps = self._scan()
        if self._is_written and stamps == {key: r.stamp for key, r in self.records.items()}:
            return False
        self._update(stamps, pages=False)
        return True

    def open_episode(self, key: str) -> None:
        """Write one episode's page, if it is out of date."""
        record = self.records.get(key)
        if record and record.entry and not record.has_page:
            record.problem = write_episode(self.runs, self.out / "drawings" / key, record.entry)
            record.has_page = True

    def _scan(self) -> dict[str, str]:
        keys = {
            folder: key_of(run, folder, place)
            for place, run in enumerate(self.runs)
            for folder in episode_folders(run)
        }
        self._folders = {key: folder for folder, key in keys.items()}
        return {key: stamp_of(folder) for key, folder in self._folders.items()}

    def _update(
        self,
        stamps: dict[str, str],
        pages: bool,
        progress: Callable[[int, int], None] | None = None,
    ) -> None:
        if not (self.out / LEDGER).exists():
            write_atomically(self.out / LEDGER, "{}")  # From now on the folder is known as ours.
        for home in self.out.glob(f"drawings/{DIGEST}"):
            if home.name not in stamps:
                shutil.rmtree(home, ignore_errors=True)
        records = {k: r for k, r in self.records.items() if self._holds(r, stamps.get(k), pages)}
        stale = [(k, self._folders[k], stamps[k], self._judge) for k in stamps if k not in records]

        def keep(made: dict[str, Record]) -> None:
            records.update(made)
            if progress:
                progress(len(records) - len(stamps) + len(stale), len(stale))

        try:
            _in_batches(stale, (self.runs, self.out, pages), keep)
            rows = {key: record.entry.row for key, record in records.items() if record.entry}
            better = {} if self._judge else better_judges(rows)
            again = [(key, self._folders[key], stamps[key], name) for key, name in better.items()]
            _in_batches(again, (self.runs, self.out, pages), records.update)
        finally:
            self._ledger.records = {key: records[key] for key in stamps if key in records}
            write_atomically(self.out / LEDGER, self._ledger.model_dump_json(), sync=False)
        entries = [record.entry for record in self.records.values() if record.entry]
        for entry in entries:
            entry.folder = self._folders[entry.key]
        copies = copies_among({entry.folder: entry.row for entry in entries})
        entries = [entry for entry in entries if entry.folder not in copies]
        self.boards = boards_of(entries, replace(self._choices, by=()))
        tables = boards_of(entries, self._choices) if self._choices.by else self.boards
        for asset in ASSETS.iterdir():
            publish(self.out / "assets" / asset.name, asset.read_bytes())
        write_overview(self.runs, self.out, self.boards, tables, list(self.problems.values()))
        write_votes(self.runs, self.out, self.boards)
        self._is_written = True

    def _holds(self, record: Record, stamp: str | None, pages: bool) -> bool:
        if record.stamp != stamp or record.entry is None:
            return record.stamp == stamp
        home = self.out / "drawings" / record.entry.key
        record.has_page = record.has_page and (home / "index.html").exists()
        return record.has_page or (not pages and (home.exists() or not record.entry.has_picture))

    def _read_ledger(self) -> _Ledger:
        path, design = self.out / LEDGER, _design(self._judge)
        if self.out.is_file():
            raise InputError(f"{self.out} is a file; the site needs a folder.")
        foreign = [n for n in _PAGES if (self.out / n).is_file() and not _is_ours(self.out / n)]
        if not path.exists() and not _is_ours(self.out / "index.html"):
            foreign += [name for name in _OTHER_NAMES if (self.out / name).exists()]
        if foreign:
            raise InputError(
                f"{self.out / foreign[0]} belongs to another site; choose a new folder with --out."
            )
        with suppress(OSError, ValidationError):
            ledger = _Ledger.model_validate_json(path.read_bytes())
            if ledger.design == design:
                return ledger
        return _Ledger(design=design)


def _is_ours(page: Path) -> bool:
    return page.is_file() and _MARK in page.read_bytes()


def _design(judge: str | None) -> str:
    """Changes with the code and the templates, so that an upgrade rebuilds every page."""
    package = Path(__file__).parent
    sources = sorted([*package.glob("*.*"), *package.glob("templates/*")])
    sources += sorted(package.parent.glob("media/*/viewer/*.*"))
    return hashlib.sha256(
        b"".join(path.read_bytes() for path in sources) + repr(judge).encode()
    ).hexdigest()


def _in_batches(
    stale: Sequence[Stale],
    shared: tuple[Any, ...],
    keep: Callable[[dict[str, Record]], None],
) -> None:
    if len(stale) <= _MOST_IN_PROCESS:
        return keep(_records(stale, *shared))
    from impasto.runs.workers import Workers

    async def work(workers: Workers, batches: Iterator[Sequence[Stale]]) -> None:
        for batch in batches:
            keep(await workers.run(_records, batch, *shared))

    async def share_out() -> None:
        workers = Workers(len(stale))
        size = max(1, min(_BATCH, len(stale) // (16 * workers.count)))
        batches = (stale[start : start + size] for start in range(0, len(stale), size))
        try:
            await asyncio.gather(*(work(workers, batches) for _ in range(workers.count)))
        finally:
            await workers.close()

    return asyncio.run(share_out())


def _records(
    batch: Sequence[Stale], runs: Sequence[Path], out: Path, pages: bool
) -> dict[str, Record]:
    records = {}
    for key, folder, stamp, judge in batch:
        record = records[key] = Record(stamp=stamp)
        try:
            record.entry = entry = Entry.of(Episode(folder), key, judge)
        except ValueError as damage:
            record.problem = without_folders(describe(damage))
            continue
        write_thumbnails(out, entry)
        if pages:
            record.problem = write_episode(runs, out / "drawings" / entry.key, entry)
            record.has_page = True
    return records
