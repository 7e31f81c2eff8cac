"""One episode of a run: from its task to its end."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from impasto.core.agent import AgentError, AgentFactory
from impasto.core.agent_spec import AgentSpec
from impasto.core.caps import PausedError
from impasto.core.coordinates import remark_on_coordinates
from impasto.core.easel import Easel
from impasto.core.interruption import checked_by
from impasto.core.spec import Spec
from impasto.core.task import Task
from impasto.errors import describe, is_permanent
from impasto.models.ledger import EpisodeCaps
from impasto.models.providers import PROVIDERS
from impasto.runs.factories import find_factory

_REFERENCES = ("baseline", "blank", "oracle")


@dataclass(frozen=True)
class Job:
    """Picklable, so that any process that sees the folder can run it."""

    task: Task
    agent: AgentSpec
    spec: Spec
    """As planned today. The folder may hold a match that an earlier version began."""
    folder: Path


async def run_episode(
    job: Job,
    factory: AgentFactory,
    caps: EpisodeCaps,
    watch: Callable[[Easel], None] | None = None,
) -> None:
    """Take the episode as far as it will go. Raises only if it cannot be recorded."""
    rewind = factory.local or factory.starts_again
    easel = await asyncio.to_thread(
        Easel, job.task, job.folder, spec=job.spec, rewind=rewind, deterministic=factory.local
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
            # The model loop looks for itself, since it knows which units its model was given.
            if job.agent.kind not in (*_REFERENCES, *PROVIDERS):
                await asyncio.to_thread(remark_on_coordinates, job.task, easel)
        except PausedError as pause:
            with checked_by(caps.check):
                await asyncio.to_thread(easel.end, "paused", str(pause))
        except (Exception, SystemExit) as error:
            permanent = error.permanent if isinstance(error, AgentError) else is_permanent(error)
            await asyncio.to_thread(easel.end, "error", describe(error), permanent=permanent)
    finally:
        with suppress(OSError):
            easel.close()


def run_episode_here(job: Job, caps: EpisodeCaps) -> None:
    """`run_episode` for a worker, which has no event loop of its own."""

    async def work() -> None:
        factory = find_factory(job.agent)
        try:
            await run_episode(job, factory, caps)
        finally:
            await factory.close()

    asyncio.run(work())


def preflight_here(agent: AgentSpec) -> None:
    async def work() -> None:
        factory = find_factory(agent)
        try:
            await factory.preflight()
        finally:
            await factory.close()

    asyncio.run(work())
