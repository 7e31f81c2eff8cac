"""The geometry of a plot. `templates/parts.html` draws it as SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from impasto.report.scores import Score
from impasto.report.standings import Standings

_LABEL_HEIGHT = 15


@dataclass(frozen=True)
class Axis:
    label: str
    ticks: dict[float, str]
    logarithmic: bool = False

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

    def share(self, value: float) -> float:
        scale = math.log if self.logarithmic else float
        low, high = scale(min(self.ticks)), scale(max(self.ticks))
        return min(max((scale(value) - low) / (high - low), 0), 1)


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    interval: tuple[float, float] | None = None


@dataclass(frozen=True)
class Series:
    name: str
    points: Sequence[Point]


@dataclass(frozen=True)
class Chart:
    across: Axis
    up: Axis
    series: Sequence[Series]
    joined: bool = False
    levels: Sequence[tuple[str, float]] = ()
    """Named heights to rule across it."""

    width, height = 480, 300
    left, right, top, bottom = 44, 460, 28, 254

    def x(self, value: float) -> float:
        return round(self.left + self.across.share(value) * (self.right - self.left), 1)

    def y(self, value: float) -> float:
        return round(self.bottom - self.up.share(value) * (self.bottom - self.top), 1)

    def ruled(self) -> list[tuple[str, float, float]]:
        """Each level's name, its height, and a height for its label that is clear of the last."""
        ruled, free = [], math.inf
        for name, value in sorted(self.levels, key=lambda level: level[1]):
            free = min(self.y(value) - 5, free - _LABEL_HEIGHT)
            ruled.append((name, self.y(value), free))
        return ruled


def cost_chart(standings: Standings) -> Chart | None:
    """Only agents whose price is known."""
    if (score := standings.score) is None:
        return None
    results = [
        (line, result) for line in standings.lines if (result := line.scores.get(score.name))
    ]
    series = [
        Series(line.name, [Point(line.cost, result.mean, result.interval)])
        for line, result in results
        if line.cost
    ]
    if not series:
        return None
    powers = [math.log10(each.points[0].x) for each in series]
    decades = range(math.floor(min(powers) - 0.05), math.ceil(max(powers) + 0.05) + 1)
    ticks = {10.0**power: f"${10.0**power:,.{max(0, -power)}f}" for power in decades}
    heights = [result.interval[1] if result.interval else result.mean for _, result in results]
    levels = [(line.name, result.mean) for line, result in results if line.cost == 0]
    return Chart(
        Axis("Cost of an episode", ticks, True), Axis.of(score, heights), series, levels=levels
    )
