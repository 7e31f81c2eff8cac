"""Caps on money and time. This base class has none; `models.ledger` adds them."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

notices = logging.getLogger("impasto.notices")
notices.setLevel(logging.INFO)
notices.propagate = False


class PausedError(Exception):
    """A cap was reached or the user interrupted. The message says which."""


@dataclass
class Bill:
    """What one request used. Both stay 0 for a request that surely was not billed."""

    cost: float = 0.0
    tokens: int = 0


class Caps:
    def seconds_left(self) -> float | None:
        return None

    def check(self) -> None:
        """Raise `PausedError` if the work should stop now. Cheap enough to poll."""

    def notice(self, sentence: str) -> None:
        """Put the reason why work is slow on the progress line. An empty sentence clears it."""
        notices.info(sentence)

    @asynccontextmanager
    async def spending(
        self, model: str, dollars: float | None, tokens: int = 0
    ) -> AsyncIterator[Bill]:
        """Wrap each request, given what it is expected to use, and fill in the bill.

        `dollars` is None if the price is unknown. Entering may raise `PausedError`.
        """
        yield Bill()
