"""200 public-domain paintings from two millennia."""

from impasto.suites.museums.manifest import shipped_manifest
from impasto.suites.museums.suite import MuseumSuite

SUITE = MuseumSuite(shipped_manifest("masterpieces"))
