"""Canvas 2D programs, rendered offline to the same pixels every time."""

from impasto.core.source_render import Message, Violation, clean_source
from impasto.errors import EngineError
from impasto.media.code.engine.limits import LIMITS
from impasto.media.code.engine.rendering import render
from impasto.media.code.engine.result import OPERATIONS, Position, Render, Trace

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
