"""Marks in the form that the kernel draws, and the limits on one call."""

import math
from typing import NamedTuple, Self

import numpy as np

from impasto.core.action import RefusalError
from impasto.imaging import Size
from impasto.media.pencil.kernel import DOTS, Floats, Integers
from impasto.media.pencil.spelling import Coordinates


class Polylines(NamedTuple):
    """`kernel.lay_marks` describes the fields."""

    points: Floats
    steps: Floats
    ends: Integers
    styles: Floats

    @classmethod
    def of(
        cls, coordinates: Coordinates | Floats, ends: list[int] | Integers, styles: list[float]
    ) -> Self:
        points = np.array(coordinates, np.float64).reshape(-1, 2)
        bounds, table = np.array(ends), np.array(styles, np.float64).reshape(-1, 6)
        dx, dy = np.diff(points, axis=0, append=points[-1:]).T
        steps = np.sqrt(dx * dx + dy * dy)
        steps[bounds[1:] - 1] = 0
        steps[np.repeat(table[:, 5] == DOTS, np.diff(bounds))] = 0
        return cls(points, steps, bounds, table)

    def paths(self) -> list[Floats]:
        return np.split(self.points, self.ends[1:-1])


def length_on_page(steps: Floats, size: Size) -> float:
    """No segment counts for more than could lie on the page."""
    return float(np.minimum(steps, math.hypot(*size)).sum())


def hold(amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise RefusalError(
            f"The call has {amount:,} {unit}, and the limit is {limit:,}; split it up."
        )


def hold_length(so_far: float, limit: int, advice: str = "split it up") -> None:
    """Refuse as soon as the limit is passed, before the whole length is known."""
    if so_far > limit:
        raise RefusalError(f"The call is over the limit of {limit:,} pixels of length; {advice}.")
