"""What a render gives back."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from impasto.snapshots.marks import Surface

OPERATIONS = (
    "fill",
    "stroke",
    "fillRect",
    "strokeRect",
    "clearRect",
    "fillText",
    "strokeText",
    "drawImage",
    "putImageData",
)


class EngineError(RuntimeError):
    """A fault of the engine or the machine. It says nothing about the program."""


@dataclass(frozen=True)
class Violation:
    invariant: str
    message: str
    line: int | None = None


@dataclass(frozen=True)
class Message:
    """A line of console output, or a warning, with the line of the program that caused it."""

    text: str
    line: int | None = None

    def __str__(self) -> str:
        return self.text if self.line is None else f"line {self.line}: {self.text}"


class Position(NamedTuple):
    """A place in the program. Both count from 1, and columns count UTF-16 code units."""

    line: int
    column: int


@dataclass(frozen=True, eq=False)
class Trace:
    """Every painting call, in order. Row `i` of each array describes call `i`."""

    operations: NDArray[np.uint8]
    """Indices into `OPERATIONS`."""
    canvases: NDArray[np.int32]
    """The canvas painted on: 0 is the page, and the rest count up as they are made."""
    sources: NDArray[np.int32]
    """The canvas that `drawImage` or a pattern copies from, or else -1."""
    boxes: NDArray[np.float32]
    """Left, top, right and bottom in that canvas's pixels, before clips, blurs and shadows."""
    colours: NDArray[np.float32]
    """Red, green, blue (0-255) and alpha (0-1, with `globalAlpha`); NaN unless plain."""
    scales: NDArray[np.float32]
    """Pixels for each of the program's units, across and down."""
    segments: NDArray[np.int32]
    """How many moves, lines and curves the path has; 0 if the call takes no path."""
    stack_ids: NDArray[np.int32]
    """Indices into `stacks`."""
    stacks: tuple[tuple[Position, ...], ...]
    """The program's distinct call stacks, each with its innermost call first."""
    canvas_sizes: tuple[tuple[int, int], ...]
    """The last width and height of each canvas."""

    def __len__(self) -> int:
        return len(self.operations)


@dataclass(frozen=True, eq=False)
class Render:
    pixels: NDArray[np.uint8] | None
    """Height × width × 3, over white. After an error, what was painted; None after a limit."""
    violations: tuple[Violation, ...] = ()
    console: tuple[Message, ...] = ()
    warnings: tuple[Message, ...] = ()
    used_random: bool = False
    used_clock: bool = False
    cpu_seconds: float = 0.0
    trace: Trace | None = None
    labels: NDArray[np.int32] | None = None
    """Height × width: the row of the trace that shows at each pixel, or -1."""
    surfaces: tuple[Surface, ...] = ()
    """The marks on each canvas, if they were asked for."""
