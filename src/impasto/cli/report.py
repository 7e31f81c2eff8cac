from impasto.cli._site import ByLabels, Columns, Folders, OneJudge, RankBy, SiteFolder, write_report


def command(
    folders: Folders,
    out: SiteFolder = None,
    by: ByLabels = None,
    rank_by: RankBy = None,
    columns: Columns = None,
    judge: OneJudge = None,
) -> None:
    """Write the leaderboard and gallery of one or more runs as a static site."""
    from impasto.report.boards import Choices

    choices = Choices(rank_by, tuple(columns or ()), tuple(by or ()))
    print(write_report(folders, out, judge, choices))
