from pathlib import Path
from typing import Annotated

from typer import Argument

from impasto.cli import _options as o
from impasto.cli._options import flag


def command(
    folder: Annotated[Path, Argument(metavar="DIR", help="A run's folder, or one episode.")],
    metrics: o.Metrics = None,
    no_metrics: o.NoMetrics = None,
    judge: Annotated[
        str | None, flag("--judge", "MODEL", "Judge the pictures against their rubrics.")
    ] = None,
    rubric: Annotated[Path | None, flag("--rubric", "FILE", "Judge by this rubric.")] = None,
    editor: Annotated[
        str | None, flag("--editor", "MODEL", "Let a model propose the editability probe's edits.")
    ] = None,
    base_url: o.BaseUrl = None,
    api_key_env: o.ApiKeyEnv = None,
    effort: o.Effort = None,
    price: o.PriceText = None,
    max_output_tokens: o.MaxOutputTokens = None,
    retries: o.Retries = None,
    max_cost: o.MaxCost = None,
    max_tokens: o.MaxTokens = None,
    scheduler: o.Scheduler = None,
    as_json: o.AsJson = False,
) -> None:
    """Score stored episodes again, or have a model judge them. No agent runs."""
    import asyncio

    from impasto.cli._running import conclude, exit_code
    from impasto.cli._signals import pausing_on_signals
    from impasto.core.metric import Grader
    from impasto.runs.grade import grade_all
    from impasto.runs.progress import Progress
    from impasto.runs.results import read_results
    from impasto.runs.spending import cap_of

    settings = {
        "base_url": base_url,
        "api_key_env": api_key_env,
        "price": price,
        "effort": effort,
        "retries": retries,
        "max_output_tokens": max_output_tokens,
    }
    models = o.models_from([*filter(None, (judge, editor))], **settings)
    cap = cap_of(max_cost, max_tokens)
    grader = Grader(
        judge=models[0] if judge else None,
        editor=models[-1] if editor else None,
        rubric=rubric.absolute() if rubric else None,
    )
    rows, damaged = read_results(folder)
    with Progress(grading=True) as progress, pausing_on_signals(progress):
        for problem in damaged.values():
            progress.problem(problem)
        work = grade_all(
            folder,
            rows,
            metrics or [],
            grader,
            progress,
            cap=cap,
            skipped=no_metrics or [],
            scheduler=scheduler,
        )
        rows = asyncio.run(work)
    scored = [row for row in rows if row.status != "error"]
    conclude(rows, exit_code(scored, progress), as_json)
