"""Comparing the lines of a drawing with a task's true strokes."""

from impasto.core.task import Task

TOLERANCE = 0.0125
"""How far a line may be from its place, as a share of the canvas's shorter side."""
STRICT_TOLERANCE = 3 / 1024


def tolerance_of(task: Task) -> float:
    return TOLERANCE * min(task.size)


def strict_tolerance_of(task: Task) -> float:
    return max(STRICT_TOLERANCE * min(task.size), 1.0)


def has_true_strokes(task: Task) -> bool:
    has_calls = task.target and task.key.answer is None and task.key.strokes_to_draw()
    return bool(has_calls) and not task.files
