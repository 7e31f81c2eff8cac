"""One episode of a run: from its task to its end."""

import asyncio
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from impasto.core.agent import AgentSpec, Entrant
from impasto.core.easel import Easel
from impasto.core.spec import Spec
from impasto.core.task import Task
from impasto.core.wallet import PausedError
from impasto.errors import describe
from impasto.models.ledger import Allowance
from impasto.runs.entrants import find_entrant


@dataclass(frozen=True)
class Job:
    """Picklable, so that any process that sees the folder can run it."""

    task: Task
    agent: AgentSpec
    spec: Spec
    folder: Path


def jobs_of(
    tasks: Iterable[Task], entrants: list[Entrant], repeats: Iterable[int], out: Path
) -> list[Job]:
    """Agents take turns on each task, so that a run that is cut short still compares them."""
    pairs = [(task, entrant, entrant.identity(task)) for task in tasks for entrant in entrants]
    jobs = []
    for repeat in repeats:
        for task, entrant, identity in pairs:
            spec = Spec.of(task, identity, repeat)
            jobs.append(Job(task, entrant.spec, spec, spec.folder_in(out.absolute())))
    return jobs


async def play(
    job: Job,
    entrant: Entrant,
    allowance: Allowance,
    watch: Callable[[Easel], None] | None = None,
) -> None:
    """Take the episode as far as it will go. Raises only if it cannot be recorded."""
    easel = await asyncio.to_thread(
        Easel,
        job.task,
        job.folder,
        agent=job.spec.agent,
        repeat=job.spec.repeat,
        rewind=entrant.local,
    )
    try:
        if watch:
            watch(easel)
        began = time.monotonic() - easel.result.seconds
        wallet = replace(allowance, spent=easel.result.cost or 0.0, began=began)
        try:
            if not easel.done:
                await entrant.agent(job.task, wallet)(easel)
            await asyncio.to_thread(easel.end, "finished", "It returned.")
        except PausedError as pause:
            await asyncio.to_thread(easel.end, "paused", str(pause))
        except (Exception, SystemExit) as error:
            await asyncio.to_thread(easel.end, "error", describe(error))
    finally:
        with suppress(OSError):
            easel.close()


def play_here(job: Job, allowance: Allowance) -> None:
    """`play` for a worker, which has no event loop of its own."""

    async def alone() -> None:
        entrant = find_entrant(job.agent)
        try:
            await play(job, entrant, allowance)
        finally:
            await entrant.close()

    asyncio.run(alone())


def preflight_here(agent: AgentSpec) -> None:
    async def alone() -> None:
        entrant = find_entrant(agent)
        try:
            await entrant.preflight()
        finally:
            await entrant.close()

    asyncio.run(alone())
