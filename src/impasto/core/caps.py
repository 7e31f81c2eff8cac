"""Permission to spend. This one has no limits; `models.ledger` adds them."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

notices = logging.getLogger("impasto.notices")


class PausedError(Exception):
    """A cap was reached or the user interrupted. The message says which."""


@dataclass
class Bill:
    cost: float = 0.0


class Caps:
    @property
    def capped(self) -> bool:
        """Whether there is a cap in dollars, which needs a known price."""
        return False

    def seconds_left(self) -> float | None:
        return None

    def check(self) -> None:
        """Raise `PausedError` if the work should stop now. Cheap enough to poll."""

    def notice(self, sentence: str) -> None:
        """Put the reason why work is slow on the progress line. An empty sentence clears it."""
        notices.info(sentence)

    @asynccontextmanager
    async def spending(self, model: str, estimate: float) -> AsyncIterator[Bill]:
        """Wrap each paid request, and set the bill's cost. Entering may raise `PausedError`."""
        yield Bill()
