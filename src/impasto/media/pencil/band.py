"""The band that an eraser or a stump covers as it follows paths."""

import numpy as np

from impasto.core import interruption
from impasto.imaging import Size
from impasto.imaging.box import PixelBox
from impasto.media.ink.kernel import cover_path
from impasto.media.pencil.actions import ErasePath, SmudgePath
from impasto.media.pencil.options import PencilOptions
from impasto.media.pencil.polylines import hold, length_on_page
from impasto.media.pencil.stump import Planes

_STUMP_WIDTHS = 1.0, 0.85, 0.7, 0.55
"""A stump presses less towards its sides. Its band is the mean of bands of these widths."""


def band(
    action: ErasePath | SmudgePath, options: PencilOptions, size: Size
) -> tuple[PixelBox, Planes] | None:
    """A box, and how fully each of its pixels is covered. None if the paths miss the page."""
    hold(sum(map(len, action.paths)) // 2, options.max_points, "points")
    paths = [
        np.array(path * 2 if len(path) == 2 else path, float).reshape(-1, 2)
        for path in action.paths
    ]
    steps = np.concatenate([np.hypot(*np.diff(path, axis=0).T) for path in paths])
    hold(round(length_on_page(steps, size)), options.max_length, "pixels of length")

    shares = _STUMP_WIDTHS if isinstance(action, SmudgePath) else (1.0,)
    total = np.zeros(size[::-1], np.uint16)
    touched = np.empty(total.size, np.uint32)
    for share in shares:
        coverage, count = np.zeros(total.size, np.uint8), 0
        for path in paths:
            interruption.check()
            width = share * action.width
            count = cover_path(coverage, touched, count, (*total.shape, 3), path, width, True)
        total += coverage.reshape(total.shape)
    rows, columns = (np.flatnonzero(total.any(axis)).tolist() for axis in (1, 0))
    if not rows:
        return None
    box = PixelBox(columns[0], rows[0], columns[-1] + 1, rows[-1] + 1)
    return box, box.crop(total) / np.float32(255 * len(shares))
