"""How many cores and how much memory this process may use."""

import os
from contextlib import suppress
from pathlib import Path

_share: int | None = None


def cpu_count() -> int:
    if _share:
        return _share
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def share_cpus(processes: int) -> None:
    """Called in each of several processes, so that their own workers do not number cores squared.

    Each takes twice its even share, since some of the others are usually idle.
    """
    global _share
    _share = min(cpu_count(), max(1, 2 * cpu_count() // processes))


def spare_memory() -> int:
    """Half of the bytes that are free, within a container's limit if there is one."""
    import psutil

    free: int = psutil.virtual_memory().available
    with suppress(OSError, ValueError):
        free = min(free, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return free // 2
