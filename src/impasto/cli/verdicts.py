from pathlib import Path
from typing import Annotated

from typer import Argument

from impasto.cli._options import AsJson, flag
from impasto.errors import InputError


def command(
    folders: Annotated[
        list[Path], Argument(metavar="DIR...", help="The folders of runs or of episodes.")
    ],
    csv: Annotated[bool, flag("--csv", None, "Print a line of CSV for each verdict.")] = False,
    as_json: AsJson = False,
) -> None:
    """Compare the judges and people who judged a run, or export their single verdicts."""
    from impasto.cli._judging import fail_with
    from impasto.cli._tables import print_json
    from impasto.cli._verdicts import print_judges
    from impasto.core.episode import Episode
    from impasto.report.tables import csv_of
    from impasto.runs.results import read_results
    from impasto.scoring.verdict_rows import verdict_rows

    if csv and as_json:
        raise InputError("Choose just one of --json and --csv.")
    episodes, damaged = read_results(folders)
    rows = verdict_rows(Episode(row.episode) for row in episodes)
    if not rows:
        raise InputError("No picture here has been judged; use `impasto grade --judge MODEL`.")
    # An export is made to be shared, so it holds no path of this machine.
    exported = [row | {"episode": Path(row["episode"]).name} for row in rows]
    if as_json:
        print_json(exported)
    elif csv:
        print(csv_of(exported), end="")
    else:
        print_judges(rows)
    fail_with(list(damaged.values()))
