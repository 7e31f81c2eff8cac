"""Progress on standard error: a live display on a terminal, and plain lines otherwise."""

import time
from statistics import fmean
from typing import Self

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from impasto.cli._tables import STATUS_STYLES, dollars, printable
from impasto.core.easel import Easel
from impasto.core.spec import Spec
from impasto.runs.limits import Watcher
from impasto.runs.results import Row

SHOWN_AT_ONCE = 8


class Progress(Watcher):
    def __init__(self) -> None:
        self._console = Console(stderr=True, highlight=False, soft_wrap=True)
        self._active: dict[str, tuple[Spec, Easel | None]] = {}
        self._likenesses: list[float] = []
        self._total = self._ended = 0
        self._spent, self._unpriced = 0.0, False
        self._began = time.monotonic()
        self._live = Live(console=self._console, get_renderable=self._render, transient=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()

    def began(self, to_do: int, done: list[Row]) -> None:
        self._total = to_do
        for row in done:
            self._count(row)
        if done:
            self._console.print(f"{len(done):,} already done, {to_do:,} to go.", style="dim")
        if self._console.is_terminal:
            self._live.start()

    def drawing(self, spec: Spec, easel: Easel | None) -> None:
        self._active[spec.id] = spec, easel

    def ended(self, row: Row) -> None:
        self._active.pop(row.id, None)
        self._ended += 1
        self._count(row)
        if self.interrupted and row.status == "paused":
            return
        line = Text(f"[{self._ended}/{self._total}] ", style="dim")
        facts = [f"{row.task} · {row.medium} · {row.agent}"]
        if (likeness := row.scores.get("likeness")) is not None:
            facts.append(f"likeness {likeness:.3f}")
        if row.cost:
            facts.append(f"{dollars(row.cost)} of {dollars(self._spent)}")
        facts += row.failures if row.status == "finished" else [row.reason]
        status = Text(f"{row.status:<8} ", style=STATUS_STYLES[row.status])
        self._console.print(Text.assemble(line, status, printable("  ".join(facts))))

    def problem(self, sentence: str) -> None:
        super().problem(sentence)
        self._console.print(Text(f"impasto: {printable(sentence)}", style="red"))

    def interrupt(self) -> None:
        super().interrupt()
        note = "Pausing once the replies in flight are saved; press Ctrl-C again to stop now."
        self._console.print(note, style="yellow")

    def abandon(self) -> None:
        self._console.show_cursor(True)

    def _count(self, row: Row) -> None:
        self._spent += row.cost or 0
        self._unpriced |= row.cost is None
        if (likeness := row.scores.get("likeness")) is not None:
            self._likenesses.append(likeness)

    def _render(self) -> RenderableType:
        active = list(self._active.values())
        costs = [easel.result.cost for _, easel in active if easel]
        spent = dollars(self._spent + sum(cost or 0 for cost in costs))
        facts = [
            f"{self._ended:,} of {self._total:,}",
            f"likeness {fmean(self._likenesses):.3f}" if self._likenesses else "",
            f"{spent} and unknown" if self._unpriced or None in costs else spent,
            "{:.0f}:{:02.0f}".format(*divmod(int(time.monotonic() - self._began), 60)),
        ]
        whole = Table.grid(padding=(0, 2))
        whole.add_row(ProgressBar(self._total, self._ended, 28), "  ".join(filter(None, facts)))
        each = Table.grid(padding=(0, 2))
        for spec, easel in active[:SHOWN_AT_ONCE]:
            name = printable(f"  {spec.task} · {spec.medium} · {spec.agent.name}")
            used = f"{easel.result.actions}/{spec.max_actions} actions" if easel else "drawing"
            each.add_row(Text(name, no_wrap=True), used, style="dim")
        if len(active) > SHOWN_AT_ONCE:
            each.add_row(f"  and {len(active) - SHOWN_AT_ONCE} more", style="dim")
        return Group(whole, each)
