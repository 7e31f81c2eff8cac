"""A score as the tables show it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from impasto.core.grade import Scale
from impasto.core.scorer import LIKENESS as LIKENESS_SCALE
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

    @classmethod
    def of(cls, name: str, scale: Scale, values: Iterable[float | None] = ()) -> "Score":
        known = {value for value in values if value is not None}
        top = scale.high or max(known, default=0) or 1
        return cls(
            name,
            scale.label,
            digits=1 if top >= 100 else 3,
            top=top,
            higher_is_better=scale.higher_is_better is not False,
            is_rate=bool(known) and known <= {0, 1} and scale.high == 1,
        )

    def estimate(self, by_task: Mapping[str, float]) -> Estimate | None:
        return (rate if self.is_rate else estimate)(by_task)

    def text(self, value: float | None, signed: bool = False) -> str:
        if value is None:
            return "–"
        return f"{value * self.factor:{'+' * signed}z,.{self.digits}f}".replace("-", "−")


LIKENESS = Score.of("likeness", LIKENESS_SCALE)
