"""What an inpainting task's starting canvas lacks."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from impasto.errors import InputError
from impasto.imaging import Pixels
from impasto.imaging.planes import Planes, blur, pyramid, resample

Mask = NDArray[np.bool_]

NOISE = 8  # Grey levels: JPEG's speckle on white paper is not something missing.
TRACE = 0.01


@dataclass(frozen=True)
class Gap:
    """A hole as likeness sees it. Each list has one entry for each level of the pyramid."""

    fair: list[Planes]
    """0 near a hole's rim, which any fill removes, and near differences outside the mask."""
    patch: list[Planes] | None
    """1 in the fair part of a visible hole."""
    region: Mask
    """The cells of the coarsest level that the hole touches."""


class Hole:
    """A patch cut from a painting is `visible`: its rim tells where to draw. A lost line is not."""

    def __init__(self, target: Pixels, start: Pixels, mask: Mask | None) -> None:
        if start.shape != target.shape or (mask is not None and mask.shape != target.shape[:2]):
            raise InputError("The starting canvas and the mask must have the target's size.")
        difference = _difference(start, target)
        noise = min(NOISE, difference.max() // 4)
        differs = difference > noise
        self.missing: Mask = differs if mask is None else differs & mask.astype(bool)
        border, rim = np.zeros_like(differs), np.zeros_like(differs)
        for one, other in (np.s_[1:], np.s_[:-1]), (np.s_[:, 1:], np.s_[:, :-1]):
            crossing = self.missing[one] != self.missing[other]
            border[one] |= crossing
            rim[one] |= crossing & (_difference(start[one], start[other]) > noise)
        self.visible = bool(rim.sum() > border.sum() / 3)
        self._unfair = (rim & self.visible) | (differs & ~self.missing)

    def on_grid(self, shape: tuple[int, int], levels: int) -> Gap:
        missing, unfair = (
            pyramid(resample(np.dstack([mask.view(np.uint8)] * 3), shape)[:1], levels)
            for mask in (self.missing, self._unfair)
        )
        fair = [(~_near(level)).astype(np.float32) for level in unfair]
        patch = [_near(level) * cells for level, cells in zip(missing, fair, strict=True)]
        return Gap(fair, patch if self.visible else None, _near(missing[0])[0])


def _near(plane: Planes) -> Mask:
    """The cells where a mask, once resampled, is more than a trace."""
    spread = blur(plane, 0.6)
    return np.asarray(spread > TRACE * spread.max())


def _difference(one: Pixels, other: Pixels) -> NDArray[np.uint8]:
    channels = np.maximum(one, other) - np.minimum(one, other)
    red, green, blue = np.moveaxis(channels, 2, 0)
    return np.asarray(np.maximum(np.maximum(red, green), blue))
