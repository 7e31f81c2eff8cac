from pathlib import Path
from typing import Annotated

from typer import Argument

from impasto.cli import _options as o
from impasto.cli._options import flag


def command(
    folder: Annotated[Path, Argument(metavar="DIR", help="A run's folder, or one episode.")],
    metrics: o.Metrics = None,
    judge: Annotated[
        str | None, flag("--judge", "MODEL", "Judge the pictures against their rubrics.")
    ] = None,
    rubric: Annotated[Path | None, flag("--rubric", "FILE", "Judge by this rubric.")] = None,
    editor: Annotated[
        str | None, flag("--editor", "MODEL", "Let a model propose the editability probe's edits.")
    ] = None,
    base_url: o.BaseUrl = None,
    effort: o.Effort = None,
    price: o.PriceText = None,
    max_output_tokens: o.MaxOutputTokens = None,
    retries: o.Retries = None,
    max_cost: o.MaxCost = None,
    scheduler: o.Scheduler = None,
    as_json: o.AsJson = False,
) -> None:
    """Score stored episodes again, or have a model judge them. No agent runs."""
    import asyncio

    from impasto.cli._progress import Progress
    from impasto.cli._running import conclude, exit_code
    from impasto.core.metric import Grader
    from impasto.runs.grade import grade_all
    from impasto.runs.results import read_results

    settings = {
        "base_url": base_url,
        "effort": effort,
        "retries": retries,
        "max_output_tokens": max_output_tokens,
    }
    grader = Grader(
        judge=o.model_from(judge, price, **settings) if judge else None,
        editor=o.model_from(editor, price, **settings) if editor else None,
        rubric=rubric.absolute() if rubric else None,
    )
    rows, damaged = read_results(folder)
    with Progress() as progress:
        for problem in damaged.values():
            progress.problem(problem)
        work = grade_all(
            folder, rows, metrics or [], grader, progress, max_cost=max_cost, scheduler=scheduler
        )
        rows = asyncio.run(work)
    scored = [row for row in rows if row.status != "error"]
    conclude(rows, exit_code(scored, progress), as_json)
