"""Where episodes are drawn and graded: this machine's cores. `cluster` does the same on many."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Executor, Future
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from impasto.core.agent import AgentFactory
from impasto.core.easel import Easel
from impasto.cpus import cpu_count, process_pool
from impasto.models.ledger import EpisodeCaps
from impasto.runs.job import Job, run_episode, run_episode_here
from impasto.scoring.grading import automatic_metrics

T = TypeVar("T")


class Workers:
    """Agents that wait on a model share the event loop. CPU-bound work goes to processes."""

    def __init__(self, episodes: int) -> None:
        self.count = max(1, min(cpu_count(), episodes))
        self._pool = process_pool(self.count) if episodes > 1 else None

    async def start(self) -> None:
        """Load the metrics while the first episodes wait on their models."""
        for _ in range(min(self.count, 4) if self._pool else 0):
            assert self._pool
            self._pool.submit(_warm_up)

    async def close(self) -> None:
        if self._pool:
            await asyncio.to_thread(self._pool.shutdown, kill_workers=True)

    async def preflight(self, factory: AgentFactory) -> None:
        await factory.preflight()

    async def draw(
        self, job: Job, factory: AgentFactory, caps: EpisodeCaps, watch: Callable[[Easel], None]
    ) -> None:
        if factory.local:
            await self.run(run_episode_here, job, caps)
        else:
            await run_episode(job, factory, caps, watch)

    async def run(self, function: Callable[..., T], *args: Any) -> T:
        """Call a picklable function. Episodes and grades resume, so a dead worker's is retried."""
        if (pool := self._pool) is None:
            return await asyncio.to_thread(function, *args)
        try:
            return await asyncio.wrap_future(_submit(pool, function, args))
        except BrokenProcessPool:
            if self._pool is pool:
                self._pool = process_pool(self.count)
        # One death fails all work in the pool. Alone, a culprit cannot take the others again.
        alone = process_pool(self.count)
        try:
            return await asyncio.wrap_future(_submit(alone, function, args))
        finally:
            alone.shutdown(wait=False)


def _submit(pool: Executor, function: Callable[..., T], args: tuple[Any, ...]) -> Future[T]:
    return pool.submit(function, *args)


def _warm_up() -> None:
    from impasto.imaging.classic import Classic
    from impasto.imaging.likeness import Likeness
    from impasto.imaging.picture import white_page

    automatic_metrics()
    page = white_page((64, 64))
    page[:32] = 0
    Likeness(page)(page)
    Classic(page)
