"""The suites. A module here that defines `SUITE` is found by its name."""
