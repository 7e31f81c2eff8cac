"""The baseline in SVG: the regions and lines of the baseline in code, each as a named element."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from impasto.core.action import Call
from impasto.core.easel import Easel
from impasto.imaging import Pixels
from impasto.media.code.baseline import layout_of
from impasto.templates import fill

VERSION = 1

_CORNER = 14
"""How far from a corner its rounding starts, in the sheet's units."""


def calls(easel: Easel) -> Iterator[Call]:
    assert easel.task.target
    yield Call("write_program", {"source": write_document(easel.task.target.pixels)})


def write_document(target: Pixels) -> str:
    layout = layout_of(target)._asdict()
    return fill(__package__, "drawing.svg.jinja", **layout, id_of=_id_of, rounded=_rounded) + "\n"


def _id_of(function: str) -> str:
    """`paintSkyTopLeft2` becomes `sky-top-left-2`."""
    return "-".join(re.findall(r"[A-Z][a-z]*|\d+", function)).lower()


def _rounded(corners: NDArray[np.int64]) -> str:
    """Path data for a closed outline."""

    def towards(step: int) -> NDArray[np.int64]:
        sides = np.roll(corners, -step, axis=0) - corners
        shares = _CORNER / np.maximum(np.hypot(*sides.T), 2 * _CORNER)
        return np.asarray(np.rint(corners + sides * shares[:, None]), np.int64)

    rows = np.hstack([towards(-1), corners, towards(1)])
    return "M" + "L".join("{} {}Q{} {} {} {}".format(*row) for row in rows) + "Z"
