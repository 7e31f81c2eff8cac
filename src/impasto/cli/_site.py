"""What `report`, `view`, `demo` and `results` share."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from impasto.cli._options import flag
from impasto.errors import InputError

if TYPE_CHECKING:
    from impasto.report.boards import Choices
    from impasto.runs.results import Row

OneJudge = Annotated[
    str | None,
    flag("--judge", "MODEL", "Show this judge's grades; by default, whoever graded most."),
]
RankBy = Annotated[
    str | None, flag("--rank-by", "SCORE", "Rank by this score, instead of the suite's headline.")
]
Folders = Annotated[
    list[Path], Argument(metavar="DIR...", help="The folders of runs or of episodes.")
]
ByLabels = Annotated[
    list[str] | None, flag("--by", "LABEL", "Make a table for each value of a label, such as tier.")
]
Columns = Annotated[
    list[str] | None, flag("--column", "SCORE", "Show this score, instead of the usual ones.")
]
SiteFolder = Annotated[
    Path | None, flag("--out", "SITE", "The site's folder; DIR/report by default.")
]


def require_judge(rows: Iterable["Row"], judge: str | None) -> None:
    if judge and not any(note.basis.get("judge") for row in rows for note in row.grades.values()):
        raise InputError(f"No episode was judged by {judge!r}; see `grades` in `results --json`.")


def write_report(
    folders: Path | list[Path],
    out: Path | None = None,
    judge: str | None = None,
    choices: "Choices | None" = None,
) -> Path:
    """Build the site with a progress bar, and return its front page."""
    from rich.console import Console
    from rich.progress import Progress

    from impasto.report.site import Site
    from impasto.text import printable

    site, console = Site(folders, out, judge, choices), Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task("Writing the report", total=None)
        front = site.build(lambda done, total: progress.update(bar, completed=done, total=total))
    for episode, problem in site.problems.items():
        print(printable(f"impasto: {episode} is shown as damaged: {problem}"), file=sys.stderr)
    require_judge((entry.row for board in site.boards for entry in board.entries), judge)
    return front
