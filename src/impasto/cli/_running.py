"""What `run`, `demo` and `grade` do with a sweep and with its rows."""

from collections.abc import Sequence

import typer

from impasto.cli._signals import INTERRUPTED, pausing_on_signals
from impasto.cli._tables import print_json, print_summary, print_table
from impasto.runs.dry_run import planned_rows
from impasto.runs.job import Job
from impasto.runs.progress import Progress
from impasto.runs.results import Row
from impasto.runs.schedule import run_sweep
from impasto.runs.spending import cap_of, estimate_sentence
from impasto.runs.sweep import Sweep
from impasto.text import counted, dollars


def run_with_progress(sweep: Sweep, jobs: Sequence[Job]) -> tuple[list[Row], int]:
    """The rows and the exit code."""
    with Progress() as progress, pausing_on_signals(progress):
        rows = run_sweep(sweep, jobs, progress)
    return rows, exit_code(rows, progress)


def exit_code(rows: Sequence[Row], progress: Progress) -> int:
    if progress.interrupted:
        return INTERRUPTED
    return int(progress.had_problems or any(row.failures for row in rows))


def conclude(rows: Sequence[Row], code: int, as_json: bool) -> None:
    if as_json:
        print_json([row.model_dump(mode="json") for row in rows])
    elif rows:
        print_summary(rows)
    raise typer.Exit(code)


def print_dry_run(sweep: Sweep, jobs: Sequence[Job], as_json: bool) -> None:
    listed = planned_rows(sweep, jobs)
    if as_json:
        return print_json(listed)
    lines = [
        [
            row["task"],
            row["medium"],
            row["agent"] + (f" ({effort})" if (effort := row["settings"].get("effort")) else ""),
            row["status"] + ", outdated" * row["outdated"],
            str(row["repeat"]),
            dollars(row["estimated_cost"]),
        ]
        for row in listed
    ]
    print_table(["Task", "Medium", "Agent", "Status", "Repeat", "Rough cost"], lines, 4)
    cap = cap_of(sweep.plan.max_cost, sweep.plan.max_tokens)
    estimate = estimate_sentence([row["estimated_cost"] for row in listed], "episode", cap)
    return print(f"\n{counted(len(listed), 'episode')}. {estimate or 'Impasto pays nothing.'}")
