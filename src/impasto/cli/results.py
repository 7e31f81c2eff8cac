import sys
from typing import Annotated

from impasto.cli._options import AsJson, flag
from impasto.cli._site import ByLabels, Columns, Folders, OneJudge, RankBy
from impasto.errors import InputError


def command(
    folders: Folders,
    summary: Annotated[
        bool, flag("--summary", None, "With --json or --csv, print the leaderboard's rows.")
    ] = False,
    by: ByLabels = None,
    rank_by: RankBy = None,
    columns: Columns = None,
    as_json: AsJson = False,
    csv: Annotated[bool, flag("--csv", None, "Print CSV.")] = False,
    markdown: Annotated[bool, flag("--markdown", None, "Print the tables as Markdown.")] = False,
    latex: Annotated[bool, flag("--latex", None, "Print the tables as LaTeX (booktabs).")] = False,
    judge: OneJudge = None,
) -> None:
    """Print the results of one or more runs."""
    from impasto.cli._tables import print_json, print_summary
    from impasto.report.boards import Choices
    from impasto.report.latex import as_latex
    from impasto.report.summary import summary_of, summary_rows
    from impasto.report.tables import as_csv, as_markdown, summary_as_csv
    from impasto.runs.results import read_results
    from impasto.text import printable

    if as_json + csv + markdown + latex > 1:
        raise InputError("Choose just one of --json, --csv, --markdown and --latex.")
    rows, damaged = read_results(folders, judge)
    for problem in [*damaged.values(), *filter(None, (row.damage for row in rows))]:
        print(f"impasto: {printable(problem)}", file=sys.stderr)
    choices = Choices(rank_by, tuple(columns or ()), tuple(by or ()))
    wants_tables = summary or choices != Choices()
    if as_json and wants_tables:
        print_json(summary_rows(summary_of(rows, choices)))
    elif as_json:
        print_json([row.model_dump(mode="json") for row in rows])
    elif csv:
        print(summary_as_csv(summary_of(rows, choices)) if wants_tables else as_csv(rows), end="")
    elif markdown:
        print(as_markdown(summary_of(rows, choices)), end="")
    elif latex:
        print(as_latex(summary_of(rows, choices)), end="")
    else:
        print_summary(rows, choices)
