"""A source text as it is handed over, and what a render of it gives back."""

import re
from dataclasses import dataclass

from impasto.imaging import Pixels
from impasto.snapshots.marks import Surface

_OPENING = re.compile(r"(`{3,}|~{3,})[^`]*")


@dataclass(frozen=True)
class Violation:
    invariant: str
    message: str
    line: int | None = None

    def __str__(self) -> str:
        """One sentence that names the invariant, the line and the evidence."""
        where = f" at line {self.line}" if self.line else ""
        return f"It breaks `{self.invariant}`{where}: {self.message.rstrip('.')}."


@dataclass(frozen=True)
class Message:
    """A line of console output, or a warning, with the line of the source that caused it."""

    text: str
    line: int | None = None

    def __str__(self) -> str:
        return self.text if self.line is None else f"line {self.line}: {self.text}"


@dataclass(frozen=True, eq=False)
class SourceRender:
    pixels: Pixels | None
    """Over white. After an error, what was painted, if anything."""
    violations: tuple[Violation, ...] = ()
    console: tuple[Message, ...] = ()
    warnings: tuple[Message, ...] = ()
    surfaces: tuple[Surface, ...] = ()
    """The marks on each surface, if they were asked for."""


def clean_source(text: str) -> str:
    """Drop a byte-order mark, carriage returns and an enclosing fence, keeping line numbers."""
    lines = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    filled = [number for number, line in enumerate(lines) if line.strip()]
    if filled and (opening := _OPENING.fullmatch(lines[filled[0]].strip())):
        lines[filled[0]] = ""
        last = lines[filled[-1]].strip()
        if last.startswith(opening[1]) and len(set(last)) == 1:
            lines[filled[-1]] = ""
    return "\n".join(lines)
