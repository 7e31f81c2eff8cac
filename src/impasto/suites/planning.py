"""`planning`: can the agent turn an exact description into strokes? It is shown no picture."""

from impasto.suites.figures.posing import Posing
from impasto.suites.figures.suite import FigureSuite

SUITE = FigureSuite(
    "planning", "The figures described exactly in words, with no picture.", pose=Posing.planning
)
