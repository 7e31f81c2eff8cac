"""`figures`: procedural line drawings to copy or complete, each with its true strokes."""

from impasto.suites.figures.suite import FigureSuite

SUITE = FigureSuite("figures", "Procedural line figures to copy or complete, in four tiers.")

training_task = SUITE.training_task
training_tasks = SUITE.training_tasks
