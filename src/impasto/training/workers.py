"""Spreading a batch of rewards over the cores."""

import multiprocessing
import os
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Executor, ThreadPoolExecutor
from typing import TypeVar

from impasto.cpus import cpu_count, process_pool
from impasto.errors import InputError

SECONDS_BEFORE_PROCESSES = 5.0
"""Starting workers costs seconds, so they start once this process has spent so long alone."""

Job = TypeVar("Job")
Answer = TypeVar("Answer")

_importer = os.getpid()
_seconds_alone = 0.0
_pools: dict[int, Executor] = {}


def in_threads(
    work: Callable[[Job], Answer], jobs: Sequence[Job], workers: int | None
) -> list[Answer]:
    if (count := min(_count(workers), len(jobs))) < 2:
        return [work(job) for job in jobs]
    # Threads that outlived the call would be missing in a forked child.
    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(work, jobs))


def in_processes(
    work: Callable[[Job], Answer], jobs: Sequence[Job], workers: int | None
) -> list[Answer]:
    """Another pool's worker does the jobs itself, since its owner already spreads the work."""
    global _seconds_alone
    count = _count(workers)
    if count < 2 or len(jobs) < 2 or os.getpid() != _importer or multiprocessing.parent_process():
        return [work(job) for job in jobs]
    answers, left = [], deque(jobs)
    while left and workers is None and _seconds_alone < SECONDS_BEFORE_PROCESSES:
        began = time.thread_time()
        answers.append(work(left.popleft()))
        _seconds_alone += time.thread_time() - began
    if not left:
        return answers
    pool = _pools.get(count) or _pools.setdefault(count, process_pool(count))
    try:
        return [*answers, *pool.map(work, left)]
    except BrokenExecutor:
        _pools.pop(count, None)
        raise


def _count(workers: int | None) -> int:
    """By default, the cores are shared among the ranks that torchrun started on this machine."""
    if workers is not None and workers < 1:
        raise InputError(f"There must be at least 1 worker, not {workers}.")
    return workers or max(cpu_count() // int(os.environ.get("LOCAL_WORLD_SIZE") or 1), 1)
