"""One description of a chart. `templates/parts.html` and `chart_files.py` both draw it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from impasto.report.scores import Score

COLOURS, SHAPES = 7, 5
"""One more colour, grey, is kept for the reference agents."""
_LABEL_HEIGHT = 15


@dataclass(frozen=True)
class Marker:
    colour: int = COLOURS
    shape: int = 0


def markers_of(is_reference: Mapping[str, bool]) -> dict[str, Marker]:
    ranked = sorted(agent for agent in is_reference if not is_reference[agent])
    references = sorted(agent for agent in is_reference if is_reference[agent])
    return {agent: Marker(n % COLOURS, n % SHAPES) for n, agent in enumerate(ranked)} | {
        agent: Marker(COLOURS, n % SHAPES) for n, agent in enumerate(references)
    }


@dataclass(frozen=True)
class Axis:
    label: str
    ticks: dict[float, str]
    logarithmic: bool = False
    is_named: bool = False
    """Whether its ticks are categories, at 0, 1, 2 and so on."""

    @classmethod
    def of(cls, score: Score, values: Sequence[float] = ()) -> "Axis":
        """From zero to the top of the scale, or to a round number above the values."""
        highest = max(values, default=score.top)
        top = next(
            (score.top * s for s in (0.1, 0.2, 0.4, 0.6, 0.8) if highest <= score.top * s),
            score.top,
        )
        ticks = (top * quarter / 4 for quarter in range(5))
        return cls(score.label, {tick: f"{tick * score.factor:.3g}" for tick in ticks})

    @classmethod
    def named(cls, label: str, names: Sequence[str]) -> "Axis":
        return cls(label, dict(enumerate(names)), is_named=True)

    @classmethod
    def counting(cls, label: str, most: int) -> "Axis":
        """From zero to at least `most`, in round steps."""
        steps = (unit * 10**power for power in range(9) for unit in (1, 2, 5))
        step = next(step for step in steps if most <= 6 * step)
        return cls(label, {n: f"{n:,}" for n in range(0, max(most, 1) + step, step)})

    @property
    def ends(self) -> tuple[float, float]:
        margin = 0.5 if self.is_named else 0
        return min(self.ticks) - margin, max(self.ticks) + margin

    def share(self, value: float) -> float:
        scale = math.log if self.logarithmic else float
        low, high = map(scale, self.ends)
        return min(max((scale(value) - low) / (high - low), 0), 1)


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    interval: tuple[float, float] | None = None
    """Of the score, which is `x` in a chart of rows and otherwise `y`."""
    episode: str | None = None
    """The key of an episode that it stands for."""


@dataclass(frozen=True)
class Series:
    name: str
    marker: Marker
    points: Sequence[Point]


@dataclass(frozen=True)
class Chart:
    across: Axis
    up: Axis
    series: Sequence[Series]
    kind: Literal["dots", "joined", "curves", "rows"] = "dots"
    """Curves have a marker only at their end. Rows are categories, from the top down."""
    levels: Sequence[tuple[str, float]] = ()
    """Named heights to rule across it."""

    width, right, top = 480, 460, 28

    @property
    def left(self) -> int:
        longest = min(max(map(len, self.up.ticks.values())), 26)
        return 20 + round(6.2 * longest) if self.kind == "rows" else 44

    @property
    def bottom(self) -> int:
        row = max(26, 8 + 7 * self._most_in_a_row)
        return self.top + row * len(self.up.ticks) if self.kind == "rows" else 254

    @property
    def height(self) -> int:
        return self.bottom + 46

    @cached_property
    def _most_in_a_row(self) -> int:
        rows = [point.y for series in self.series for point in series.points]
        return max(map(rows.count, self.up.ticks))

    def placed(self, series: Series) -> list[Point]:
        """Its points, moved a little within their category so that none hides another."""
        if self.kind == "rows" and self._most_in_a_row == 1:
            return list(series.points)
        shift = (self.series.index(series) + 0.5) / len(self.series) - 0.5
        x, y = 0.3 * shift * self.across.is_named, 0.75 * shift * self.up.is_named
        return [Point(p.x + x, p.y + y, p.interval, p.episode) for p in series.points]

    def x(self, value: float) -> float:
        return round(self.left + self.across.share(value) * (self.right - self.left), 1)

    def y(self, value: float) -> float:
        start, end = (self.top, self.bottom)[:: 1 if self.kind == "rows" else -1]
        return round(start + self.up.share(value) * (end - start), 1)

    def ruled(self) -> list[tuple[str, float, float]]:
        """Each level's name, its height, and a height for its label that is clear of the last."""
        ruled, free = [], math.inf
        for name, value in sorted(self.levels, key=lambda level: level[1]):
            free = min(self.y(value) - 5, free - _LABEL_HEIGHT)
            ruled.append((name, self.y(value), free))
        return ruled
