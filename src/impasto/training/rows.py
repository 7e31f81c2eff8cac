"""Prompts: rows of messages, pictures and the name of a task."""

import itertools
import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from io import BytesIO
from typing import Any

from PIL import Image

from impasto.adapters.chat import opening
from impasto.core.briefing import actions_for, briefing_for
from impasto.core.easel import Easel
from impasto.core.medium import find_medium, scorer_for
from impasto.core.source_check import cpu_limit
from impasto.core.task import Task
from impasto.errors import InputError
from impasto.imaging import Size
from impasto.suites.training import matching
from impasto.templates import fill
from impasto.training.completions import ONLY_FOR_TURNS
from impasto.training.own_pictures import Pictures, picture_files, without_evaluation_works
from impasto.training.parts import CPU_SECONDS
from impasto.training.task_names import TaskName

DEFAULT_COUNT = 1000

Row = dict[str, Any]


def prompts(
    medium: str = "ink",
    count: int | None = None,
    size: int | Size | str = 256,
    seed: int = 0,
    *,
    tier: int | None = None,
    where: Mapping[str, Any] | None = None,
    suite: str | None = None,
    pictures: Pictures | None = None,
    include_evaluation: bool = False,
    multi_turn: bool = False,
    instructions: str = "",
    max_actions: int | None = None,
    **options: Any,
) -> list[Row]:
    """Rows with `prompt` (messages), `images` (PIL images) and `task` (a string for `reward`).

    The tasks come from a suite's training seeds, 1,000 by default; `tier` and `where` choose them
    by their labels. With `pictures`, there is one task for each of those instead. `multi_turn`
    gives the prompts for `environment_factory`. Other keywords are the medium's options.
    """
    labels = {**(where or {}), **({} if tier is None else {"tier": tier})}
    first = TaskName.of(
        size, medium=medium, seed=seed, suite=suite or "", max_actions=max_actions, options=options
    )
    tasks = named_tasks(first, count, labels, pictures, include_evaluation)
    rows = (row_of(name, task, instructions, multi_turn) for name, task in tasks)
    # Pillow decodes a picture only when it is used, so the rows stay small until then.
    return [row | {"images": [Image.open(BytesIO(png)) for png in row["images"]]} for row in rows]


def named_tasks(
    first: TaskName,
    count: int | None,
    labels: Mapping[str, Any],
    pictures: Pictures | None,
    include_evaluation: bool,
) -> Iterator[tuple[str, Task]]:
    if count is not None and (not isinstance(count, int) or count < 0):
        raise InputError(f"The count must be a whole number of at least 0, not {count!r}.")
    if pictures is None:
        suite = first.suite or find_medium(first.medium).training_suite
        changes: Iterator[Row] = ({"suite": suite, "index": i} for i in itertools.count())
        count = DEFAULT_COUNT if count is None else count
    elif labels or first.suite:
        raise InputError("Your own pictures have no suite, tier or labels to choose by.")
    else:
        suffixes = find_medium(first.medium).target_suffixes
        paths = picture_files(pictures, suffixes)
        paths = paths if include_evaluation or suffixes else without_evaluation_works(paths)
        changes = ({"picture": str(path), "seed": 0} for path in paths)
    names = (first.model_copy(update=change) for change in changes)
    made = ((name, name.task()) for name in names)
    for name, task in itertools.islice(matching(made, lambda pair: pair[1].labels, labels), count):
        if scorer_for(task) is None:
            raise InputError(f"The task {task.id!r} has no likeness to reward.")
        yield str(name.model_copy(update={"version": name.version_of(task)})), task


def row_of(name: str, task: Task, instructions: str, multi_turn: bool) -> Row:
    """A row whose `images` are PNG files."""
    if not multi_turn and "one_shot" in type(task.settings).model_fields:
        task = replace(task, options={**task.options, "one_shot": True})
    with cpu_limit(CPU_SECONDS):
        easel, system = Easel(task), briefing_for(task, instructions)
        is_replaced = easel.instructions not in system
    if not (multi_turn or easel.is_one_shot or is_replaced):
        actions = actions_for(task)
        tools = [tool for tool in easel.tools if not issubclass(actions[tool.name], ONLY_FOR_TURNS)]
        system = fill(__package__, "one_reply.md", briefing=system, tools=tools, as_json=json.dumps)
    content = opening(easel)
    parts = [
        {"type": "text", "text": item} if isinstance(item, str) else {"type": "image"}
        for item in content
    ]
    return {
        "prompt": [
            {"role": "system", "content": [{"type": "text", "text": system}]},
            {"role": "user", "content": parts},
        ],
        "images": [item for item in content if isinstance(item, bytes)],
        "task": name,
    }
