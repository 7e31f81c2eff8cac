"""What stops a run early: its cost cap and Ctrl-C."""

import os
import signal
import threading
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from impasto.core.easel import Easel
from impasto.core.spec import Spec
from impasto.files import digest_of
from impasto.models.ledger import Ledger, StopSignal
from impasto.runs.results import Row

INTERRUPTED = 130
_ECHO_SECONDS = 0.5
"""`timeout` and other wrappers deliver one signal twice: to the process, and to its group."""


class Watcher:
    """Told how a run goes. The command line subclasses it to show progress."""

    interrupted = False
    had_problems = False

    def began(self, to_do: int, done: list[Row]) -> None: ...

    def drawing(self, spec: Spec, easel: Easel | None) -> None:
        """There is no easel to watch when another process draws."""

    def ended(self, row: Row) -> None: ...

    def problem(self, sentence: str) -> None:
        """Some work could not be done, such as fetching a task. The rest goes on."""
        self.had_problems = True

    def interrupt(self) -> None:
        self.interrupted = True

    def abandon(self) -> None:
        """The process is about to end without unwinding."""


def open_ledger(
    out: Path, cap: float | None, work: Sequence[str], spent: Callable[[], float]
) -> Ledger | None:
    """Every process that is given the same work shares one ledger, and so one cap."""
    if cap is None:
        return None
    ledger = Ledger(out.absolute() / ".spend" / f"{digest_of(sorted(work))[:16]}.json", cap)
    ledger.carry_over(spent())
    return ledger


@contextmanager
def interruptible(out: Path, watcher: Watcher) -> Iterator[StopSignal]:
    """The first Ctrl-C or SIGTERM waits for replies that are paid for. A second does not."""
    out.mkdir(parents=True, exist_ok=True)
    halt = StopSignal(out.absolute() / f".halt-{uuid.uuid4().hex[:8]}")

    first_signal: float | None = None

    def on_signal(*_: object) -> None:
        nonlocal first_signal
        if first_signal is None:
            first_signal = time.monotonic()
            halt.set()
            watcher.interrupt()
        elif time.monotonic() - first_signal > _ECHO_SECONDS:
            watcher.abandon()
            os._exit(INTERRUPTED)

    in_main = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM) if in_main else ()
    before = {number: signal.signal(number, on_signal) for number in numbers}
    try:
        yield halt
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
        halt.path.unlink(missing_ok=True)
