"""The agents. A module here that defines `AGENT` is found by its name."""
