"""`perception`: can the agent see the figures? It says how many and where, and draws nothing."""

from impasto.suites.figures.posing import Posing
from impasto.suites.figures.suite import FigureSuite

SUITE = FigureSuite(
    "perception", "The figures as questions: say how many, and where.", pose=Posing.perception
)
