"""What `run`, `demo` and `grade` do with a sweep and with its rows."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import typer

from impasto.cli._progress import Progress
from impasto.cli._tables import dollars, print_json, print_summary, print_table
from impasto.core.agent_spec import AgentSpec
from impasto.core.events import FINAL
from impasto.runs.job import Job
from impasto.runs.limits import INTERRUPTED
from impasto.runs.plan import Plan, located_agent
from impasto.runs.plan_file import is_plan_file, read_plan
from impasto.runs.printing_machines import is_batch_file, read_batch
from impasto.runs.results import Row
from impasto.runs.schedule import result_of, run_sweep, stored_episode
from impasto.runs.sweep import Sweep


def plans_from(
    source: str | None, flags: dict[str, Any], agent_settings: dict[str, Any]
) -> list[Plan]:
    """Flags override a file's keys, except that options and labels add to them."""
    if source and is_batch_file(Path(source)):
        plans = read_batch(Path(source))
    elif source and is_plan_file(Path(source)):
        plans = [read_plan(Path(source))]
    else:
        plans = [Plan(suites=[source] if source else [])]
    given = {name: value for name, value in flags.items() if value not in (None, [], {})}
    settings = {name: value for name, value in agent_settings.items() if value is not None}
    merged = []
    for plan in plans:
        agents = [AgentSpec(name=name) for name in given.get("agents", [])] or plan.agents
        fields = dict(plan) | given
        fields["options"] = plan.options | given.get("options", {})
        fields["where"] = plan.where | given.get("where", {})
        fields["agents"] = [
            located_agent(agent, Path()).model_dump() | settings
            for agent in agents or [AgentSpec(name="baseline")]
        ]
        merged.append(Plan.parse(fields))
    return merged


def run_with_progress(
    sweep: Sweep, jobs: Sequence[Job], scheduler: str | None = None
) -> tuple[list[Row], int]:
    """The rows and the exit code."""
    with Progress() as progress:
        for problem in sweep.missing:
            progress.problem(problem)
        rows = asyncio.run(run_sweep(sweep, jobs, progress, scheduler))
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
    listed: list[dict[str, Any]] = []
    for job in jobs:
        episode = stored_episode(job)
        status = result_of(episode).status if episode else "new"
        listed.append(
            {
                "episode": str(job.folder),
                "task": job.spec.task,
                "medium": job.spec.medium,
                "agent": job.spec.agent.name,
                "repeat": job.spec.repeat,
                "status": status,
                "estimated_cost": 0.0 if status in FINAL else sweep.factory(job).estimate(job.task),
            }
        )
    if as_json:
        return print_json(listed)
    columns = ("task", "medium", "agent", "status", "repeat")
    lines = [[*(str(row[c]) for c in columns), dollars(row["estimated_cost"])] for row in listed]
    print_table([*map(str.title, columns), "Rough cost"], lines, 4)
    costs = [row["estimated_cost"] for row in listed]
    unknown = f", besides {costs.count(None)} of unknown price" if None in costs else ""
    total = dollars(sum(cost or 0 for cost in costs))
    return print(f"\n{len(listed):,} episodes: roughly {total} if each uses its budget{unknown}.")
