"""Progress on standard error: a live display on a terminal, and plain lines otherwise."""

import logging
import time
from statistics import fmean
from typing import Self

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from impasto.core.caps import notices
from impasto.core.easel import Easel
from impasto.runs.job import Job
from impasto.runs.listener import Listener
from impasto.runs.results import Row
from impasto.text import counted, dollars, printable

SHOWN_AT_ONCE = 8
_SECONDS_BETWEEN_NOTICES = 30
_STYLES = {"finished": "green", "forfeit": "yellow", "error": "red", "paused": "cyan"}


class Progress(Listener, logging.Handler):
    """With `grading`, the spend that it shows is that of the grades, not of the drawing."""

    def __init__(self, *, grading: bool = False) -> None:
        logging.Handler.__init__(self)
        self._grading = grading
        self._console = Console(stderr=True, highlight=False, soft_wrap=True, force_jupyter=False)
        self._active: dict[str, tuple[Job, Easel | None]] = {}
        self._likenesses: list[float] = []
        self._total = self._ended = 0
        self._spent, self._unpriced = 0.0, False
        self._notice, self._noticed_at = "", -float("inf")
        self._began = time.monotonic()
        self._live = Live(console=self._console, get_renderable=self._render, transient=True)

    def __enter__(self) -> Self:
        notices.addHandler(self)
        return self

    def __exit__(self, *_: object) -> None:
        notices.removeHandler(self)
        self._live.stop()

    def emit(self, record: logging.LogRecord) -> None:
        self._notice = printable(record.getMessage())
        is_due = time.monotonic() - self._noticed_at > _SECONDS_BETWEEN_NOTICES
        if self._notice and is_due and not self._live.is_started:
            self._noticed_at = time.monotonic()
            self.note(self._notice)

    def note(self, sentence: str) -> None:
        self._console.print(Text(printable(sentence)))

    def began(self, to_do: int, done: list[Row]) -> None:
        self._total = to_do
        for row in done:
            self._count(row)
            if row.damage:
                self.problem(row.damage)
        if done:
            self._console.print(f"{len(done):,} already done, {to_do:,} to go.", style="dim")
        if self._console.is_terminal and "ipykernel" not in type(self._console.file).__module__:
            self._live.start()

    def drawing(self, job: Job, easel: Easel | None) -> None:
        self._active[str(job.folder)] = job, easel

    def ended(self, row: Row) -> None:
        self._active.pop(row.episode, None)
        self._ended += 1
        self._count(row)
        if self.interrupted and row.status == "paused":
            return
        line = Text(f"[{self._ended}/{self._total}] ", style="dim")
        facts = [f"{row.task} · {row.medium} · {row.agent}"]
        for name in dict.fromkeys(["likeness", row.headline, "visual" if self._grading else None]):
            if name and (score := row.scores.get(name)) is not None:
                facts.append(f"{name} {score:.{3 if score <= 1 else 1}f}")
        if cost := self._cost(row):
            facts.append(f"{dollars(cost)} of {dollars(self._spent)}")
        if row.refused and not self._grading:
            facts.append(f"{counted(row.refused, 'call')} refused")
        facts += row.failures if row.status == "finished" else [row.reason]
        status = Text(f"{row.status:<8} ", style=_STYLES.get(row.status, "magenta"))
        self._console.print(Text.assemble(line, status, printable("  ".join(facts + row.hints))))

    def problem(self, sentence: str) -> None:
        super().problem(sentence)
        self._console.print(Text(f"impasto: {printable(sentence)}", style="red"))

    def interrupt(self) -> None:
        super().interrupt()
        note = "Pausing once the replies in flight are saved; press Ctrl-C again to stop now."
        self._console.print(note, style="yellow")

    def _cost(self, row: Row) -> float | None:
        costs = [note.cost for note in row.grades.values()] if self._grading else [row.cost]
        return None if None in costs else sum(cost or 0 for cost in costs)

    def _count(self, row: Row) -> None:
        self._spent += self._cost(row) or 0
        self._unpriced |= self._cost(row) is None
        if (likeness := row.scores.get("likeness")) is not None:
            self._likenesses.append(likeness)

    def _render(self) -> RenderableType:
        active = list(self._active.values())
        costs = [easel.result.cost for _, easel in active if easel]
        spent = self._spent + sum(cost or 0 for cost in costs)
        is_unknown = self._unpriced or None in costs
        unknown = f"{dollars(spent)} and an unknown cost" if spent else "cost unknown"
        facts = [
            f"{self._ended:,} of {self._total:,}",
            f"likeness {fmean(self._likenesses):.3f}" if self._likenesses else "",
            unknown if is_unknown else dollars(spent),
            "{:.0f}:{:02.0f}".format(*divmod(int(time.monotonic() - self._began), 60)),
            self._notice,
        ]
        whole = Table.grid(padding=(0, 2))
        summary = Text("  ".join(filter(None, facts)))
        whole.add_row(ProgressBar(self._total, self._ended, 28), summary)
        each = Table.grid(padding=(0, 2))
        for job, easel in active[:SHOWN_AT_ONCE]:
            spec = job.spec
            name = printable(f"  {spec.task} · {spec.medium} · {spec.agent.name}")
            used = f"{easel.result.actions}/{spec.max_actions} actions" if easel else "drawing"
            each.add_row(Text(name, no_wrap=True), used, style="dim")
        if len(active) > SHOWN_AT_ONCE:
            each.add_row(f"  and {len(active) - SHOWN_AT_ONCE} more", style="dim")
        return Group(whole, each)
