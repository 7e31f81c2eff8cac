"""A classical pen: it traces line art along its centre lines, and hatches and outlines the rest."""

from collections.abc import Iterator

from impasto.core.action import Call
from impasto.core.easel import Easel

VERSION = 1


def calls(easel: Easel) -> Iterator[Call]:
    from impasto.media.ink.baseline.drawing import draw

    return draw(easel)
