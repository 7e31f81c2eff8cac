"""The public names for writing a medium, a suite or a metric."""

from impasto.core.action import Action, Call, RefusalError
from impasto.core.common_actions import Stop, ViewCanvas, ViewTarget
from impasto.core.conformance import check_medium
from impasto.core.grade import Scale
from impasto.core.medium import Canvas, Medium, Outcome
from impasto.core.metric import Measurement, Metric
from impasto.core.suite import Suite
from impasto.core.values import Colour, Number, Points
from impasto.imaging.picture import Picture

__all__ = [
    "Action",
    "Call",
    "Canvas",
    "Colour",
    "Measurement",
    "Medium",
    "Metric",
    "Number",
    "Outcome",
    "Picture",
    "Points",
    "RefusalError",
    "Scale",
    "Stop",
    "Suite",
    "ViewCanvas",
    "ViewTarget",
    "check_medium",
]
