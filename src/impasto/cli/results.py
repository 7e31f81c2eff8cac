import sys
from pathlib import Path
from typing import Annotated

from typer import Argument

from impasto.cli._options import AsJson


def command(
    folder: Annotated[Path, Argument(metavar="DIR", help="A run's folder, or one episode.")],
    as_json: AsJson = False,
) -> None:
    """Print a run's results."""
    from impasto.cli._tables import print_json, print_summary
    from impasto.runs.results import read_results

    rows, damaged = read_results(folder)
    for problem in damaged.values():
        print(f"impasto: {problem}", file=sys.stderr)
    if as_json:
        print_json([row.model_dump(mode="json") for row in rows])
    else:
        print_summary(rows)
