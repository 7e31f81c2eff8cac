"""How many cores and how much memory this process may use, and workers that share them."""

import os
import signal
import threading
import time
import warnings
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from loky import ProcessPoolExecutor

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


def process_pool(count: int) -> "ProcessPoolExecutor":
    """Unlike the standard library's, these workers do not run the user's script again."""
    from loky import ProcessPoolExecutor

    # loky replaces a worker that has grown, as ours do by their caches, and warns of it.
    warnings.filterwarnings("ignore", "A worker (stopped|was restarted)", module="loky")
    return ProcessPoolExecutor(
        count,
        initializer=_serve_parent,
        initargs=(os.getpid(), count),
        env={"OPENBLAS_NUM_THREADS": os.environ.get("OPENBLAS_NUM_THREADS", "1")},
    )


def _serve_parent(parent: int, processes: int) -> None:
    """Leave Ctrl-C to the parent, and die with it, so that no episode stays locked."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    share_cpus(processes)

    def die_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.05)
        os._exit(1)

    threading.Thread(target=die_with_parent, daemon=True).start()


def spare_memory() -> int:
    """Half of the bytes that are free, within a container's limit if there is one."""
    import psutil

    free: int = psutil.virtual_memory().available
    with suppress(OSError, ValueError):
        free = min(free, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return free // 2
