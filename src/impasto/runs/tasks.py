"""The tasks that a plan asks for."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from impasto.core.medium import find_medium
from impasto.core.options import DEFAULT_MEDIUM, medium_for_target
from impasto.core.suite import Selection, Suite
from impasto.core.task import Task
from impasto.errors import InputError, suggest
from impasto.runs.plan import Plan
from impasto.suites.lookup import find_suite, target_task

logger = logging.getLogger(__name__)


def tasks_of(plan: Plan, on_missing: Callable[[str], None]) -> list[Task]:
    """`limit` counts tasks, each of which is then set in every medium."""
    if not (plan.suites or plan.targets or plan.prompts):
        raise InputError("There is nothing to draw: name a suite, a --target or a --prompt.")
    if plan.mask and not plan.targets:
        raise InputError("A --mask needs a --target to hide part of.")
    media = plan.media or [_default_medium(plan)]
    known = {medium: find_medium(medium).options.model_fields.keys() for medium in media}
    if unknown := sorted(plan.options.keys() - set().union(*known.values())):
        hint = suggest(unknown[0], set().union(*known.values()))
        raise InputError(f"There is no option {unknown[0]!r} in {' or '.join(known)}; {hint}")

    tasks: list[Task] = []
    for medium, names in known.items():
        # What could not be fetched for the first medium is not asked for again.
        is_first = medium == media[0]
        options = {name: value for name, value in plan.options.items() if name in names}
        selection = Selection(
            medium=medium,
            size=plan.size,
            seed=plan.seed,
            limit=plan.limit,
            where=plan.where,
            options=options,
            offline=plan.offline or not is_first,
            on_missing=on_missing if is_first else lambda _: None,
        )
        for task in islice(_tasks_in(plan, selection), plan.limit):
            find_medium(medium).check_task(task)
            budget = plan.max_actions or task.max_actions
            tasks.append(replace(task, max_actions=budget, options={**task.options, **options}))
    _warn_of_enlargement(tasks)
    return tasks


def _default_medium(plan: Plan) -> str:
    if plan.suites:
        return find_suite(plan.suites[0])[0].default_medium
    return medium_for_target(plan.targets[0]) if plan.targets else DEFAULT_MEDIUM


def _tasks_in(plan: Plan, selection: Selection) -> Iterator[Task]:
    for name in plan.suites:
        suite, subset = find_suite(name)
        wanted = replace(selection, subset=subset)
        if plan.task_ids:
            tasks = _named(suite, replace(wanted, limit=None), plan.task_ids)
        else:
            tasks = (task for task in suite.tasks(wanted) if selection.matches(task.labels))
        yield from (replace(task, headline=task.headline or suite.headline) for task in tasks)
    for target in plan.targets:
        yield target_task(target, selection, Path(plan.mask) if plan.mask else None)
    for prompt in plan.prompts:
        yield Task.from_prompt(prompt, selection.medium, size=selection.size)


def _named(suite: Suite, selection: Selection, ids: list[str]) -> Iterator[Task]:
    """Each is asked for alone, so that a suite need fetch nothing else."""
    known = {row["id"] for row in suite.listing(selection)}
    for name in ids:
        if name not in known:
            raise InputError(f"The suite has no task {name!r}; {suggest(name, known)[:300]}")
        tasks = suite.tasks(replace(selection, only=name))
        yield from islice((task for task in tasks if task.id == name), 1)


def _warn_of_enlargement(tasks: list[Task]) -> None:
    small = {
        task.title: original
        for task in tasks
        if max(original := task.provenance.get("original_size", task.size)) < max(task.size)
    }
    for title, (width, height) in islice(small.items(), 5):
        logger.warning(f"{title} is only {width}x{height}, and is enlarged to fit the canvas.")
    if len(small) > 5:
        logger.warning(f"So are {len(small) - 5} more targets.")
