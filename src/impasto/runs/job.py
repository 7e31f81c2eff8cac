"""One episode of a run: from its task to its end."""

import asyncio
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from impasto.core.agent import AgentFactory
from impasto.core.agent_spec import AgentSpec
from impasto.core.caps import PausedError
from impasto.core.easel import Easel
from impasto.core.interruption import checked_by
from impasto.core.spec import Spec
from impasto.core.task import Task
from impasto.errors import describe
from impasto.models.ledger import EpisodeCaps
from impasto.runs.factories import find_factory


@dataclass(frozen=True)
class Job:
    """Picklable, so that any process that sees the folder can run it."""

    task: Task
    agent: AgentSpec
    spec: Spec
    folder: Path


def jobs_of(
    tasks: Iterable[Task], factories: list[AgentFactory], repeats: Iterable[int], out: Path
) -> list[Job]:
    """Agents take turns on each task, so that a run that is cut short still compares them."""
    pairs = [(task, factory, factory.identity(task)) for task in tasks for factory in factories]
    jobs = []
    for repeat in repeats:
        for task, factory, identity in pairs:
            spec = Spec.of(task, identity, repeat)
            jobs.append(Job(task, factory.spec, spec, spec.folder_in(out.absolute())))
    return jobs


async def play(
    job: Job,
    factory: AgentFactory,
    caps: EpisodeCaps,
    watch: Callable[[Easel], None] | None = None,
) -> None:
    """Take the episode as far as it will go. Raises only if it cannot be recorded."""
    easel = await asyncio.to_thread(
        Easel,
        job.task,
        job.folder,
        agent=job.spec.agent,
        repeat=job.spec.repeat,
        rewind=factory.local,
    )
    try:
        if watch:
            watch(easel)
        began = time.monotonic() - easel.result.seconds
        caps = replace(caps, spent=easel.result.cost or 0.0, began=began)
        try:
            with checked_by(caps.check):
                if not easel.done:
                    await factory.agent(job.task, caps)(easel)
            await asyncio.to_thread(easel.end, "finished", "It returned.")
        except PausedError as pause:
            await asyncio.to_thread(easel.end, "paused", str(pause))
        except (Exception, SystemExit) as error:
            await asyncio.to_thread(easel.end, "error", describe(error))
    finally:
        with suppress(OSError):
            easel.close()


def play_here(job: Job, caps: EpisodeCaps) -> None:
    """`play` for a worker, which has no event loop of its own."""

    async def alone() -> None:
        factory = find_factory(job.agent)
        try:
            await play(job, factory, caps)
        finally:
            await factory.close()

    asyncio.run(alone())


def preflight_here(agent: AgentSpec) -> None:
    async def alone() -> None:
        factory = find_factory(agent)
        try:
            await factory.preflight()
        finally:
            await factory.close()

    asyncio.run(alone())
