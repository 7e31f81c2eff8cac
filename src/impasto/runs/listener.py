"""How a run tells its caller what is happening, and how the caller stops it."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from impasto.core.easel import Easel
from impasto.models.ledger import StopSignal
from impasto.runs.job import Job
from impasto.runs.results import Row


class Listener:
    """`Progress` subclasses it to show what it is told."""

    interrupted = False
    had_problems = False
    _signal: StopSignal | None = None

    def note(self, sentence: str) -> None: ...

    def began(self, to_do: int, done: list[Row]) -> None: ...

    def drawing(self, job: Job, easel: Easel | None) -> None:
        """There is no easel to watch when another process draws."""

    def ended(self, row: Row) -> None: ...

    def problem(self, sentence: str) -> None:
        """Some work could not be done, such as fetching a task. The rest goes on."""
        self.had_problems = True

    def interrupt(self) -> None:
        """Pause the work once the replies in flight are saved. Any thread may call this."""
        self.interrupted = True
        if signal := self._signal:
            signal.set()

    @contextmanager
    def stop_signal(self, out: Path) -> Iterator[StopSignal]:
        """The signal by which `interrupt` reaches every process that works in a folder."""
        out.mkdir(parents=True, exist_ok=True)
        self._signal = signal = StopSignal(out.absolute() / f".halt-{uuid.uuid4().hex[:8]}")
        if self.interrupted:
            signal.set()
        try:
            yield signal
        finally:
            self._signal = None
            signal.path.unlink(missing_ok=True)
