from collections.abc import Iterator

from impasto.core.action import Call
from impasto.core.easel import Easel
from impasto.core.target_analysis import TargetAnalysis
from impasto.media.pencil.baseline.hatching import MOST_KNOTS, Hatcher, Mark
from impasto.media.pencil.baseline.passes import HARD_PASSES, PASSES, Pass, within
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

    passes = HARD_PASSES if options.published_tools else PASSES
    for plan, draws in within(passes, easel.actions_left, batch):
        width, marks, lengths = hatcher.hatch(plan)
        at = 0
        for _ in range(draws):
            fitting = int((lengths[at : at + batch].cumsum() <= options.max_length).sum())
            if fitting:
                yield _call(plan, width, marks[at : at + fitting])
            at += fitting
        if plan.blended and analysis.from_blank:
            x2, y2 = easel.task.size
            yield Call("smudge", {"x1": 0, "y1": 0, "x2": x2, "y2": y2, "strength": 0.35})
        yield Call("view_canvas")


def _call(plan: Pass, width: float, marks: list[Mark]) -> Call:
    if plan.tool == "eraser":
        paths = [mark["points"] for mark in marks]
        return Call("erase_path", {"width": width, "strength": plan.firmest, "paths": paths})
    soft = {"soft": True} if plan.tool == "soft" else {}
    return Call("draw", {"width": width, **soft, "marks": marks})
