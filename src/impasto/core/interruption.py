"""Long work inside a call polls `check`, so that Ctrl-C and a time cap need not wait for it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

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
