"""The public names for writing a medium, a suite, a family of figures or a metric."""

from impasto.core.action import Action, Call, RefusalError
from impasto.core.canvas import Canvas, Outcome
from impasto.core.common_actions import Stop, Undo, ViewCanvas, ViewTarget
from impasto.core.conformance import check_medium
from impasto.core.grade import Scale
from impasto.core.medium import Medium
from impasto.core.metric import Measurement, Metric
from impasto.core.options import Options
from impasto.core.panel import MediumPanel
from impasto.core.scorer import Scorer
from impasto.core.suite import Selection, Suite
from impasto.core.task_file import TaskFile
from impasto.core.values import Colour, Number, Points
from impasto.imaging.picture import Picture
from impasto.suites.figures import shapes
from impasto.suites.figures.sketch import Sketch
from impasto.suites.figures.suite import FigureSuite

__all__ = [
    "Action",
    "Call",
    "Canvas",
    "Colour",
    "FigureSuite",
    "Measurement",
    "Medium",
    "MediumPanel",
    "Metric",
    "Number",
    "Options",
    "Outcome",
    "Picture",
    "Points",
    "RefusalError",
    "Scale",
    "Scorer",
    "Selection",
    "Sketch",
    "Stop",
    "Suite",
    "TaskFile",
    "Undo",
    "ViewCanvas",
    "ViewTarget",
    "check_medium",
    "shapes",
]
