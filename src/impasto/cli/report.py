from pathlib import Path
from typing import Annotated

from typer import Argument

from impasto.cli._site import OneJudge, RankBy, SiteFolder, write_report


def command(
    folder: Annotated[Path, Argument(metavar="DIR", help="A run's folder, or one episode.")],
    out: SiteFolder = None,
    judge: OneJudge = None,
    rank_by: RankBy = None,
) -> None:
    """Write a run's leaderboard and gallery as a static site."""
    print(write_report(folder, out, judge, rank_by))
