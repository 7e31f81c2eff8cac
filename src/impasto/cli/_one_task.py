"""Choosing the one task that `mcp` or `play` poses."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument

from impasto.cli._options import MEDIUM_HELP, flag, options_from
from impasto.errors import InputError

if TYPE_CHECKING:
    from impasto.core.task import Task

SuiteName = Annotated[str | None, Argument(metavar="[SUITE]", help="A suite to take a task from.")]
TaskId = Annotated[str | None, flag("--task", "ID", "The suite's task; its first by default.")]
Target = Annotated[str | None, flag("--target", "FILE", "A picture or a mesh to copy.")]
Prompt = Annotated[str | None, flag("--prompt", "TEXT", "Words that say what to draw.")]
Mask = Annotated[
    Path | None, flag("--mask", "FILE", "A picture that is white where the agent must fill in.")
]
MediumName = Annotated[str | None, flag("--medium", "NAME", MEDIUM_HELP)]
Label = Annotated[str | None, flag("--label", "NAME", "The agent's name in results.")]
Out = Annotated[Path, flag("--out", "DIR", "The run's folder; runs by default.")]


def one_task(
    suite: str | None,
    task_id: str | None,
    target: str | None,
    prompt: str | None,
    medium: str | None,
    options: list[str] | None,
    **settings: Any,
) -> "Task":
    from impasto.core.suite import refuse_missing
    from impasto.runs.plan import Plan
    from impasto.runs.tasks import tasks_of

    chosen = {"suites": suite, "targets": target, "prompts": prompt}
    given: dict[str, Any] = {name: value for name, value in chosen.items() if value is not None}
    if len(given) != 1:
        raise InputError("Name one thing to draw: a suite, a --target or a --prompt.")
    given |= {"media": medium or [], "options": options_from(options), "limit": 1}
    if task_id:
        given["task_ids"] = task_id
    if not (tasks := tasks_of(Plan.parse(given | settings), refuse_missing)):
        raise InputError(f"{suite} has no task.")
    return tasks[0].checked()
