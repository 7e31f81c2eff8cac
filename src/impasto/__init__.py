"""Impasto measures how well AI agents can draw.

The names here are the public interface. They load on first use, so that the command starts fast.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from impasto.api import load_results, run, score
    from impasto.core.easel import Easel
    from impasto.core.episode import Episode
    from impasto.core.task import Task
    from impasto.errors import InputError

__all__ = ["Easel", "Episode", "InputError", "Task", "load_results", "run", "score"]

_HOMES = {
    "Easel": "core.easel",
    "Episode": "core.episode",
    "InputError": "errors",
    "Task": "core.task",
    "load_results": "api",
    "run": "api",
    "score": "api",
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("impasto")
    if name not in _HOMES:
        raise AttributeError(f"module 'impasto' has no attribute {name!r}")
    return getattr(import_module(f"impasto.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
