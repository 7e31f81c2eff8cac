"""Warm worker processes, at most one a core, watched and killed from outside."""

import atexit
import json
import os
import queue
import re
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
import py_mini_racer

from impasto.core import interruption
from impasto.cpus import cpu_count
from impasto.media.code.engine import worker as script
from impasto.media.code.engine.bundle import ASSETS, bundle
from impasto.media.code.engine.limits import LIMITS
from impasto.media.code.engine.result import EngineError

POLL_SECONDS = 0.02
STALL_SECONDS = 300
RETIRE_BYTES = 400 * 2**20
INHERITED_VARIABLES = ("SYSTEMROOT", "LD_LIBRARY_PATH", "PYTHONHOME")
V8_OUT_OF_MEMORY = re.compile(r"out of memory|invalid (size|array length|table size)", re.I)


class LimitError(Exception):
    """The program went beyond its CPU time or memory."""

    def __init__(self, message: str, cpu_seconds: float) -> None:
        super().__init__(message)
        self.cpu_seconds = cpu_seconds


class Worker:
    def __init__(self) -> None:
        source = bundle()
        environment = {name: os.environ[name] for name in INHERITED_VARIABLES if name in os.environ}
        environment.update(
            TZ="UTC", LC_ALL="C", PYTHONPATH=str(Path(py_mini_racer.__file__).parents[1])
        )
        self.reusable = True
        self._frames: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            [sys.executable, "-P", script.__file__, str(ASSETS)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            bufsize=0,
            env=environment,
            start_new_session=True,  # Ctrl-C is for the parent, which then decides.
        )
        self._usage = psutil.Process(self.process.pid)
        threading.Thread(
            target=script.receive_all, args=[self.process.stdout, self._frames], daemon=True
        ).start()
        self._send(source.encode())

    def run(self, job: dict[str, Any], cpu_limit: float) -> tuple[dict[str, Any], list[bytes]]:
        """Return the summary, and the bytes of the pixels, the trace, the marks and the labels."""
        self._receive()
        started = self._cpu_seconds()

        def enforce(cpu_seconds: float, memory: int) -> None:
            if memory > LIMITS.memory_bytes:
                limit = f"{LIMITS.memory_bytes // 2**20:,} MB of memory"
            elif cpu_seconds > cpu_limit:
                limit = f"{cpu_limit:g} seconds of CPU time"
            else:
                return
            raise LimitError(f"The program did not finish within {limit}.", cpu_seconds)

        self._send(json.dumps(job).encode())
        try:
            reply = self._receive(
                lambda cpu_seconds, memory: enforce(cpu_seconds - started, memory)
            )
        except EngineError:
            if V8_OUT_OF_MEMORY.search(self._last_words()):
                enforce(0, LIMITS.memory_bytes + 1)
            raise
        summary = json.loads(reply)
        buffers = [self._receive() for _ in script.BUFFERS]
        enforce(summary["cpu_seconds"], summary["peak_memory"])
        # What one program leaves behind must not count against the next.
        self.reusable = max(summary["peak_memory"], self._memory()) < RETIRE_BYTES
        return summary, buffers

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        assert self.process.stdin
        self.process.stdin.close()
        self._log.close()

    def _send(self, frame: bytes) -> None:
        assert self.process.stdin
        with suppress(BrokenPipeError):  # The next read finds it dead, and says why.
            script.send(self.process.stdin, frame)

    def _receive(self, watch: Callable[[float, int], None] | None = None) -> bytes:
        """Wait for as long as the worker makes progress, however busy the machine is."""
        spent, stalled = 0.0, 0.0
        while stalled < STALL_SECONDS:
            try:
                frame = self._frames.get(timeout=POLL_SECONDS)
            except queue.Empty:
                interruption.check()
                before, spent = spent, self._cpu_seconds()
                stalled = max(0, stalled + POLL_SECONDS - (spent - before) * 100)
                if watch:
                    watch(spent, self._memory())
                continue
            if frame is None:
                last_line = self._last_words().strip().rpartition("\n")[2]
                raise EngineError(
                    f"The canvas worker died (code {self.process.wait()}). {last_line}".strip()
                )
            return frame
        raise EngineError(f"The canvas worker made no progress for {STALL_SECONDS} seconds.")

    def _cpu_seconds(self) -> float:
        with suppress(psutil.NoSuchProcess):
            return float(sum(self._usage.cpu_times()[:2]))
        return 0

    def _memory(self) -> int:
        with suppress(psutil.NoSuchProcess):
            return int(self._usage.memory_info().rss)
        return 0

    def _last_words(self) -> str:
        self._log.seek(0)
        return self._log.read().decode(errors="replace")


class Pool:
    def __init__(self) -> None:
        self._slots = threading.Semaphore(cpu_count())
        self._idle: list[Worker] = []
        self._owner = os.getpid()
        atexit.register(self.stop_idle)

    @contextmanager
    def worker(self) -> Iterator[Worker]:
        """Lend a worker. It is killed, not reused, if anything at all goes wrong."""
        with self._slot():
            worker = self._take()
            try:
                yield worker
            except BaseException:
                worker.reusable = False
                raise
            finally:
                if worker.reusable:
                    self._idle.append(worker)
                else:
                    worker.stop()

    @contextmanager
    def _slot(self) -> Iterator[None]:
        while not self._slots.acquire(timeout=10 * POLL_SECONDS):
            interruption.check()
        try:
            yield
        finally:
            self._slots.release()

    def stop_idle(self) -> None:
        with suppress(IndexError):
            while os.getpid() == self._owner:
                self._idle.pop().stop()

    def _take(self) -> Worker:
        with suppress(IndexError):
            while (worker := self._idle.pop()).process.poll() is not None:
                worker.stop()
            return worker
        try:
            return Worker()
        except OSError as error:
            raise EngineError(f"The canvas worker could not start: {error}.") from error


_pools: dict[int, Pool] = {}


def shared_pool() -> Pool:
    """This process's pool. A forked child gets its own, and leaves its parent's alone."""
    return _pools.get(os.getpid()) or _pools.setdefault(os.getpid(), Pool())
