"""What a render gives back."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from impasto.core.source_render import Message as Message
from impasto.core.source_render import SourceRender
from impasto.core.source_render import Violation as Violation
from impasto.errors import EngineError as EngineError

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
class Render(SourceRender):
    used_random: bool = False
    used_clock: bool = False
    cpu_seconds: float = 0.0
    trace: Trace | None = None
    labels: NDArray[np.int32] | None = None
    """Height × width: the row of the trace that shows at each pixel, or -1."""
