"""`execution`: can the agent use its tools? The strokes are dictated."""

from impasto.suites.figures.posing import Posing
from impasto.suites.figures.suite import FigureSuite

SUITE = FigureSuite(
    "execution", "The figures dictated stroke by stroke, with no picture.", pose=Posing.execution
)
