"""Ctrl-C and SIGTERM. Only the command installs handlers; the library never does."""

import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from impasto.runs.listener import Listener

INTERRUPTED = 130
_ECHO_SECONDS = 0.5
"""`timeout` and other wrappers deliver one signal twice: to the process, and to its group."""


@contextmanager
def pausing_on_signals(listener: "Listener") -> Iterator[None]:
    """The first signal waits for replies that are paid for. A second does not."""
    first_signal: float | None = None

    def on_signal(*_: object) -> None:
        nonlocal first_signal
        if first_signal is None:
            first_signal = time.monotonic()
            listener.interrupt()
        elif time.monotonic() - first_signal > _ECHO_SECONDS:
            from rich.console import Console

            Console(stderr=True).show_cursor(True)
            os._exit(INTERRUPTED)

    in_main = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM) if in_main else ()
    before = {number: signal.signal(number, on_signal) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
