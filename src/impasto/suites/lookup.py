"""From what a user types to a suite, or to one task."""

import re
from pathlib import Path

from impasto.core.plugins import SUITES, as_instance
from impasto.core.suite import Selection, Suite
from impasto.core.task import Task, file_task
from impasto.errors import InputError, suggest


def find_suite(text: str) -> tuple[Suite, str | None]:
    """A suite and its subset, from `NAME`, `NAME:SUBSET`, `python:module:object` or a path."""
    name, _, subset = (text, "", "") if text.startswith("python:") else text.partition(":")
    try:
        found = SUITES.find(name)
    except InputError:
        if text.startswith("python:") or not (Path(text).exists() or set(text) & set("./\\")):
            raise
        return _suite_at(Path(text)), None
    suite: Suite = as_instance(found, Suite, text)
    if subset and subset not in suite.subsets:
        raise InputError(f"{name} has no subset {subset!r}; {suggest(subset, suite.subsets)}")
    return suite, subset or None


def target_task(target: str, selection: Selection, mask: Path | None = None) -> Task:
    """The task for a file, or for a museum's work such as `met:436532`."""
    from impasto.suites.museums import is_work_reference, work_task

    if is_work_reference(target) and not Path(target).exists():
        task = work_task(target, selection)
    else:
        task = file_task(Path(target), selection.medium, selection.size, selection.options)
    if mask is None:
        return task
    from impasto.suites.inpainting import inpainting

    return inpainting(task, mask)


def is_evaluation_task(suite: str | None, task_id: str) -> bool:
    """Whether a stored task is on a named suite's frozen list, on which models are ranked."""
    named = re.fullmatch(r"(.+)-v\d+", suite or "")
    is_seeded = re.search(r"-v\d+-(seed|train)-?\d+-", task_id)
    return bool(named and named[1] in SUITES.names() and not is_seeded)


def _suite_at(path: Path) -> Suite:
    from impasto.suites.museums import suite_at
    from impasto.suites.user import load_user_suite

    return suite_at(path) or load_user_suite(path)
