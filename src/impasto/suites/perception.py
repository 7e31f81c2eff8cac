"""`perception`: can the agent see the figures? It says how many and where, and draws nothing."""

from impasto.suites.figures.suite import FigureSuite
from impasto.suites.figures.tasks import FigureTasks

SUITE = FigureSuite(
    "perception",
    "The figures as questions: say how many, and where.",
    make_task=FigureTasks.perception,
)
