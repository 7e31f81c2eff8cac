"""Running a sweep's episodes side by side, and grading each as it ends."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from impasto.core.episode import FINAL_PNG, SPEC, Episode
from impasto.core.events import FINAL, SCORED, Result
from impasto.core.medium import find_medium
from impasto.core.recorder import BusyError, restore_task
from impasto.cpus import cpu_count, spare_memory
from impasto.errors import InputError, describe, is_permanent
from impasto.files import is_missing
from impasto.models.ledger import EpisodeCaps, Spend
from impasto.models.servers import StoredWork, checked_server
from impasto.runs.cluster import open_workers
from impasto.runs.factories import as_model
from impasto.runs.job import Job
from impasto.runs.listener import Listener
from impasto.runs.results import Row, read_row, row_of
from impasto.runs.spending import cap_of, estimate_sentence, open_ledger
from impasto.runs.sweep import Sweep
from impasto.runs.verify import require_unchanged
from impasto.runs.workers import Workers
from impasto.scoring.grading import grade_episode, is_graded
from impasto.text import counted


def run_sweep(sweep: Sweep, jobs: Sequence[Job], listener: Listener) -> list[Row]:
    """Run `jobs`, which are all of the sweep's or a shard, on an event loop of their own.

    The caps cover the whole sweep.
    """
    for problem in sweep.missing:
        listener.problem(problem)
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        runner.get_loop().set_default_executor(ThreadPoolExecutor(max(8, 2 * cpu_count())))
        return runner.run(_run_sweep(sweep, jobs, listener))


async def _run_sweep(sweep: Sweep, jobs: Sequence[Job], listener: Listener) -> list[Row]:
    plan, cap = sweep.plan, cap_of(sweep.plan.max_cost, sweep.plan.max_tokens)
    jobs = await _with_servers(sweep, jobs)
    to_draw = [job for job in jobs if sweep.result(job).status not in FINAL]
    rows = {job.spec.id: row for job in jobs if (row := _finished_row(sweep, job))}
    to_do = [job for job in jobs if job.spec.id not in rows]
    _check_users_files(to_draw)
    for sentence in (
        _outdated_sentence(sweep, jobs),
        estimate_sentence([sweep.estimate(job) for job in to_draw], "episode", cap),
    ):
        if sentence:
            listener.note(sentence)

    fitting = _fitting_in_memory(to_do)
    in_process = any("python:__main__" in name for name in (*plan.media, *sweep.metrics))
    workers = await open_workers(
        1 if in_process else min(len(to_do), fitting), plan.scheduler if to_do else None
    )
    try:
        for factory in dict.fromkeys(map(sweep.factory, to_draw)):
            await workers.preflight(factory)
        listener.began(len(to_do), list(rows.values()))
        with listener.stop_signal(plan.out) as halt:
            ids = [job.spec.id for job in sweep.jobs]
            caps = EpisodeCaps(
                halt=halt,
                ledger=open_ledger(plan.out, cap, ids, _spent(sweep) if to_draw else None),
                max_cost=plan.max_episode_cost,
                max_seconds=plan.max_episode_seconds,
            )
            run = _Run(sweep, workers, caps, listener, len(to_do) if plan.scheduler else fitting)
            done = await asyncio.gather(*map(run.episode, to_do))
            rows |= {job.spec.id: row for job, row in zip(to_do, done, strict=True)}
    finally:
        await workers.close()
        for factory in sweep.factories.values():
            await factory.close()
    return [rows[job.spec.id] for job in jobs]


async def _with_servers(sweep: Sweep, jobs: Sequence[Job]) -> list[Job]:
    """Note in each spec what serves its model, having checked that against the stored work."""
    by_agent, servers = defaultdict(list), {}
    for job in sweep.jobs:
        by_agent[sweep.factory(job)].append(job)
    for factory, own in by_agent.items():
        if model := as_model(factory.spec):
            begun = [(e.spec, sweep.result(job)) for job in own if (e := sweep.stored(job))]
            servers[factory] = await checked_server(
                model,
                [
                    StoredWork(server, result.served)
                    for spec, result in begun
                    for server in (spec.server, *result.moved_to)
                    if result.turns
                ],
                name=own[0].spec.agent.name,
                has_work_left=any(sweep.result(job).status not in FINAL for job in own),
            )
    return [
        replace(job, spec=job.spec.model_copy(update={"server": server}))
        if (server := servers.get(sweep.factory(job)))
        else job
        for job in jobs
    ]


def _finished_row(sweep: Sweep, job: Job) -> Row | None:
    """The row of an episode that needs neither drawing, grading nor repair."""
    episode, status = sweep.stored(job), sweep.result(job).status
    if episode is None or status not in FINAL:
        return None
    restore_task(job.task, job.folder)
    lacks_picture = status in SCORED and is_missing(job.folder / FINAL_PNG)
    return read_row(episode) if not lacks_picture and is_graded(episode, sweep.metrics) else None


def _outdated_sentence(sweep: Sweep, jobs: Sequence[Job]) -> str | None:
    stored = ((job, sweep.stored(job)) for job in jobs)
    count = sum(not episode.spec.has_harness_of(job.spec) for job, episode in stored if episode)
    if not count:
        return None
    return (
        f"{counted(count, 'episode')} of this run began under an earlier harness. Results keep "
        "such episodes apart from newer ones, and --redo-outdated draws them again."
    )


def _spent(sweep: Sweep) -> Spend:
    results = [sweep.result(job) for job in sweep.jobs]
    unpriced = (result.tokens for result in results if result.cost is None)
    return Spend(sum(r.cost or 0 for r in results), sum(t.total for t in unpriced))


def _fitting_in_memory(jobs: Sequence[Job]) -> int:
    """How many episodes can be drawn or graded at once."""
    sizes = {(job.task.medium, job.task.size) for job in jobs}
    needs = (find_medium(medium).bytes_per_pixel * w * h for medium, (w, h) in sizes)
    return max(1, spare_memory() // max(needs, default=1))


def _check_users_files(jobs: Sequence[Job]) -> None:
    """A truncated file shows only when it is decoded, which should be before anything is spent."""
    marks = {"original_size", "original_format"}
    files = {job.task.target: job.task for job in jobs if marks & job.task.provenance.keys()}
    for task in files.values():
        task.checked()


class _Run:
    def __init__(
        self, sweep: Sweep, workers: Workers, caps: EpisodeCaps, listener: Listener, fitting: int
    ) -> None:
        self._sweep, self._workers, self._caps, self._listener = sweep, workers, caps, listener
        self._memory = asyncio.Semaphore(fitting)
        self._cpus = asyncio.Semaphore(workers.count)
        self._grading = asyncio.Semaphore(workers.count)
        self._slots = {
            factory.spec.kind: asyncio.Semaphore(sweep.concurrency(factory))
            for factory in sweep.factories.values()
        }

    async def episode(self, job: Job) -> Row:
        """Never raises. Only a failure to write stops the other episodes."""
        try:
            was_stored = self._sweep.result(job).status in SCORED
            while self._sweep.result(job).status not in FINAL and not await self._draw(job):
                await asyncio.sleep(0.5)
            async with self._grading, self._memory:
                if not self._halted() and (job.folder / SPEC).exists():
                    if was_stored:
                        await self._workers.run(require_unchanged, job.folder)
                    await self._workers.run(grade_episode, job.folder, self._sweep.metrics)
            if (job.folder / SPEC).exists():
                row = read_row(Episode(job.folder))
            else:
                row = row_of(job.folder, job.spec, Result(reason="Not begun."))
        except Exception as error:
            if isinstance(error, OSError) and error.errno and self._caps.halt:
                self._caps.halt.set()  # Replies that cannot be stored must not be paid for.
            row = _failed_row(job, error)
        self._listener.ended(row)
        return row

    async def _draw(self, job: Job) -> bool:
        """False if another process holds the episode, which is then worth trying again."""
        factory = self._sweep.factory(job)
        async with self._cpus if factory.local else self._slots[job.agent.kind], self._memory:
            if self._halted():
                return True
            watch = partial(self._listener.drawing, job)
            watch(None)
            try:
                await self._workers.draw(job, factory, self._caps, watch)
            except BusyError:
                return False
        return True

    def _halted(self) -> bool:
        return bool(self._caps.halt and self._caps.halt.is_set())


def _failed_row(job: Job, error: Exception) -> Row:
    try:
        so_far = Episode(job.folder).result
    except InputError:
        so_far = Result()
    failure = {"status": "error", "reason": describe(error)}
    result = so_far.model_copy(update=failure | {"permanent": is_permanent(error)})
    return row_of(job.folder, job.spec, result)
