"""Metrics over episodes. A module here that defines `METRIC` is found by its name."""
