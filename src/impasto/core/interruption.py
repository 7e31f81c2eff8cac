"""Long work inside a call polls `check`, so that Ctrl-C and a time cap need not wait for it."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Result = TypeVar("Result")

_check: ContextVar[Callable[[], None]] = ContextVar("check", default=lambda: None)


def check() -> None:
    """Raise `PausedError` if the episode should pause. The call is made again when it resumes."""
    _check.get()()


@contextmanager
def checked_by(check: Callable[[], None]) -> Iterator[None]:
    """This holds in tasks and in `asyncio.to_thread`. Other threads need `copy_context`."""
    token = _check.set(check)
    try:
        yield
    finally:
        _check.reset(token)


async def in_thread(work: Callable[[], Result]) -> Result:
    """Cancelling waits for the work: a paid reply is kept, and no two threads share the easel."""
    running = asyncio.ensure_future(asyncio.to_thread(work))
    try:
        return await asyncio.shield(running)
    except asyncio.CancelledError:
        await asyncio.wait([running])
        raise
