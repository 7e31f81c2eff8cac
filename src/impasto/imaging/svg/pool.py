"""Warm workers, watched and killed from outside. Parsing and CSS run in them, as resvg does."""

import atexit
import os
import pickle
import queue
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar, cast

import psutil

from impasto.cpus import cpu_count
from impasto.errors import EngineError
from impasto.imaging.svg.limits import SvgError, SvgLimits

Result = TypeVar("Result")

_POLL_SECONDS = 0.05
_RETIRE_BYTES = 400 * 2**20
_INHERITED = ("SYSTEMROOT", "LD_LIBRARY_PATH", "PYTHONHOME")
_GONE = object()


def in_worker(
    function: Callable[..., Result],
    *arguments: Any,
    limits: SvgLimits,
    poll: Callable[[], None] = lambda: None,
) -> Result:
    """Raises `SvgError` beyond the limits. `poll` is called while it waits, and may raise."""
    slots, idle = _pool(os.getpid())
    while not slots.acquire(timeout=_POLL_SECONDS):
        poll()
    try:
        worker = _take(idle)
        try:
            result = worker.call(function, arguments, limits, poll)
        except BaseException:
            worker.stop()
            raise
        if worker.usage()[1] < _RETIRE_BYTES:
            idle.append(worker)
        else:
            worker.stop()
    finally:
        slots.release()
    if isinstance(result, Exception):
        raise result
    return cast(Result, result)


class SvgWorker:
    def __init__(self) -> None:
        environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        environment.update(PYTHONPATH=os.pathsep.join(filter(None, sys.path)), OMP_NUM_THREADS="1")
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=environment,
            start_new_session=True,  # Ctrl-C is for the parent, which then decides.
        )
        self._watched = psutil.Process(self.process.pid)
        self._replies: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def call(
        self, function: Any, arguments: Any, limits: SvgLimits, poll: Callable[[], None]
    ) -> Any:
        assert self.process.stdin
        with suppress(BrokenPipeError):  # The next read finds it dead, and says why.
            pickle.dump((function, arguments), self.process.stdin)
            self.process.stdin.flush()
        started = self._receive(poll, limits)

        def watch() -> None:
            poll()
            cpu_seconds, memory = self.usage()
            if memory > limits.memory_bytes:
                raise _beyond_memory(limits)
            if cpu_seconds - started > limits.cpu_seconds:
                limit = f"{limits.cpu_seconds:g} seconds of CPU time"
                raise SvgError(f"The document was not drawn within {limit}.")

        return self._receive(watch, limits)

    def usage(self) -> tuple[float, int]:
        """CPU seconds so far, and bytes of memory now."""
        with suppress(psutil.NoSuchProcess):
            return sum(self._watched.cpu_times()[:2]), self._watched.memory_info().rss
        return 0, 0

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        assert self.process.stdin
        with suppress(BrokenPipeError):
            self.process.stdin.close()
        self._log.close()

    def _listen(self) -> None:
        assert self.process.stdout
        with self.process.stdout as replies, suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                self._replies.put(pickle.load(replies))
        self._replies.put(_GONE)

    def _receive(self, watch: Callable[[], None], limits: SvgLimits) -> Any:
        while True:
            try:
                reply = self._replies.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                watch()
                continue
            if reply is not _GONE:
                return reply
            code = self.process.wait()
            self._log.seek(0)
            log = self._log.read().decode(errors="replace").strip()
            if "memory allocation" in log:
                raise _beyond_memory(limits)
            # These are the signals with which resvg itself gives up, as on an overflowed stack.
            if code in (-6, -11):
                raise SvgError("The document made the renderer fail.")
            last_line = log.rpartition("\n")[2]
            raise EngineError(f"The SVG worker died (code {code}). {last_line}".strip())


def _beyond_memory(limits: SvgLimits) -> SvgError:
    limit = f"{limits.memory_bytes // 2**20:,} MB of memory"
    return SvgError(f"The document was not drawn within {limit}.")


def _take(idle: list[SvgWorker]) -> SvgWorker:
    with suppress(IndexError):
        while (worker := idle.pop()).process.poll() is not None:
            worker.stop()
        return worker
    try:
        return SvgWorker()
    except OSError as error:
        raise EngineError(f"The SVG worker could not start: {error}.") from error


@cache
def _pool(owner: int) -> tuple[threading.Semaphore, list[SvgWorker]]:
    """A forked child gets its own, and leaves its parent's alone."""
    idle: list[SvgWorker] = []

    @atexit.register
    def stop_idle() -> None:
        while idle and os.getpid() == owner:
            idle.pop().stop()

    return threading.Semaphore(cpu_count()), idle
