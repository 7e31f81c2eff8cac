import sys
from pathlib import Path
from typing import Annotated

from typer import Argument

from impasto.cli._options import AsJson, flag
from impasto.cli._site import OneJudge, require_judge
from impasto.errors import InputError


def command(
    folder: Annotated[Path, Argument(metavar="DIR", help="A run's folder, or one episode.")],
    as_json: AsJson = False,
    csv: Annotated[bool, flag("--csv", None, "Print a line of CSV for each episode.")] = False,
    markdown: Annotated[bool, flag("--markdown", None, "Print the leaderboard's tables.")] = False,
    judge: OneJudge = None,
) -> None:
    """Print a run's results."""
    from impasto.cli._tables import print_json, print_summary
    from impasto.runs.results import read_results

    if as_json + csv + markdown > 1:
        raise InputError("Choose just one of --json, --csv and --markdown.")
    rows, damaged = read_results(folder, judge)
    require_judge(rows, judge)
    for problem in damaged.values():
        print(f"impasto: {problem}", file=sys.stderr)
    if as_json:
        print_json([row.model_dump(mode="json") for row in rows])
    elif csv or markdown:
        from impasto.report.tables import as_csv, as_markdown

        print((as_csv if csv else as_markdown)(rows), end="")
    else:
        print_summary(rows)
