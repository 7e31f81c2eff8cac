from collections.abc import Iterator

from impasto.agents.baseline.pencil.hatching import Hatcher, Pass
from impasto.agents.baseline.study import Study
from impasto.core.action import Call
from impasto.core.easel import Easel

PASSES = [
    Pass(12, 110, 2000, 1.8, 0.55, 0.14, 24),
    Pass(6, 70, 3000, 1.3, 0.7, 0.12, 14, 0.45),
    Pass(4, 60, 4000, 1.2, 0.9, 0.11, 8),
    Pass(3, 44, 4000, 1.0, 1.0, 0.10, 6, -0.2),
    Pass(2.4, 30, 4000, 1.5, 1.1, 0.10, 4),
    Pass(1.8, 22, 4000, 1.5, 1.3, 0.12, 2.5),
]


def paint(easel: Easel) -> Iterator[Call]:
    study = Study(easel)
    if not study.missing.any():
        return
    hatcher = Hatcher(study)
    for plan in PASSES:
        width = round(min(max(plan.width * hatcher.unit(), 1), 16), 1)
        marks = hatcher.marks(plan, width)
        for at in range(0, len(marks), 1000):
            yield Call("draw", {"marks": marks[at : at + 1000], "width": width})
        yield Call("view_canvas")
