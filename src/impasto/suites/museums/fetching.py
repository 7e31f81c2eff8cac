"""Filling the cache: the museums side by side, and each one's works in turn."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from itertools import islice
from pathlib import Path
from queue import SimpleQueue
from typing import TypeVar

from filelock import FileLock
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from impasto.errors import InputError
from impasto.suites.museums import MUSEUM_NAMES
from impasto.suites.museums.bundle import Bundle, Source, SourceKind, stored_bundle, works_folder
from impasto.suites.museums.clients import MuseumClient, connect
from impasto.suites.museums.web import ChallengeError, OutageError, UnreachableError
from impasto.suites.museums.work import MuseumRecord, UnavailableError, Work, one_line

MAX_OUTAGES = 5
"""After this many in a row a museum is left alone until the next fetch."""
MAX_UNREACHABLE = 2
_MOST_NAMED = 5

T = TypeVar("T")


@dataclass
class FetchResult:
    """What became of some works, by their ids."""

    bundles: dict[str, Bundle] = field(default_factory=dict)
    missing: dict[str, str] = field(default_factory=dict)
    """The reason for each."""
    unreachable: set[str] = field(default_factory=set)
    """Those of the missing whose museum could not be reached."""
    downloaded: int = 0

    def problems(self, works: Sequence[Work]) -> list[str]:
        """A sentence for each work, but only one for a cause that many share."""
        by_reason: dict[str | None, list[Work]] = {}
        for work in works:
            if work.id in self.missing:
                reason = None if work.id in self.unreachable else self.missing[work.id]
                by_reason.setdefault(reason, []).append(work)
        sentences = []
        for reason, lacking in by_reason.items():
            if reason is None:
                causes = "; ".join(dict.fromkeys(self.missing[work.id] for work in lacking))
                reason = (
                    f"{one_line(causes)}. Check the network, or import an export from elsewhere"
                )
            elif len(lacking) <= _MOST_NAMED:
                sentences += [f"{work} is missing: {one_line(reason)}." for work in lacking]
                continue
            many = f"{len(lacking)} works, such as {lacking[0]}, are"
            who = many if len(lacking) > 1 else f"{lacking[0]} is"
            sentences.append(f"{who} missing: {one_line(reason)}.")
        return sentences


def take_stock(works: Sequence[Work], store: Path) -> FetchResult:
    fetched = FetchResult()
    for work in works:
        try:
            fetched.bundles[work.id] = stored_bundle(work, store)
        except UnavailableError as error:
            fetched.missing[work.id] = str(error)
    return fetched


def fetch(
    works: Sequence[Work], *, replace: bool = False, records: Sequence[MuseumRecord] = ()
) -> FetchResult:
    """Download what the cache lacks. `records` are fresh ones, which save a look-up each."""
    fetched = FetchResult() if replace else take_stock(works, works_folder())
    queues: dict[str, list[Work]] = {}
    for work in works:
        if work.id not in fetched.bundles:
            queues.setdefault(work.museum, []).append(work)
    known = {record.work.id: record for record in records}
    for work, outcome in _side_by_side(
        {museum: len(queue) for museum, queue in queues.items()},
        lambda client: _fetch_in_turn(client, queues[client.name], known, replace),
    ):
        if isinstance(outcome, UnavailableError):
            fetched.missing[work.id] = f"{outcome}{'; any earlier copy is kept' if replace else ''}"
            if isinstance(outcome, UnreachableError):
                fetched.unreachable.add(work.id)
        else:
            fetched.bundles[work.id] = outcome
            fetched.missing.pop(work.id, None)
            fetched.downloaded += 1
    return fetched


def search(words: str, museums: Sequence[str], limit: int) -> tuple[list[MuseumRecord], list[str]]:
    """Up to `limit` open paintings from each museum, and a sentence for each search that failed."""
    problems = []

    def results(client: MuseumClient) -> Iterator[MuseumRecord]:
        try:
            yield from islice(client.search(words), limit)
        except UnavailableError as error:
            problems.append(f"The search of {client.name} failed: {one_line(error)}.")

    records = list(_side_by_side(dict.fromkeys(museums, limit), results, "Searching "))
    return sorted(records, key=lambda record: museums.index(record.work.museum)), problems


def use_scan(work: Work, scan: Path) -> Bundle:
    """Let a user's own image stand in for the download."""
    with suppress(UnavailableError):
        work = work if work.title else stored_bundle(work, works_folder()).work
    source = Source(kind="own scan", rights="not checked", date=date.today().isoformat())
    return Bundle.create(works_folder() / work.id, work, source, scan, str(scan))


