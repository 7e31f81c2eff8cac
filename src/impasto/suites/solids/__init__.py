"""`solids`: objects in three dimensions to copy or to complete."""

from impasto.suites.solids.suite import SolidSuite

SUITE = SolidSuite()
