"""Trying a request again after a fault that may pass."""

import asyncio
import logging
import random
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from impasto.core.agent import AgentError
from impasto.core.caps import Caps

DEFAULT_RETRIES = 6
FIRST_WAIT, LONGEST_WAIT = 1.0, 30.0
LONGEST_RETRY_AFTER = 900.0
_POLL_SECONDS = 0.1

Result = TypeVar("Result")
logger = logging.getLogger(__name__)


class TransientError(AgentError):
    """A rate limit, a server's error, a time-out or a broken reply."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class TooLongError(AgentError):
    """The request exceeds the model's context window or the server's size limit."""


async def retrying(attempt: Callable[[], Awaitable[Result]], retries: int, caps: Caps) -> Result:
    tries = 0
    while True:
        tries += 1
        try:
            return await attempt()
        except TransientError as error:
            asked = error.retry_after or 0.0
            if asked > LONGEST_RETRY_AFTER:
                raise AgentError(f"{error} It asks for a wait of {asked:.0f} s.") from None
            if tries > retries:
                raise AgentError(f"{error} Tries: {tries}.") from None
            # The jitter keeps episodes that failed together from coming back together.
            back_off = min(FIRST_WAIT * 2 ** min(tries - 1, 20), LONGEST_WAIT)
            wait = max(asked, back_off * random.uniform(0.5, 1))
            logger.info(f"{error} Trying again in {wait:.0f} s.")
        await _sleep(wait, caps)


async def _sleep(seconds: float, caps: Caps) -> None:
    until = time.monotonic() + seconds
    while (left := until - time.monotonic()) > 0:
        caps.check()
        await asyncio.sleep(min(left, _POLL_SECONDS))