def _fetch_in_turn(
    client: MuseumClient, works: list[Work], records: Mapping[str, MuseumRecord], replace: bool
) -> Iterator[tuple[Work, Bundle | UnavailableError]]:
    drafts = works_folder() / ".drafts"
    drafts.mkdir(parents=True, exist_ok=True)
    outages: list[OutageError] = []
    # Works that failed longest ago go first, so that a few that always fail cannot block the rest.
    for work in sorted(works, key=lambda work: _modified(drafts / f"{work.id}.failed")):
        if sum(isinstance(outage, UnreachableError) for outage in outages) >= MAX_UNREACHABLE:
            yield work, outages[-1]
            continue
        if len(outages) >= MAX_OUTAGES:
            why = f"not tried, after {MAX_OUTAGES} failures in a row in which {outages[-1]}"
            yield work, OutageError(why)
            continue
        outcome: Bundle | UnavailableError
        try:
            # Two processes take turns, so that neither work nor the rate of requests is doubled.
            with FileLock(drafts / f"{client.name}.lock"):
                arrived = {} if replace else take_stock([work], works_folder()).bundles
                outcome = arrived.get(work.id) or _download(client, work, records, drafts)
            (drafts / f"{work.id}.failed").unlink(missing_ok=True)
            outages = []
        except UnavailableError as error:
            outcome = error
            outages = [*outages, error] if isinstance(error, OutageError) else []
            (drafts / f"{work.id}.failed").touch()
        yield work, outcome


def _download(
    client: MuseumClient, work: Work, records: Mapping[str, MuseumRecord], drafts: Path
) -> Bundle:
    try:
        record = records.get(work.id) or client.look_up(work.object_id)
        return _bundle(client, work, record, "download", drafts)
    except ChallengeError as challenge:
        if not (copy := client.commons_copies.get(work.object_id)):
            raise
        try:
            with connect("commons") as commons:
                return _bundle(commons, work, commons.look_up(copy), "Commons copy", drafts)
        except UnavailableError as error:
            raise ChallengeError(f"{challenge}; and for its copy on Commons, {error}") from None


def _bundle(
    client: MuseumClient, work: Work, record: MuseumRecord, kind: SourceKind, drafts: Path
) -> Bundle:
    source = Source(
        kind=kind,
        date=date.today().isoformat(),
        **record.model_dump(include={"rights", "url", "image_url", "credit_line"}),
    )
    reference = work.model_dump(include={"museum", "object_id"})
    facts = work if work.title else record.work.model_copy(update=reference)
    draft = drafts / f"{work.id}.part"
    client.download(record, draft)
    try:
        return Bundle.create(works_folder() / work.id, facts, source, draft, "the download")
    except InputError as error:
        raise UnavailableError(str(error).removesuffix(".")) from None
    finally:
        draft.unlink()


def _modified(path: Path) -> int:
    try:
        return path.stat().st_mtime_ns
    except FileNotFoundError:
        return 0


def _side_by_side(
    totals: Mapping[str, int], job: Callable[[MuseumClient], Iterator[T]], verb: str = ""
) -> Iterator[T]:
    """Run a job at each museum at once, with a progress bar each, and yield what they yield."""
    if not totals:
        return
    events: SimpleQueue[tuple[str, T] | Exception | None] = SimpleQueue()
    abandoned = threading.Event()

    def visit(museum: str) -> None:
        try:
            with connect(museum) as client:
                for item in job(client):
                    events.put((museum, item))
                    if abandoned.is_set():
                        break
            events.put(None)
        except Exception as error:
            events.put(error)

    columns = "{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as progress:
        bars = {m: progress.add_task(verb + MUSEUM_NAMES[m], total=n) for m, n in totals.items()}
        for museum in totals:
            # Daemons, so that Ctrl-C does not wait on a slow server. Every write is atomic.
            threading.Thread(target=visit, args=[museum], daemon=True).start()
        try:
            for _ in totals:
                while (event := events.get()) is not None:
                    if isinstance(event, Exception):
                        raise event
                    progress.advance(bars[event[0]])
                    yield event[1]
        finally:
            abandoned.set()
