import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit

from impasto.cli import _options as o
from impasto.errors import InputError, suggest

if TYPE_CHECKING:
    from collections.abc import Sequence

    from impasto.core.suite import Selection
    from impasto.suites.museums.suite import MuseumSuite
    from impasto.suites.museums.work import MuseumRecord

_SEARCHED = ["met", "cleveland", "aic"]
_FOUND_EACH = 10


def command(
    name: Annotated[
        str | None,
        Argument(metavar="[SUITE]", help="A suite, a saved search, or a work such as met:436532."),
    ] = None,
    where: o.Where = None,
    limit: o.Limit = None,
    export: Annotated[
        Path | None, o.flag("--export", "DIR|ZIP", "Also copy the bundles here.")
    ] = None,
    import_: Annotated[
        Path | None, o.flag("--import", "DIR|ZIP", "Add exported bundles to the cache.")
    ] = None,
    verify: Annotated[
        bool, o.flag("--verify", None, "Only check SUITE's bundles, or those at a path.")
    ] = False,
    scan: Annotated[
        Path | None, o.flag("--scan", "FILE", "Use your own image of the work.")
    ] = None,
    search: Annotated[
        str | None, o.flag("--search", "WORDS", "Make a suite from a search of museums.")
    ] = None,
    museums: Annotated[
        list[str] | None, o.flag("--museum", "NAME", "Search met, cleveland, aic or tepapa.")
    ] = None,
    out: Annotated[Path | None, o.flag("--out", "FILE", "Save the search's suite here.")] = None,
    replace: Annotated[bool, o.flag("--replace", None, "Replace what is already there.")] = False,
    offline: Annotated[bool, o.flag("--offline", None, "Use only the cache.")] = False,
) -> None:
    """Download a suite's paintings, or copy them between machines as bundles."""
    from impasto.core.suite import Selection

    if limit is not None and limit < 1:
        raise InputError(f"--limit must be at least 1, not {limit}.")
    if [name, search, import_].count(None) != 2:
        raise InputError(
            "Give exactly one of: a suite (such as core), a work, --search or --import."
        )
    given = {"--where": where, "--limit": limit, "--export": export, "--verify": verify}
    given |= {"--scan": scan, "--museum": museums, "--out": out, "--replace": replace}
    used = {flag for flag, value in {**given, "--offline": offline}.items() if value}

    if import_ is not None:
        _allow(used, "--import", "--replace", "--offline")
        problems = _inspect(import_, importing=True, replace=replace)
    elif search is not None:
        _allow(used, "--search", "--limit", "--museum", "--out", "--export", "--replace")
        problems = _search(search, museums or _SEARCHED, limit or _FOUND_EACH, out, export, replace)
    elif name and scan:
        _allow(used, "a work with --scan", "--scan", "--replace", "--offline")
        problems = _use_scan(name, scan)
    elif name and verify and _is_export(name):
        _allow(used, "verifying a path", "--verify", "--offline")
        problems = _inspect(Path(name), importing=False, replace=False)
    else:
        change = ["--verify", "--offline"] if verify or offline else ["--replace"]
        what = "--verify" if verify else "--offline" if offline else "a suite"
        _allow(used, what, "--where", "--limit", "--export", *change)
        suite = _suite(name or "", Selection(where=o.labels_from(where), limit=limit))
        problems = _fetch(suite, export, offline=offline or verify, replace=replace)
    for problem in problems:
        print(f"impasto: {problem}", file=sys.stderr)
    raise Exit(1 if problems else 0)


def _allow(used: set[str], purpose: str, *allowed: str) -> None:
    if extra := sorted(used.difference(allowed)):
        raise InputError(f"{extra[0]} does not go with {purpose}.")


def _is_export(name: str) -> bool:
    from impasto.core.plugins import SUITES

    return Path(name).exists() and Path(name).suffix != ".json" and name not in SUITES.names()


def _suite(name: str, selection: "Selection") -> "MuseumSuite":
    from dataclasses import replace

    from impasto.files import slug
    from impasto.suites.lookup import find_suite
    from impasto.suites.museums import is_work_reference
    from impasto.suites.museums.manifest import Manifest, find_work
    from impasto.suites.museums.suite import MuseumSuite

    if is_work_reference(name):
        return MuseumSuite(Manifest(name=slug(name), works=(find_work(name),)))
    suite, subset = find_suite(name)
    if not isinstance(suite, MuseumSuite):
        print(f"{name} has no paintings to download.")
        raise Exit
    return MuseumSuite(suite.manifest.narrowed(replace(selection, subset=subset)), suite.store)


def _fetch(
    suite: "MuseumSuite",
    export: Path | None,
    *,
    offline: bool = False,
    replace: bool = False,
    records: "Sequence[MuseumRecord]" = (),
) -> list[str]:
    from impasto.suites.museums.fetching import fetch
    from impasto.suites.museums.portable import check_export, export_bundles

    works = suite.manifest.works
    if export:
        check_export(export)
    if offline or suite.store:
        fetched = suite.obtain(works, offline=True)
    else:
        fetched = fetch(works, replace=replace, records=records)
    counts = f"{len(fetched.bundles)} of {len(works)} works ready, {fetched.downloaded} new"
    print(f"{counts}, in {suite.folder}")
    if export and (fetched.bundles or not works):
        export_bundles(suite.manifest, suite.folder, export)
        print(f"Exported to {export}")
    return fetched.problems(works)


def _search(
    words: str, museums: list[str], limit: int, out: Path | None, export: Path | None, replace: bool
) -> list[str]:
    from impasto.files import slug
    from impasto.suites.museums import MUSEUM_NAMES
    from impasto.suites.museums.fetching import search
    from impasto.suites.museums.manifest import Manifest
    from impasto.suites.museums.suite import MuseumSuite
    from impasto.suites.museums.work import one_line

    if not (words := one_line(words)):
        raise InputError("--search needs some words, such as harbour.")
    for museum in museums:
        if museum not in MUSEUM_NAMES:
            hint = suggest(museum, MUSEUM_NAMES)
            raise InputError(f"There is no museum called {museum!r}; {hint}")
    out = out or Path(f"{slug(words)}.works.json")
    if out.suffix != ".json":
        raise InputError(f"--out must name a .json file, not {out}.")
    if out.exists() and not replace:
        raise InputError(f"{out} exists; run `impasto fetch {out}`, or search with --replace.")
    records, problems = search(words, museums, limit)
    if not records:
        return [*problems, f"No public-domain painting was found for {words!r}."]
    manifest = Manifest(
        name=f"search-{slug(out.name.partition('.')[0])}",
        description=f"Paintings found by a search for {words!r}.",
        works=tuple(record.work for record in records),
    )
    manifest.write(out)
    print(f"Saved {len(records)} works; draw them with `impasto run {out}`.")
    return problems + _fetch(MuseumSuite(manifest), export, records=records)


def _use_scan(reference: str, scan: Path) -> list[str]:
    from impasto.suites.museums.fetching import use_scan
    from impasto.suites.museums.manifest import find_work

    bundle = use_scan(find_work(reference), scan)
    print(f"{scan} is now used as the picture of {bundle.work}.")
    return []


def _inspect(path: Path, *, importing: bool, replace: bool) -> list[str]:
    from impasto.suites.museums.bundle import works_folder
    from impasto.suites.museums.portable import verify_bundles

    found = verify_bundles(path, works_folder() if importing else None, replace=replace)
    outcome = f"imported into {works_folder()}" if importing else "sound"
    print(f"{len(found.sound)} of {len(found.sound) + len(found.problems)} bundles {outcome}")
    return found.problems
