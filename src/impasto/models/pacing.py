"""Slowing all requests for a model when its provider limits their rate, and speeding up again."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from impasto.core.agent import AgentError
from impasto.core.caps import Caps
from impasto.models import retries
from impasto.models.faults import RateLimitError
from impasto.models.providers import Endpoint

PATIENCE_FOR_A_RETRY = 20.0
"""Seconds of nothing but refusals. The default six outlast any limit that is set by the minute."""
SHORTEST_PAUSE = 0.05
_WINDOW = 60.0
_LONGEST_INTERVAL = 1.0
_LONGEST_FIRST_PAUSE = 3.0
_SPEED_UP = 0.0005
_SLOWEST_REFUSAL = 20.0


@dataclass
class Pace:
    """When the next request may start. It is told the time, so a test can simulate hours.

    After a refusal all requests pause, and then go a little faster than the rate that the
    provider has been accepting. That rate grows, ever more quickly, until the next refusal.
    """

    next_at: float = 0.0
    interval: float = 0.0
    _accepted: list[float] = field(default_factory=list)
    """When the last minute's requests started, but for those that were refused."""
    _began: float | None = None
    _refused_since: float | None = None
    _not_before: float = 0.0
    _refused_for: float = 0.0
    _first_pause: float = 0.0
    _streak: int = 0

    def start(self, now: float) -> None:
        self._accepted = [at for at in self._accepted if at > now - _WINDOW]
        if self._began is None:
            self._began = now
        self._accepted.append(now)
        self._streak += 1
        self.interval *= max(0.0, 1 - _SPEED_UP * self._streak)
        if self.interval < SHORTEST_PAUSE / 50:
            self.interval = 0.0
        self.next_at = max(self.next_at, now + self.interval)

    def refuse(self, started: float, now: float, retry_after: float) -> None:
        if started in self._accepted:
            self._accepted.remove(started)
        if self._refused_since is None or max(self._accepted, default=0) > self._refused_since:
            # A spell of refusals is likely to last about as long as the one before.
            self._first_pause = min(self._refused_for / 2, _LONGEST_FIRST_PAUSE)
            self._refused_since = started
        span = min(_WINDOW, now - (self._began or 0))
        measured = span / max(1, len(self._accepted))
        self.interval = min(_LONGEST_INTERVAL, max(0.9 * measured, SHORTEST_PAUSE / 10))
        self._streak = 0
        refused_for = now - self._refused_since
        growing = max(min(refused_for / 2, 5.0), refused_for / 20)
        pause = max(retry_after, SHORTEST_PAUSE, self._first_pause, growing)
        self._refused_for = 0.0 if retry_after else refused_for + pause
        # The refused request's own interval need not be waited out.
        self._not_before = self.next_at = max(self._not_before, now + pause)


class Pacer:
    """The queue of one model's requests, which its agents and judges in a process share."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._pace = Pace()
        self._queue = asyncio.Lock()
        self._in_flight: list[float] = []
        self._unanswered_since: float | None = None
        self._given_up: AgentError | None = None
        self._is_slow = False

    async def wait(self, caps: Caps) -> None:
        """Returns when it is this request's turn."""
        given_up = self._given_up
        async with self._queue:
            while (
                self._given_up is given_up and (left := self._pace.next_at - time.monotonic()) > 0
            ):
                await retries.sleep(min(left, 0.1), caps)
            if self._given_up is not given_up:
                raise AgentError(str(self._given_up))
            # The turn is taken now, though a cost cap may yet hold the request back.
            self._pace.next_at = time.monotonic() + self._pace.interval

    @contextmanager
    def sending(self, caps: Caps, allowed_retries: int) -> Iterator[None]:
        started = time.monotonic()
        self._pace.start(started)
        self._in_flight.append(started)
        try:
            yield
        except RateLimitError as error:
            self._slow_down(error, started, allowed_retries * PATIENCE_FOR_A_RETRY)
            raise
        else:
            self._unanswered_since = None
        finally:
            self._in_flight.remove(started)
            self._tell(caps)

    def _slow_down(self, error: RateLimitError, started: float, patience: float) -> None:
        now = time.monotonic()
        asked = retries.wait_asked_by(error)
        self._unanswered_since = since = self._unanswered_since or now
        is_being_served = any(
            now - at > _SLOWEST_REFUSAL for at in self._in_flight if at != started
        )
        if now - since >= patience and not is_being_served:
            # Those in the queue end too, or each would wait for a refusal of its own.
            self._given_up = AgentError(f"{error} It accepted no request for {now - since:.0f} s.")
            self._pace, self._unanswered_since = Pace(), None
            raise self._given_up from None
        self._pace.refuse(started, now, asked)

    def _tell(self, caps: Caps) -> None:
        if self._pace.interval:
            caps.notice(f"Slowed down by the rate limit of {self._name}.")
        elif self._is_slow:
            caps.notice("")
        self._is_slow = bool(self._pace.interval)


_pacers: WeakValueDictionary[tuple[object, ...], Pacer] = WeakValueDictionary()


def pacer_for(endpoint: Endpoint) -> Pacer:
    """Providers set their limits for each model."""
    key = (asyncio.get_running_loop(), endpoint.url, endpoint.model)
    return _pacers.setdefault(key, Pacer(endpoint.name))
