"""The rate is checked on a simulated clock, against the three usual kinds of limiter."""

import asyncio
import heapq
import math
import random
import threading
import time

import pytest

from impasto.core.agent import AgentError
from impasto.core.caps import Caps
from impasto.models import pacing
from impasto.models.pacing import Pace
from tests.models.support import HELLO, LOCAL, with_client
from tests.servers import Fault, ModelServer, Say


class Limiter:
    """`wait` takes a request and returns 0, or else returns the seconds until it would.

    `kind` is a sliding or a fixed window, or the size of a token bucket.
    """

    def __init__(self, kind, allowed, window=60.0):
        self.kind, self.allowed, self.window = kind, allowed, window
        self.taken, self.refused, self.full_at = [], 0, 0.0

    def wait(self, now):
        gap = self.window / self.allowed
        oldest = self.taken[-self.allowed] if len(self.taken) >= self.allowed else -math.inf
        if self.kind == "sliding":
            free_at = oldest + self.window
        elif self.kind == "fixed":
            free_at = oldest > -math.inf and (oldest // self.window + 1) * self.window
        else:
            free_at = self.full_at - (self.kind - 1) * gap
        if free_at > now:
            self.refused += 1
            return free_at - now
        self.taken.append(now)
        self.full_at = max(self.full_at, now) + gap
        return 0


def simulate(wait, *, turns, latency=1.0, tells=False, episodes=64):
    """Returns the seconds until the last request is taken."""
    pace, now, ready = Pace(), 0.0, [(0.0, turns)] * episodes
    while ready:
        at, left = heapq.heappop(ready)
        now = max(now + 0.002, at, pace.next_at)
        pace.start(now)
        if seconds := wait(now):
            pace.refuse(now, now + 0.01, math.ceil(seconds) if tells else 0)
            heapq.heappush(ready, (now, left))
        elif left > 1:
            heapq.heappush(ready, (now + latency, left - 1))
    return now


@pytest.mark.parametrize("tells", [False, True], ids=["silent", "retry-after"])
@pytest.mark.parametrize(
    ("allowed", "turns", "kind"),
    [
        *((125, 20, kind) for kind in ("sliding", "fixed", 1, 3, 20)),
        *(
            (*run, kind)
            for run in ((125, 3), (20, 3), (1000, 60))
            for kind in ("sliding", "fixed", 20)
        ),
    ],
)
def test_the_run_keeps_to_four_fifths_of_the_allowed_rate(allowed, turns, kind, tells):
    limiter = Limiter(kind, allowed)
    seconds = simulate(limiter.wait, turns=turns, tells=tells)
    assert 64 * turns / seconds * 60 >= 0.8 * allowed
    assert limiter.refused < 2 * 64 * turns


def test_the_run_speeds_up_when_the_limit_is_lifted():
    limiter = Limiter(3, 60)
    seconds = simulate(lambda now: now < 100 and limiter.wait(now), turns=20)
    assert seconds < 200  # At the old rate it would be 1,280.


def test_refusals_at_random_do_not_stall_the_run():
    chance = random.Random(0)
    assert simulate(lambda now: chance.random() < 0.1, turns=20, latency=5) < 1.25 * 20 * 5


class Listening(Caps):
    def __init__(self):
        self.notices = []

    def notice(self, sentence):
        self.notices.append(sentence)


@pytest.mark.slow
def test_64_at_once_all_finish_and_the_progress_line_says_why():
    limiter, lock, caps = Limiter("sliding", 20, window=0.5), threading.Lock(), Listening()

    def script(seen):
        with lock:
            is_limited = len(limiter.taken) < 64 and limiter.wait(time.monotonic())
        return Fault(429) if is_limited else Say("Hi.")

    async def run(client):
        turns = await asyncio.gather(*(client.ask(HELLO, caps) for _ in range(64)))
        while caps.notices[-1]:
            await client.ask(HELLO, caps)
        return turns

    with ModelServer(script) as server:
        assert len(with_client(LOCAL, server.url, run, retries=1)) == 64
    assert f"rate limit of {LOCAL}" in caps.notices[0]


def test_a_server_that_takes_nothing_ends_the_whole_queue(monkeypatch):
    async def run(client):
        return await asyncio.gather(*(client.ask(HELLO) for _ in range(8)), return_exceptions=True)

    monkeypatch.setattr(pacing, "PATIENCE_FOR_A_RETRY", 0.05)
    with ModelServer([Fault(429, "Slow down.")]) as server:
        errors = with_client(LOCAL, server.url, run)
    assert all(
        isinstance(e, AgentError) and "Slow down" in str(e) and not e.permanent for e in errors
    )
