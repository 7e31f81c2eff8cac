"""Drawing and grading on a Dask cluster whose workers see the run's folder at the same path."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

from impasto.core.agent import AgentFactory
from impasto.core.easel import Easel
from impasto.errors import InputError, missing_extra
from impasto.models.ledger import EpisodeCaps
from impasto.runs.job import Job, preflight_here, run_episode_here
from impasto.runs.workers import T, Workers

CONNECT_SECONDS = 10

logger = logging.getLogger(__name__)


class Cluster(Workers):
    """When a worker dies, Dask gives its episodes to another, which resumes them."""

    def __init__(self, address: str) -> None:
        super().__init__(episodes=1)
        self._address = address
        self._client: Any = None

    async def start(self) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise missing_extra("--scheduler", "cluster") from None
        try:
            self._client = await Client(self._address, asynchronous=True, timeout=CONNECT_SECONDS)
        except (OSError, ValueError):
            raise InputError(f"No Dask scheduler answers at {self._address}.") from None
        if not await self._client.nthreads():
            logger.warning(f"Waiting for a worker to join {self._address}.")
            await self._client.wait_for_workers(1)
        # Dask queues what is beyond its threads, and more workers may join.
        self.count = 4 * sum((await self._client.nthreads()).values())

    async def close(self) -> None:
        await self._client.close()

    async def preflight(self, factory: AgentFactory) -> None:
        """Keys stay where they are used: in the workers' environment."""
        await self.run(preflight_here, factory.spec)

    async def draw(
        self, job: Job, factory: AgentFactory, caps: EpisodeCaps, watch: Callable[[Easel], None]
    ) -> None:
        job.folder.parent.mkdir(parents=True, exist_ok=True)
        await self.run(_draw_on_worker, job, caps, factory.local)

    async def run(self, function: Callable[..., T], *args: Any) -> T:
        result: T = await self._client.submit(function, *args, pure=False)
        return result


async def open_workers(episodes: int, scheduler: str | None) -> Workers:
    """A cluster's if it has a scheduler's address, and otherwise this machine's."""
    workers = Cluster(scheduler) if scheduler else Workers(episodes)
    await workers.start()
    return workers


def _draw_on_worker(job: Job, caps: EpisodeCaps, is_local: bool) -> None:
    from distributed import secede

    if not Path(job.folder.parent).is_dir():
        raise InputError(f"A worker cannot see {job.folder.parent}; --out must be a shared folder.")
    if not is_local:
        secede()  # Waiting on a model should not occupy one of the worker's threads.
    run_episode_here(job, caps)
