"""Canvas 2D programs, rendered offline to the same pixels every time."""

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
    "OPERATIONS",
    "EngineError",
    "Message",
    "Position",
    "Render",
    "Trace",
    "Violation",
    "clean_source",
]
