"""Two famous targets and five briefs, on the subjects of canvas-arena."""

from impasto.suites.museums.manifest import shipped_manifest
from impasto.suites.museums.suite import MuseumSuite

SUITE = MuseumSuite(shipped_manifest("arena"))
