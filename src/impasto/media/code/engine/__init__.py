"""Canvas 2D programs, rendered offline to the same pixels every time."""

from impasto.media.code.engine.limits import LIMITS
from impasto.media.code.engine.rendering import render
from impasto.media.code.engine.result import (
    OPERATIONS,
    EngineError,
    Message,
    Position,
    Render,
    Trace,
    Violation,
)
from impasto.media.code.engine.source import clean_source

__all__ = [
    "LIMITS",
    "OPERATIONS",
    "EngineError",
    "Message",
    "Position",
    "Render",
    "Trace",
    "Violation",
    "clean_source",
    "render",
]
