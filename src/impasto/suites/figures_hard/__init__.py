"""`figures-hard`: line drawings that take careful seeing or reasoning to copy or complete."""

from impasto.suites.figures_hard.suite import HardFigureSuite

SUITE = HardFigureSuite()
