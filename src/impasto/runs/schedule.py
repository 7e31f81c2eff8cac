"""Running a sweep's episodes side by side, and grading each as it ends."""

import asyncio
import errno
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from impasto.core.episode import SPEC, Episode
from impasto.core.events import FINAL, Result
from impasto.core.recorder import BusyError
from impasto.cpus import cpu_count
from impasto.errors import InputError, describe
from impasto.models.ledger import EpisodeCaps
from impasto.runs.job import Job
from impasto.runs.limits import Watcher, interruptible, open_ledger
from impasto.runs.results import Row, read_row, row_without_folder
from impasto.runs.sweep import Sweep
from impasto.runs.workers import Workers, open_workers
from impasto.scoring.grading import grade_episode, is_graded


async def run_sweep(
    sweep: Sweep, jobs: Sequence[Job], watcher: Watcher, scheduler: str | None = None
) -> list[Row]:
    """Run `jobs`, which are all of the sweep's or a shard. The cost cap covers the whole sweep."""
    stored = {job.spec.id: stored_episode(job) for job in jobs}
    to_play = [job for job in jobs if result_of(stored[job.spec.id]).status not in FINAL]
    rows = {
        name: read_row(episode)
        for name, episode in stored.items()
        if episode and result_of(episode).status in FINAL and is_graded(episode, sweep.metrics)
    }
    to_do = [job for job in jobs if job.spec.id not in rows]
    sweep.check_prices(to_play)
    _check_users_pictures(to_play)
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(max(8, 2 * cpu_count())))

    workers = await open_workers(len(to_do), scheduler if to_do else None)
    try:
        for factory in dict.fromkeys(map(sweep.factory, to_play)):
            await workers.preflight(factory)
        watcher.began(len(to_do), list(rows.values()))
        with interruptible(sweep.plan.out, watcher) as halt:
            caps = EpisodeCaps(
                halt=halt,
                ledger=open_ledger(
                    sweep.plan.out,
                    sweep.plan.max_cost,
                    [job.spec.id for job in sweep.jobs],
                    lambda: sum(result_of(stored_episode(job)).cost or 0 for job in sweep.jobs),
                ),
                max_cost=sweep.plan.max_episode_cost,
                max_seconds=sweep.plan.max_episode_seconds,
            )
            run = _Run(sweep, workers, caps, watcher, {job.spec.id for job in to_play})
            done = await asyncio.gather(*map(run.episode, to_do))
            rows |= {job.spec.id: row for job, row in zip(to_do, done, strict=True)}
    finally:
        await workers.close()
        for factory in sweep.factories.values():
            await factory.close()
    return [rows[job.spec.id] for job in jobs]


def stored_episode(job: Job) -> Episode | None:
    try:
        return Episode(job.folder) if (job.folder / SPEC).exists() else None
    except InputError:
        return None


def result_of(episode: Episode | None) -> Result:
    try:
        return episode.result if episode else Result()
    except InputError:
        return Result()


def _check_users_pictures(jobs: Sequence[Job]) -> None:
    """A truncated file shows only when it is decoded, which should be before anything is spent."""
    files = {job.task.target: job.task for job in jobs if "original_size" in job.task.provenance}
    for task in files.values():
        task.checked()


class _Run:
    def __init__(
        self,
        sweep: Sweep,
        workers: Workers,
        caps: EpisodeCaps,
        watcher: Watcher,
        unfinished: set[str],
    ) -> None:
        self._sweep, self._workers = sweep, workers
        self._caps, self._watcher, self._unfinished = caps, watcher, unfinished
        self._metrics = sweep.metrics
        self._cores = asyncio.Semaphore(workers.count)
        self._grading = asyncio.Semaphore(workers.count)
        self._slots = {
            factory.spec.kind: asyncio.Semaphore(sweep.concurrency(factory))
            for factory in sweep.factories.values()
        }

    async def episode(self, job: Job) -> Row:
        """Never raises: one episode's failure does not stop the others."""
        try:
            while job.spec.id in self._unfinished and not await self._play(job):
                await asyncio.sleep(0.5)
            async with self._grading:
                if not self._halted() and (job.folder / SPEC).exists():
                    await self._workers.run(grade_episode, job.folder, self._metrics)
            episode = stored_episode(job)
            row = read_row(episode) if episode else row_without_folder(job, "paused", "Not begun.")
        except Exception as error:
            if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
                assert self._caps.halt
                self._caps.halt.set()
            row = row_without_folder(job, "error", describe(error), result_of(stored_episode(job)))
        self._watcher.ended(row)
        return row

    async def _play(self, job: Job) -> bool:
        """False if another process holds the episode, which is then worth trying again."""
        factory = self._sweep.factory(job)
        async with self._cores if factory.local else self._slots[job.agent.kind]:
            if self._halted():
                return True
            watch = partial(self._watcher.drawing, job.spec)
            watch(None)
            try:
                await self._workers.play(job, factory, self._caps, watch)
            except BusyError:
                return False
        return True

    def _halted(self) -> bool:
        return bool(self._caps.halt and self._caps.halt.is_set())
