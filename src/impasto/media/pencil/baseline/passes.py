"""The passes of a drawing, from broad and light to sharp and firm, and their share of a budget."""

import math
from typing import Literal, NamedTuple


class Pass(NamedTuple):
    """Sizes are in pixels of a canvas of the usual size."""

    width: float
    length: float
    marks: int
    """The most that it makes."""
    layers: float
    """How many strokes are tried on each spot."""
    strength: float
    """The share of what is lacking that it tries to lay."""
    firmest: float
    tolerance: float
    """A stroke ends where the colour wanted has changed by this much."""
    reach: float
    """How far around a stroke looks for its direction."""
    turn: float
    """Radians away from the grain, for cross-hatching."""
    rank: int
    """With few actions, the passes of the lowest rank are kept."""
    blended: bool = False
    """Whether it is smudged afterwards."""
    tool: Literal["hard", "soft", "eraser"] = "hard"


PASSES = [
    Pass(15, 110, 2500, 3.5, 0.85, 0.60, 0.15, 24, 0.0, rank=0, tool="soft"),
    Pass(7, 60, 4000, 2.0, 0.90, 0.50, 0.10, 12, 0.2, rank=3, tool="soft"),
    Pass(4, 45, 4000, 1.5, 0.90, 0.55, 0.10, 6, 0.0, rank=1, tool="soft"),
    Pass(2.2, 22, 1500, 1.5, 1.00, 0.30, 0.12, 2, 0.0, rank=6, tool="eraser"),
    Pass(2.0, 90, 3000, 0.8, 0.90, 0.85, 0.12, 10, 0.0, rank=4),
    Pass(1.8, 70, 2000, 0.4, 0.80, 0.80, 0.12, 10, 0.9, rank=7),
    Pass(2.6, 28, 4000, 1.5, 1.00, 0.65, 0.11, 3, 0.0, rank=2, tool="soft"),
    Pass(1.6, 22, 4000, 1.5, 1.40, 1.00, 0.12, 2, 0.0, rank=5),
]
HARD_PASSES = [
    Pass(14, 100, 2000, 3.0, 0.55, 0.75, 0.15, 24, 0.0, rank=0),
    Pass(9, 60, 3500, 2.5, 0.60, 0.80, 0.13, 12, 0.2, rank=4, blended=True),
    Pass(5, 50, 3500, 1.5, 0.60, 0.80, 0.12, 7, 0.0, rank=1),
    Pass(2.2, 90, 3000, 0.8, 0.70, 0.85, 0.14, 10, 0.0, rank=5),
    Pass(1.8, 70, 2000, 0.4, 0.60, 0.80, 0.12, 10, 0.9, rank=7),
    Pass(3.2, 38, 4000, 1.5, 1.00, 0.85, 0.11, 4, 0.0, rank=2),
    Pass(2.2, 32, 4000, 1.5, 1.10, 0.90, 0.12, 3, 0.0, rank=6),
    Pass(1.6, 22, 4000, 1.5, 1.40, 1.00, 0.12, 2, 0.0, rank=3),
]
"""For the published tools, which have no soft lead and no fine eraser."""


def within(passes: list[Pass], budget: int, batch: int) -> list[tuple[Pass, int]]:
    """The passes that a budget allows, each with the number of `draw` calls that it may make."""
    needs = {each: math.ceil(each.marks / batch) for each in passes}
    blend = budget >= len(passes)
    turns = sorted((n / need, each.rank, each) for each, need in needs.items() for n in range(need))
    granted = [each for *_, each in turns[: budget - blend]]
    haste = (1 - len(granted) / len(turns)) ** 2
    return [
        (
            each._replace(
                marks=min(each.marks, draws * batch),
                strength=each.strength + max(1 - each.strength, 0) * haste,
                firmest=each.firmest + (1 - each.firmest) * haste * (each.tool != "eraser"),
                blended=each.blended and blend,
            ),
            draws,
        )
        for each in passes
        if (draws := granted.count(each))
    ]
