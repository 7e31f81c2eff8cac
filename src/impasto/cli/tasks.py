from itertools import islice
from typing import Annotated

from typer import Argument

from impasto.cli import _options as o

_MOST_COLUMNS = 8


def command(
    name: Annotated[
        str | None, Argument(metavar="[SUITE]", help="A suite, a folder or a TOML file.")
    ] = None,
    limit: o.Limit = None,
    where: o.Where = None,
    seed: o.Seed = None,
    as_json: o.AsJson = False,
) -> None:
    """List the suites, or one suite's tasks. Downloads nothing."""
    from impasto.cli._tables import print_json, print_table
    from impasto.core.plugins import SUITES
    from impasto.core.suite import Selection
    from impasto.errors import InputError
    from impasto.suites.lookup import find_suite

    if limit is not None and limit < 1:
        raise InputError(f"--limit must be at least 1, not {limit}.")
    if name is None:
        rows = [{"name": n, "description": find_suite(n)[0].description} for n in SUITES.names()]
    else:
        suite, subset = find_suite(name)
        selection = Selection(
            medium=suite.default_medium,
            subset=subset,
            seed=seed,
            limit=limit,
            where=o.labels_from(where),
        )
        rows = list(islice(filter(selection.matches, suite.listing(selection)), limit))
    if as_json:
        return print_json(rows)
    plain = (key for row in rows for key, value in row.items() if isinstance(value, str | int))
    columns = list(dict.fromkeys(plain))[:_MOST_COLUMNS]
    lines = [[str(row.get(column) or "")[:110] for column in columns] for row in rows]
    print_table([column.replace("_", " ").capitalize() for column in columns], lines, len(columns))
    return print(f"\n{len(rows):,} {'tasks' if name else 'suites'}.")
