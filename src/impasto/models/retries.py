"""Trying a request again after a fault that may pass."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

import tenacity

from impasto.core.agent import AgentError
from impasto.core.caps import Caps
from impasto.models.faults import RateLimitError, TransientError

DEFAULT_RETRIES = 6
FIRST_WAIT, LONGEST_WAIT = 1.0, 30.0
LONGEST_RETRY_AFTER = 900.0
_POLL_SECONDS = 0.1

Result = TypeVar("Result")
logger = logging.getLogger(__name__)


async def retrying(attempt: Callable[[], Awaitable[Result]], retries: int, caps: Caps) -> Result:
    """A rate limit is neither counted nor waited for here: `attempt` goes through a `Pacer`."""
    past_rate_limits = tenacity.AsyncRetrying(
        retry=tenacity.retry_if_exception_type(RateLimitError)
    )
    past_faults = tenacity.AsyncRetrying(
        retry=tenacity.retry_if_exception_type(TransientError),
        stop=tenacity.stop_after_attempt(retries + 1),
        wait=_wait,
        sleep=lambda seconds: sleep(seconds, caps),
        reraise=True,
    )
    try:
        return await past_faults(partial(past_rate_limits.__call__, attempt))
    except TransientError as error:
        raise AgentError(f"{error} Tries: {retries + 1}.") from None


def wait_asked_by(error: TransientError) -> float:
    """Raises if it is too long to sit out."""
    if (asked := error.retry_after or 0.0) > LONGEST_RETRY_AFTER:
        raise AgentError(f"{error} It asks for a wait of {asked:.0f} s.") from None
    return asked


async def sleep(seconds: float, caps: Caps) -> None:
    """An interruption or a cap ends it."""
    until = time.monotonic() + seconds
    while (left := until - time.monotonic()) > 0:
        caps.check()
        await asyncio.sleep(min(left, _POLL_SECONDS))


def _wait(state: tenacity.RetryCallState) -> float:
    error = state.outcome and state.outcome.exception()
    assert isinstance(error, TransientError)
    least = tenacity.wait_exponential(FIRST_WAIT / 2, LONGEST_WAIT / 2)(state)
    # The jitter keeps episodes that failed together from coming back together.
    seconds = max(wait_asked_by(error), tenacity.wait_random(least, 2 * least)(state))
    logger.info(f"{error} The next try is in {seconds:.0f} s.")
    return seconds
