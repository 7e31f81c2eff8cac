from collections.abc import Iterator

from impasto.core.action import Call
from impasto.core.easel import Easel
from impasto.core.target_analysis import TargetAnalysis
from impasto.media.pencil.baseline.hatching import MOST_KNOTS, Hatcher
from impasto.media.pencil.baseline.passes import within
from impasto.media.pencil.options import pencil_options

ROOMY_BUDGET = 100
ROOMY_BATCH = 500
"""With actions to spare, batches are small, so that a replay shows the drawing grow."""


def paint(easel: Easel) -> Iterator[Call]:
    analysis, options = TargetAnalysis(easel), pencil_options(easel.task)
    if not analysis.missing.any():
        return
    hatcher = Hatcher(analysis, options.max_width)
    batch = min(options.max_marks, options.max_points // MOST_KNOTS)
    if easel.actions_left >= ROOMY_BUDGET:
        batch = min(batch, ROOMY_BATCH)

    for plan, draws in within(easel.actions_left, batch):
        width, marks, lengths = hatcher.hatch(plan)
        at = 0
        for _ in range(draws):
            fitting = int((lengths[at : at + batch].cumsum() <= options.max_length).sum())
            if fitting:
                yield Call("draw", {"width": width, "marks": marks[at : at + fitting]})
            at += fitting
        if plan.blended and analysis.from_blank:
            x2, y2 = easel.task.size
            yield Call("smudge", {"x1": 0, "y1": 0, "x2": x2, "y2": y2, "strength": 0.35})
        yield Call("view_canvas")
