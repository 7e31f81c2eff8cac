"""The scores that the report compares agents by, and how numbers are written."""

from collections.abc import Mapping
from dataclasses import dataclass

from impasto.report.statistics import Estimate, estimate, rate


@dataclass(frozen=True)
class Score:
    name: str
    label: str
    digits: int = 3
    top: float = 1.0
    """The far end of its bar."""
    factor: float = 1.0
    higher_is_better: bool = True
    is_rate: bool = False
    """Whether each episode scores just 0 or 1."""

    def estimate(self, by_task: Mapping[str, float]) -> Estimate | None:
        return (rate if self.is_rate else estimate)(by_task)

    def text(self, value: float | None, signed: bool = False) -> str:
        if value is None:
            return "–"
        return f"{value * self.factor:{'+' * signed}z,.{self.digits}f}".replace("-", "−")


SCORES = {
    score.name: score
    for score in (
        Score("likeness", "Likeness"),
        Score("ssim", "SSIM"),
        Score("rmse", "RMSE", 1, 255, higher_is_better=False),
        Score("stroke_f", "Stroke F"),
        Score("count_correct", "Count correct", is_rate=True),
        Score("location_f", "Location F"),
        Score("basic", "Basic", 1, 100),
        Score("reconstruction", "Recon.", 1, 100),
        Score("aesthetic", "Aesthetic", 1, 100),
        Score("visual", "Visual", 1, 100),
        Score("editability", "Editability", 1, factor=100),
        Score("four_mean", "Mean of four", 1, 100),
    )
}
LIKENESS = SCORES["likeness"]
JUDGED = ("basic", "reconstruction", "aesthetic", "visual", "four_mean")
RANKING = ("four_mean", "visual", "likeness", "count_correct")
"""A table is ranked by the first of these that nearly all of its episodes have."""


def dollars(cost: float | None) -> str:
    if cost is None:
        return "unknown"
    return f"${cost:.4f}" if 0 < cost < 0.1 else f"${cost:,.2f}"


def compact(number: float) -> str:
    for size, suffix in ((1e6, "M"), (1e3, "k")):
        if number >= size:
            return f"{number / size:,.1f}{suffix}"
    return f"{number:.0f}"


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.{int(seconds < 10)}f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
