import math
from typing import NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from impasto.imaging import Size

_T = TypeVar("_T", bound=np.generic)


class PixelBox(NamedTuple):
    """A rectangle of whole pixels. `right` and `bottom` are just outside it."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def on_page(cls, x1: float, y1: float, x2: float, y2: float, size: Size) -> Self:
        """The pixels that a rectangle touches. It has no width or no height if there are none."""
        left, right = (min(max(x, 0), size[0]) for x in sorted((x1, x2)))
        top, bottom = (min(max(y, 0), size[1]) for y in sorted((y1, y2)))
        return cls(math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom))

    def crop(self, planes: NDArray[_T]) -> NDArray[_T]:
        return planes[self.top : self.bottom, self.left : self.right]
