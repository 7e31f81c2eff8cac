"""What one render may use."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    source_bytes: int = 200_000
    cpu_seconds: float = 20
    check_cpu_seconds: float = 40
    """For all the renders of one program that its picture and its checks need."""
    memory_bytes: int = 2**30
    canvas_side: int = 16_384
    canvas_pixels: int = 2**25
    total_pixels: int = 2**27
    painting_calls: int = 2_000_000
    callbacks: int = 5_000
    console_lines: int = 100
    line_length: int = 400


LIMITS = Limits()
