"""What a medium tells the detector: where each colour was put."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from impasto.imaging import Size

Floats = NDArray[np.float32]
Matrix = NDArray[np.float64]
"""An affine transform, 3 × 3, of the column (x, y, 1)."""


class Kind(IntEnum):
    FILL = 0
    """A filled shape. Each subpath of a path is a mark of its own."""
    STROKE = 1
    STOP = 2
    """The slice of a shape that lies nearest to one stop of its gradient."""
    PIXEL = 3
    """A pixel of image data, or the mean of a block of them."""


@dataclass(frozen=True, eq=False)
class Marks:
    """Marks in the order of painting. Row `i` of each array describes mark `i`."""

    kinds: NDArray[np.uint8]
    boxes: Floats
    """Left, top, right and bottom."""
    colours: Floats
    """Red, green and blue from 0 to 255, and alpha from 0 to 1."""

    def __len__(self) -> int:
        return len(self.kinds)


class Contour(NamedTuple):
    """One subpath."""

    points: Floats
    """In shares of the page."""
    fill: tuple[float, ...] | None
    """Red, green and blue, unless it is not filled."""


@dataclass(frozen=True, eq=False)
class Surface:
    """The page, or anything else that is painted on: an offscreen canvas, a pattern's tile."""

    marks: Marks
    size: Size
    placement: Matrix | None = None
    """From its own pixels to the target's. None stretches it over the whole page."""
    contours: Sequence[Contour] = ()
    """In the order of drawing, from a medium that records them."""
