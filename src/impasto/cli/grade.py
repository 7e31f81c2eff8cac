from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from impasto.cli import _judging as j
from impasto.cli import _options as o
from impasto.cli._options import flag

if TYPE_CHECKING:
    from impasto.runs.grade import GradingPlan
    from impasto.runs.results import Row


def command(
    folder: Annotated[Path, Argument(metavar="DIR", help="A run's folder, or one episode.")],
    metrics: o.Metrics = None,
    no_metrics: o.NoMetrics = None,
    judge: j.Judges = None,
    rubric: j.Rubrics = None,
    editor: Annotated[
        str | None, flag("--editor", "MODEL", "Let a model propose the editability probe's edits.")
    ] = None,
    redo_outdated: Annotated[
        bool,
        flag(
            "--redo-outdated", None, "Judge again where there is a newer rubric. This pays again."
        ),
    ] = False,
    batch_size: j.BatchSize = None,
    label: j.Label = None,
    base_url: o.BaseUrl = None,
    api_key_env: o.ApiKeyEnv = None,
    effort: o.Effort = None,
    price: o.PriceText = None,
    max_output_tokens: o.MaxOutputTokens = None,
    retries: o.Retries = None,
    max_cost: o.MaxCost = None,
    max_tokens: o.MaxTokens = None,
    dry_run: j.DryRun = False,
    scheduler: o.Scheduler = None,
    as_json: o.AsJson = False,
) -> None:
    """Score stored episodes again, or have a model judge them. No agent runs."""
    import asyncio

    from impasto.cli._running import conclude, exit_code
    from impasto.cli._signals import pausing_on_signals
    from impasto.core.metric import Grader
    from impasto.runs.grade import GradingPlan, grade_all
    from impasto.runs.progress import Progress
    from impasto.runs.results import read_results
    from impasto.runs.spending import cap_of

    judges, editing = j.judges_and_editor(
        judge or [],
        editor,
        label=label,
        base_url=base_url,
        api_key_env=api_key_env,
        price=price,
        effort=effort,
        retries=retries,
        max_output_tokens=max_output_tokens,
    )
    cap = cap_of(max_cost, max_tokens)
    grader = Grader(editor=editing, rubric=rubric and rubric.absolute(), batch_size=batch_size)
    rows, damaged = read_results(folder)
    plan = GradingPlan(rows, grader, judges, metrics or [], no_metrics or [], cap, redo_outdated)
    if dry_run:
        return _print_dry_run(plan, as_json)
    with Progress(grading=True) as progress, pausing_on_signals(progress):
        for problem in damaged.values():
            progress.problem(problem)
        rows = asyncio.run(grade_all(folder, plan, progress, scheduler))
    if len(judges) > 1 and not as_json:
        _print_panel(rows, plan)
    scored = [row for row in rows if row.status != "error"]
    return conclude(rows, exit_code(scored, progress), as_json)


def _print_dry_run(plan: "GradingPlan", as_json: bool) -> None:
    from impasto.cli._tables import print_json
    from impasto.text import counted

    if as_json:
        return print_json(
            [
                row.model_dump(include={"episode", "task", "medium", "agent"})
                | {"estimated_cost": plan.paid.costs[Path(row.episode)]}
                for row in plan.to_do
            ]
        )
    notes = " ".join(plan.paid.notes(plan.cap)) or "There is nothing to pay for."
    return print(f"{counted(len(plan.to_do), 'episode')}. {notes}")


def _print_panel(rows: Sequence["Row"], plan: "GradingPlan") -> None:
    from impasto.cli._verdicts import print_judges
    from impasto.core.episode import Episode
    from impasto.judge.asking import Judge
    from impasto.scoring.verdict_rows import verdict_rows

    names = {Judge(spec, plan.grader.caps).name for spec in plan.judges}
    notes = {row.episode: row.grades["judge"] for row in rows if "judge" in row.grades}
    print_judges(
        [
            row
            for row in verdict_rows(map(Episode, notes))
            if row["judge"] in names and row["rubric"] == notes[row["episode"]].basis.get("rubric")
        ]
    )
    print()
