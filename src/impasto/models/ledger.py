"""Caps on spending, held across every process that shares a run's folder."""

import asyncio
import socket
import time
import uuid
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import psutil
from filelock import FileLock
from pydantic import BaseModel, Field, ValidationError

from impasto.core.caps import Bill, Caps, PausedError
from impasto.files import write_atomically

HOLD_SECONDS = 3600
"""How long a hold from another machine stands, since its process cannot be seen from here."""


class Spend(NamedTuple):
    dollars: float = 0.0
    tokens: float = 0
    """Only those of models whose price is unknown."""

    def plus(self, other: "Spend", times: int = 1) -> "Spend":
        return Spend(self.dollars + times * other.dollars, self.tokens + times * other.tokens)

    def at_least(self, other: "Spend") -> "Spend":
        return Spend(*map(max, self, other))


DEFAULT_CAP = Spend(10, 5_000_000)


class _Hold(BaseModel):
    """What is set aside for a request in flight."""

    model: str
    amount: Spend
    host: str = Field(default_factory=socket.gethostname)
    pid: int = Field(default_factory=lambda: psutil.Process().pid)
    since: float = Field(default_factory=time.time)

    def is_abandoned(self) -> bool:
        if self.host != socket.gethostname():
            return time.time() - self.since > HOLD_SECONDS
        try:
            return psutil.Process(self.pid).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True


class _Totals(BaseModel):
    spent: Spend = Spend()
    dearest: dict[str, Spend] = {}
    holds: dict[str, _Hold] = {}


@dataclass(frozen=True)
class Ledger:
    """A request starts only if its expected cost fits under the cap, beside those in flight.

    A reply's cost is not known until it comes. So requests in flight count double, and a priced
    model's first request goes alone. A run narrows to one request at a time as it nears the cap.
    """

    path: Path
    cap: Spend

    def carry_over(self, spent: Spend) -> None:
        """Count what the run's journals show was spent before."""
        with self._totals() as totals:
            totals.spent = totals.spent.at_least(spent)

    def hold(self, model: str, estimate: Spend) -> str | None:
        """A ticket to settle later, or None if the request must wait for others."""
        with self._totals() as totals:
            amount = estimate.at_least(totals.dearest.get(model, Spend()))
            total = totals.spent.plus(amount)
            if problem := self._excess(total, amount):
                raise PausedError(problem)
            for hold in totals.holds.values():
                if estimate.dollars and hold.model == model and model not in totals.dearest:
                    return None
                total = total.plus(hold.amount, 2)
            if self._excess(total, amount):
                return None
            ticket = uuid.uuid4().hex
            totals.holds[ticket] = _Hold(model=model, amount=amount)
            return ticket

    def settle(self, ticket: str, model: str, used: Spend) -> None:
        with self._totals() as totals:
            totals.holds.pop(ticket, None)
            totals.spent = totals.spent.plus(used)
            if any(used):
                totals.dearest[model] = used.at_least(totals.dearest.get(model, Spend()))

    def _excess(self, total: Spend, request: Spend) -> str | None:
        """Each cap stops only the requests that add to it."""
        if request.dollars and total.dollars > self.cap.dollars + 1e-12:
            return (
                f"The next request could pass the cost cap of ${self.cap.dollars:g}; "
                "raise --max-cost to go on."
            )
        if request.tokens and total.tokens > self.cap.tokens:
            return (
                f"The next request could pass the cap of {self.cap.tokens:,.0f} tokens for models "
                "with no known price; raise --max-tokens, or give --price, to go on."
            )
        return None

    @contextmanager
    def _totals(self) -> Iterator[_Totals]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self.path.with_suffix(".lock"), poll_interval=0.002):
            try:
                stored = self.path.read_text()
                totals = _Totals.model_validate_json(stored)
            except (FileNotFoundError, ValidationError):
                stored, totals = "", _Totals()
            owners = {(hold.host, hold.pid): hold for hold in totals.holds.values()}
            gone = {owner for owner, hold in owners.items() if hold.is_abandoned()}
            for ticket, hold in list(totals.holds.items()):
                if (hold.host, hold.pid) in gone:
                    # It may have been billed.
                    totals.spent = totals.spent.plus(totals.holds.pop(ticket).amount)
            yield totals
            if (updated := totals.model_dump_json()) != stored:
                write_atomically(self.path, updated, sync=False)


@dataclass
class StopSignal:
    """A request to stop, which reaches other processes and machines as a file."""

    path: Path
    _here: bool = False

    def set(self) -> None:
        self._here = True
        with suppress(OSError):
            self.path.touch()

    def is_set(self) -> bool:
        return self._here or self.path.exists()


@dataclass
class EpisodeCaps(Caps):
    """One episode's own caps, and its run's."""

    halt: StopSignal | None = None
    ledger: Ledger | None = None
    max_cost: float | None = None
    max_seconds: float | None = None
    spent: float = 0.0
    began: float = field(default_factory=time.monotonic)
    _last_cost: float = 0.0

    def seconds_left(self) -> float | None:
        if self.max_seconds is None:
            return None
        return self.max_seconds - (time.monotonic() - self.began)

    def check(self) -> None:
        if self.halt and self.halt.is_set():
            raise PausedError("It was interrupted.")
        if (left := self.seconds_left()) is not None and left <= 0:
            raise PausedError(
                f"It reached its time cap of {self.max_seconds:g} s; "
                "raise --max-episode-seconds to go on."
            )

    @asynccontextmanager
    async def spending(
        self, model: str, dollars: float | None, tokens: int = 0
    ) -> AsyncIterator[Bill]:
        self.check()
        is_unpriced = dollars is None
        expected = max(dollars or 0.0, self._last_cost)
        if self.max_cost is not None and self.spent + expected > self.max_cost + 1e-12:
            raise PausedError(
                f"The next request could pass the episode's cost cap of ${self.max_cost:g}; "
                "raise --max-episode-cost to go on."
            )
        ticket, amount = None, Spend(expected, tokens * is_unpriced)
        while self.ledger and not (ticket := self.ledger.hold(model, amount)):
            await asyncio.sleep(0.1)
            self.check()
        bill = Bill()
        try:
            yield bill
        finally:
            self.spent += bill.cost
            self._last_cost = bill.cost or self._last_cost
            # A full disk must not cost the reply in hand, which the journal has room for.
            with suppress(OSError):
                if self.ledger and ticket:
                    self.ledger.settle(ticket, model, Spend(bill.cost, bill.tokens * is_unpriced))
