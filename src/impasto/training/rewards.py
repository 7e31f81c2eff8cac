"""The reward of a completion, under TRL's signature and verl's."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from statistics import fmean
from typing import Any

from impasto.core.action import Call, RefusalError
from impasto.core.call_arguments import decode
from impasto.core.easel import MAX_IDLE_CALLS
from impasto.core.easel_state import EaselState
from impasto.core.medium import find_medium
from impasto.core.source_check import cpu_limit
from impasto.errors import InputError
from impasto.training.completions import Completion, calls_of
from impasto.training.parts import CPU_SECONDS, CallTally, RewardParts
from impasto.training.prepared import PreparedTask, prepared
from impasto.training.task_names import TaskName
from impasto.training.workers import in_processes, in_threads

GROUP = 16
"""The most completions of one task that go to a worker process together."""


def reward(
    prompts: Any = None,
    completions: Sequence[Completion] | None = None,
    completion_ids: Any = None,
    *,
    task: Sequence[str] | str | None = None,
    workers: int | None = None,
    log_metric: Callable[[str, float], None] | None = None,
    log_extra: Callable[[str, list[Any]], None] | None = None,
    **columns: Any,
) -> list[float]:
    """A reward from 0 to 1 for each completion. Give it to TRL's trainers as `reward_funcs`."""
    if completions is None or task is None:
        raise InputError("The reward needs `completions=` and the rows' `task=`.")
    found = _parts_of_all(completions, task, workers)
    if log_metric and found:
        numbers = [parts.numbers() for parts in found]
        for name in numbers[0]:
            log_metric(f"impasto/{name}", fmean(each[name] for each in numbers))
    if log_extra:
        for name in "stage", "likeness", "reason":
            log_extra(name, [getattr(parts, name) for parts in found])
    return [parts.reward for parts in found]


def reward_parts(
    completions: Sequence[Completion], task: Sequence[str] | str, *, workers: int | None = None
) -> list[dict[str, Any]]:
    """For each completion: reward, stage, likeness, closeness, actions, refused and reason."""
    return [asdict(parts) for parts in _parts_of_all(completions, task, workers)]


def compute_score(
    data_source: Any,
    solution_str: str,
    ground_truth: str,
    extra_info: Any = None,
    *,
    parts: bool = False,
    **_: Any,
) -> float | dict[str, float]:
    """verl's reward; `ground_truth` is a row's `task`. With `parts`, a dict that verl logs."""
    found = _parts(prepared(ground_truth), solution_str)
    return {"score": found.reward, **found.numbers()} if parts else found.reward


def _parts_of_all(
    completions: Sequence[Completion], task: Sequence[str] | str, workers: int | None
) -> list[RewardParts]:
    if isinstance(completions, str):
        raise InputError("`completions` must be a list, even of one text.")
    completions = list(completions)
    names = [task] * len(completions) if isinstance(task, str) else list(task)
    if len(names) != len(completions):
        raise InputError(f"There are {len(completions):,} completions but {len(names):,} tasks.")
    places: dict[str, list[int]] = {}
    for place, name in enumerate(names):
        places.setdefault(str(name), []).append(place)
    # A source is rendered in its engine's own processes, which threads can keep busy.
    are_sources = all(find_medium(TaskName.parse(name).medium).source for name in places)
    step, spread = (1, in_threads) if are_sources else (GROUP, in_processes)
    groups = [each[at : at + step] for each in places.values() for at in range(0, len(each), step)]
    jobs = [(names[group[0]], [completions[place] for place in group]) for group in groups]
    found: dict[int, RewardParts] = {}
    for group, parts in zip(groups, spread(_parts_of_group, jobs, workers), strict=True):
        found.update(zip(group, parts, strict=True))
    return [found[place] for place in range(len(completions))]


def _parts_of_group(job: tuple[str, list[Completion]]) -> list[RewardParts]:
    task = prepared(job[0])
    return [_parts(task, completion) for completion in job[1]]


def _parts(task: PreparedTask, completion: Completion) -> RewardParts:
    with cpu_limit(CPU_SECONDS):
        state, tally = EaselState(task.task), CallTally()
        broken_rule = _carry_out(calls_of(completion, task.medium.source), task, state, tally)
        if tally.changed and not broken_rule:
            broken_rule = state.canvas.verdict().disqualified
        return tally.parts(task, state.canvas, broken_rule)


def _carry_out(
    calls: Iterable[Call], task: PreparedTask, state: EaselState, tally: CallTally
) -> str | None:
    """As an easel does, but with no journal, and without rendering what a call would show.

    Returns the reason if an easel would end the episode as a forfeit.
    """
    budget, idle, idle_in_a_row = task.task.budget, 0, 0
    for tool, args in calls:
        kind, cost = task.actions.get(tool) if isinstance(tool, str) else None, 0
        try:
            if kind is None:
                raise RefusalError(f"There is no tool called {tool!r:.100}.")
            tally.tried |= kind.cost > 0
            action = kind.parse(decode(args))
            if (spends := action.spends()) > budget - tally.actions:
                raise RefusalError(f"That takes {spends} actions, more than are left.")
            tally.changed |= state.apply(action).changed
            cost = spends
        except RefusalError as refusal:
            tally.refuse(str(refusal))
        tally.actions += cost
        idle, idle_in_a_row = (idle, 0) if cost else (idle + 1, idle_in_a_row + 1)
        if state.stopped or tally.actions >= budget:
            break
        if idle_in_a_row >= MAX_IDLE_CALLS or idle >= MAX_IDLE_CALLS + 10 * budget:
            return f"It made {idle} calls that were free or refused."
    return None
