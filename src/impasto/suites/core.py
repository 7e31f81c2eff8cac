"""The 16 masterpieces that have shipped rubrics: the same tasks as `masterpieces:core`."""

from impasto.core.suite import Selection
from impasto.suites.museums.manifest import shipped_manifest
from impasto.suites.museums.suite import MuseumSuite

DESCRIPTION = "The 16 masterpieces with shipped rubrics, which everyone can judge alike."

SUITE = MuseumSuite(
    shipped_manifest("masterpieces")
    .narrowed(Selection(subset="core"))
    .model_copy(update={"description": DESCRIPTION, "subsets": {}})
)
