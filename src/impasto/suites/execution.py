"""`execution`: can the agent use its tools? The strokes are dictated."""

from impasto.suites.figures.suite import FigureSuite
from impasto.suites.figures.tasks import FigureTasks

SUITE = FigureSuite(
    "execution",
    "The figures dictated stroke by stroke, with no picture.",
    make_task=FigureTasks.execution,
)
