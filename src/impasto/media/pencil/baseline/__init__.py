"""A coarse-to-fine painter that hatches along the picture's structure."""

from collections.abc import Iterator

from impasto.core.action import Call
from impasto.core.easel import Easel

VERSION = 2


def calls(easel: Easel) -> Iterator[Call]:
    from impasto.media.pencil.baseline.painter import paint

    return paint(easel)
