"""`planning`: can the agent turn an exact description into strokes? It is shown no picture."""

from impasto.suites.figures.suite import FigureSuite
from impasto.suites.figures.tasks import FigureTasks

SUITE = FigureSuite(
    "planning",
    "The figures described exactly in words, with no picture.",
    make_task=FigureTasks.planning,
)
