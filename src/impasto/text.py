"""How numbers and other people's text are written for a reader."""

import re

_FOLDERS = re.compile(r"(?<![\w/\\.…])(?:[A-Za-z]:)?[/\\](?:[^\s/\\:'\"]+[/\\])+")


def printable(text: str) -> str:
    """Without control characters, by which a model's text could command the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]+", " ", text)


def without_folders(text: str) -> str:
    """For what is published: an absolute path keeps only its last part."""
    return _FOLDERS.sub("…/", text)


def dollars(cost: float | None) -> str:
    if cost is None:
        return "unknown"
    return f"${cost:.4f}" if 0 < cost < 0.1 else f"${cost:,.2f}"


def compact(number: float) -> str:
    for size, suffix in ((1e6, "M"), (1e3, "k")):
        if number >= size:
            return f"{number / size:,.1f}{suffix}"
    return f"{number:.0f}"


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.{int(seconds < 10)}f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
