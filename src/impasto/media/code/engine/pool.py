"""Warm worker processes, at most one a core, watched and killed from outside."""

import atexit
import json
import os
import queue
import re
import signal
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
from impasto.media.code.engine.bundle import bundle
from impasto.media.code.engine.canvas_worker import frames
from impasto.media.code.engine.limits import LIMITS
from impasto.media.code.engine.result import EngineError

FORKS = sys.platform == "linux"
POLL_SECONDS = 0.05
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
        folders = (Path(__file__).parent, Path(py_mini_racer.__file__).parents[1])
        environment.update(TZ="UTC", LC_ALL="C", PYTHONPATH=os.pathsep.join(map(str, folders)))
        self.reusable = True
        self._frames: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "canvas_worker", *["--fork"] * FORKS],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=environment,
            start_new_session=True,  # Ctrl-C is for the parent, which then decides.
        )
        threading.Thread(target=self._listen, daemon=True).start()
        self._send(source.encode())

    def run(self, job: dict[str, Any], cpu_limit: float) -> tuple[dict[str, Any], list[bytes]]:
        """Return the summary, and the bytes of the pixels, the trace, the marks and the labels."""
        self._send(json.dumps(job).encode())
        runner, started = json.loads(self._receive(self.process.pid))

        def enforce(cpu_seconds: float, memory: int) -> None:
            if memory > LIMITS.memory_bytes:
                limit = f"{LIMITS.memory_bytes // 2**20:,} MB of memory"
            elif cpu_seconds > cpu_limit:
                limit = f"{cpu_limit:g} seconds of CPU time"
            else:
                return
            raise LimitError(f"The program did not finish within {limit}.", cpu_seconds)

        try:
            reply = self._receive(runner, lambda spent, memory: enforce(spent - started, memory))
        except LimitError:
            self._terminate(runner)
            raise
        except EngineError:
            if V8_OUT_OF_MEMORY.search(self._last_words()):
                self.reusable = False
                enforce(0, LIMITS.memory_bytes + 1)
            raise
        if not reply:
            raise EngineError("The canvas worker was terminated by another process.")
        summary = json.loads(reply)
        buffers = [self._receive(runner) for _ in frames.BUFFERS]
        if runner == self.process.pid:
            # What one program leaves behind must not count against the next.
            self.reusable = max(summary["peak_memory"], _usage(runner)[1]) < RETIRE_BYTES
        enforce(summary["cpu_seconds"], summary["peak_memory"])
        return summary, buffers

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        assert self.process.stdin
        with suppress(BrokenPipeError):
            self.process.stdin.close()
        self._log.close()

    def _terminate(self, runner: int) -> None:
        """End a program. A worker that ran it in a copy of itself stays warm for the next."""
        self.reusable = runner != self.process.pid
        if self.reusable:
            with suppress(ProcessLookupError):
                os.kill(runner, signal.SIGTERM)
            if self._receive(runner):  # It had just finished.
                for _ in frames.BUFFERS:
                    self._receive(runner)

    def _listen(self) -> None:
        assert self.process.stdout
        with self.process.stdout as replies, suppress(OSError):
            while (frame := frames.receive(replies)) is not None:
                self._frames.put(frame)
        self._frames.put(None)

    def _send(self, frame: bytes) -> None:
        assert self.process.stdin
        with suppress(BrokenPipeError):  # The next read finds it dead, and says why.
            frames.send(self.process.stdin, frame)

    def _receive(self, sender: int, watch: Callable[[float, int], None] | None = None) -> bytes:
        """Wait for as long as the sender makes progress, however busy the machine is."""
        spent, stalled = 0.0, 0.0
        while stalled < STALL_SECONDS:
            try:
                frame = self._frames.get(timeout=POLL_SECONDS)
            except queue.Empty:
                interruption.check()
                before, (spent, memory) = spent, _usage(sender)
                stalled = max(0, stalled + POLL_SECONDS - (spent - before) * 100)
                if watch:
                    watch(spent, memory)
                continue
            if frame is None:
                last_line = self._last_words().strip().rpartition("\n")[2]
                raise EngineError(
                    f"The canvas worker died (code {self.process.wait()}). {last_line}".strip()
                )
            return frame
        raise EngineError(f"The canvas worker made no progress for {STALL_SECONDS} seconds.")

    def _last_words(self) -> str:
        self._log.seek(0)
        return self._log.read().decode(errors="replace")


def _usage(process_id: int) -> tuple[float, int]:
    """CPU seconds and resident bytes."""
    with suppress(psutil.NoSuchProcess), (process := psutil.Process(process_id)).oneshot():
        return float(sum(process.cpu_times()[:2])), int(process.memory_info().rss)
    return 0, 0


class Pool:
    def __init__(self) -> None:
        self._slots = threading.Semaphore(cpu_count())
        self._idle: list[Worker] = []
        self._owner = os.getpid()
        atexit.register(self.stop_idle)

    @contextmanager
    def worker(self) -> Iterator[Worker]:
        """Lend a worker. After any error but a program's limit, it is killed and not reused."""
        with self._slot():
            worker = self._take()
            try:
                yield worker
            except BaseException as error:
                worker.reusable &= isinstance(error, LimitError)
                raise
            finally:
                if worker.reusable:
                    self._idle.append(worker)
                else:
                    worker.stop()

    @contextmanager
    def _slot(self) -> Iterator[None]:
        while not self._slots.acquire(timeout=4 * POLL_SECONDS):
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
