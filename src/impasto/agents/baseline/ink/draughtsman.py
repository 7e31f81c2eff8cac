from collections.abc import Iterator
from itertools import islice

from impasto.agents.baseline.ink.contours import contours
from impasto.agents.baseline.ink.pen import Pen, Stroke
from impasto.agents.baseline.ink.shading import Shader
from impasto.agents.baseline.ink.tracing import is_line_art, traced
from impasto.agents.baseline.study import Study
from impasto.core.action import Call
from impasto.core.easel import Easel


def draw(easel: Easel) -> Iterator[Call]:
    study = Study(easel)
    if not study.missing.any():
        return
    pen, budget = Pen(easel.task, study), easel.actions_left
    plan = traced if is_line_art(study.target) else _rendered
    yield from map(pen.call, plan(study, pen, budget)[:budget])


def _rendered(study: Study, pen: Pen, budget: int) -> list[Stroke]:
    boldness = max(200 / budget, 0.4) ** 0.4
    lines = contours(study, pen, boldness)
    shading = list(
        islice(Shader(study, pen, lines[: budget // 2], boldness).strokes(), budget // 2)
    )
    shading.sort(key=lambda stroke: -stroke.colour.sum())
    return shading + lines[: budget - len(shading)]
