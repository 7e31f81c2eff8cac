import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Option

from impasto.cli._options import Overwrite
from impasto.cli._site import Folders, OneJudge, RankBy
from impasto.errors import missing_extra


def command(
    folders: Folders,
    out: Annotated[Path, Option("-o", "--out", metavar="DIR", help="The folder to write to.")],
    rank_by: RankBy = None,
    judge: OneJudge = None,
    overwrite: Overwrite = False,
) -> None:
    """Write every chart as SVG and PDF, with its data as CSV, and contact sheets."""
    if find_spec("matplotlib") is None:
        raise missing_extra("Writing charts", "charts")
    from impasto.report.boards import Choices, boards_of
    from impasto.report.chart_files import write_charts
    from impasto.report.entries import read_entries
    from impasto.text import printable

    entries, problems = read_entries(folders, judge)
    for problem in problems:
        print(f"impasto: {printable(problem)}", file=sys.stderr)
    for path in write_charts(boards_of(entries, Choices(rank_by)), out, overwrite):
        print(path)
