"""How many cores this process may keep busy."""

import os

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
