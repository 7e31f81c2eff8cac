"""Silhouette carving: it adds coloured blocks, and cuts away what any view shows to be empty."""

from collections.abc import Iterator

from impasto.core.action import Call
from impasto.core.easel import Easel

VERSION = 1


def calls(easel: Easel) -> Iterator[Call]:
    from impasto.media.solid.baseline.carving import carve

    return carve(easel)
