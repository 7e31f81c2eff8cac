"""What one document may hold, and what its render may use."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SvgLimits:
    source_bytes: int = 1_000_000
    """It also limits the text that entities expand to."""
    elements: int = 50_000
    """Each `use` counts as all that it copies."""
    depth: int = 100
    entities: int = 1_000
    cpu_seconds: float = 20
    memory_bytes: int = 2**30


DRAWING_LIMITS = SvgLimits()
TARGET_LIMITS = SvgLimits(32 * 2**20, 300_000, 200, cpu_seconds=60, memory_bytes=2**31)


class SvgError(Exception):
    """The document is malformed, or goes beyond a limit. The message is one sentence."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line
