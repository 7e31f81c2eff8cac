"""Endless, seeded sequences of figures, with families and tiers interleaved."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from impasto.errors import InputError
from impasto.suites.figures.difficulty import TIERS, Properties, measure
from impasto.suites.figures.sketch import Family, Sketch

TURNS = 4
"""How often each family meets each tier before the pattern repeats."""
_ATTEMPTS = 40


@dataclass(frozen=True)
class Figure:
    id: str
    family: str
    sketch: Sketch
    properties: Properties
    turn: int
    """From 0 to `TURNS - 1`, and evenly spread over families and tiers."""


def figure_at(families: Sequence[Family], stream: str, index: int) -> Figure:
    """Streams with different names share no seed."""
    lap, place = divmod(index, len(families))
    family = families[place]
    name = f"{family.__name__}-{stream}-{index:03}"
    sketch, properties = _in_tier(family, 1 + (place + lap) % TIERS, Random(name))
    if len(sketch.pieces) < 2:
        raise InputError(f"The family {family.__name__!r} must draw at least two pieces.")
    turn = (place + place // TIERS + lap + lap // TIERS) % TURNS
    return Figure(name, family.__name__, sketch, properties, turn)


def _in_tier(family: Family, tier: int, random: Random) -> tuple[Sketch, Properties]:
    """Adjust the detail until a figure measures as `tier`. Failing that, it keeps its own tier."""
    detail = (tier - random.uniform(0.2, 0.8)) / TIERS
    for _ in range(_ATTEMPTS):
        sketch = Sketch(random, detail)
        family(sketch)
        if not sketch.pieces:
            raise InputError(f"The family {family.__name__!r} drew nothing.")
        properties = measure(sketch)
        if properties.tier == tier:
            break
        detail = min(max(detail + 0.08 * (tier - properties.tier), 0), 1)
    return sketch, properties
