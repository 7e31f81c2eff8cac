"""Numba's decorators as Impasto uses them: a kernel is compiled once, and never in silence.

Numba keeps machine code beside the package, or in the user's cache if the package is read-only.
No kernel uses `fastmath`, so results are the same on every processor. Division by zero does not
raise, as in NumPy.
"""

import hashlib
import inspect
import logging
import multiprocessing
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from filelock import FileLock, Timeout
from numba import njit, types
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., object])

_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}
_SILENT_SECONDS = 1
_MOST_SECONDS_WAITING = 60
"""A process that holds a lock for longer may be suspended, so its work is done again."""

logger = logging.getLogger(__name__)


def compiled(function: Function) -> Function:
    """A kernel that Python calls. Other kernels may call it too."""
    kernel = _Kernel(function, targetoptions=_OPTIONS | {"nopython": True, "nogil": True})
    with suppress(RuntimeError):  # No folder is writable, so each process compiles for itself.
        kernel.enable_caching()
    return cast(Function, kernel)


def helper(function: Function) -> Function:
    """A function for kernels to call, which compiles faster. Python runs it uncompiled."""
    return register_jitable(**_OPTIONS)(function)


def inlined(function: Function) -> Function:
    """A helper whose body is copied into each caller."""
    return cast(Function, njit(inline="always")(function))


class _Kernel(CPUDispatcher):
    def enable_caching(self) -> None:
        self._cache = _KernelCache(self.py_func)  # type: ignore[no-untyped-call]

    def compile(self, sig: Any) -> Any:
        """Load the machine code, or make it while other processes that need it wait."""
        with global_compiler_lock:
            self.targetctx.refresh()  # Slow the first time, so other processes do not wait for it.
        with global_compiler_lock, self._locked():
            # Otherwise a constant argument, such as 0, gets machine code of its own.
            return super().compile(tuple(map(types.unliteral, sig)))

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Where no lock can be had, the only harm is that the work is done twice."""
        with ExitStack() as held:
            if folder := self.stats.cache_path:
                lock = FileLock(Path(folder, f"{self.py_func.__name__}.lock"))
                with suppress(OSError, NotImplementedError):
                    try:
                        held.enter_context(lock.acquire(_SILENT_SECONDS))
                    except Timeout:
                        if not multiprocessing.parent_process():  # Or each worker would say it.
                            self.announce()
                        held.enter_context(lock.acquire(_MOST_SECONDS_WAITING))
            yield

    def announce(self) -> None:
        _announce(self.py_func.__module__.rpartition(".")[0], bool(self.stats.cache_path))


class _KernelCache(FunctionCache):
    """Machine code holds the kernels that it calls, but Numba watches only the caller's file."""

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        names = self._py_func.__globals__.values()
        functions = filter(inspect.isfunction, (getattr(each, "py_func", each) for each in names))
        package = self._py_func.__module__.partition(".")[0]
        files = (inspect.getfile(each) for each in functions if each.__module__.startswith(package))
        key = super()._index_key(sig, codegen)  # type: ignore[no-untyped-call]
        return key, frozenset(map(_digest, files))


class _Announcer(event.Listener):
    def on_start(self, event: Any) -> None:
        if isinstance(kernel := event.data["dispatcher"], _Kernel):
            kernel.announce()

    def on_end(self, event: Any) -> None:
        pass


@cache
def _digest(file: str) -> str:
    return hashlib.sha256(Path(file).read_bytes()).hexdigest()


@cache
def _announce(package: str, is_kept: bool) -> None:
    how_often = (
        "This is done once after an install."
        if is_kept
        else "To do this only once, set NUMBA_CACHE_DIR to a writable folder."
    )
    logger.warning(f"Compiling {package} for this processor, which takes some seconds. {how_often}")


event.register("numba:compile", _Announcer())
