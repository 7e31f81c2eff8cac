"""The media. A module here that defines `MEDIUM` is found by its name."""
