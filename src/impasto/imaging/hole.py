"""What an inpainting task's starting canvas lacks."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from impasto.errors import InputError
from impasto.imaging import Pixels
from impasto.imaging.planes import Planes, blur, pyramid, resample

Mask = NDArray[np.bool_]

NOISE = 8  # Grey levels: JPEG's speckle on white paper is not something missing.


@dataclass(frozen=True)
class Gap:
    """A hole as likeness sees it. Each list has one entry for each level of the pyramid."""

    start: list[Planes]
    region: Mask
    """The cells of the coarsest level where colour earns credit."""
    fair: list[Mask]
    """All but a hole's rim, which any fill removes, and differences outside the mask."""
    patch: list[Mask] | None
    """The inside of a visible hole."""

    def isolate(self, change: Planes, level: int) -> Planes:
        """The part of a change in features that says something about the work."""
        change *= self.fair[level]
        if self.patch and (inside := self.patch[level]).any():
            # Any texture would fill the patch, so only its arrangement counts.
            change[:, inside] -= change[:, inside].mean(axis=1, keepdims=True)
        return change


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
        self._start = start
        self._unfair = rim | (differs & ~self.missing)
        self.visible = bool(rim.sum() > border.sum() / 3)

    def on_grid(self, shape: tuple[int, int]) -> Gap:
        missing, unfair = (
            pyramid(resample(np.dstack([mask.view(np.uint8)] * 3), shape)[:1])
            for mask in (self.missing, self._unfair)
        )
        fair = [~_near(level) for level in unfair]
        patch = [(level[0] > 0) & cells for level, cells in zip(missing, fair, strict=True)]
        start = pyramid(resample(self._start, shape))
        return Gap(start, _near(missing[-1]), fair, patch if self.visible else None)


def _near(plane: Planes) -> Mask:
    """The cells above zero, and their neighbours."""
    return np.asarray(blur(plane, 0.5)[0] > 0)


def _difference(one: Pixels, other: Pixels) -> NDArray[np.uint8]:
    channels = np.maximum(one, other) - np.minimum(one, other)
    red, green, blue = np.moveaxis(channels, 2, 0)
    return np.asarray(np.maximum(np.maximum(red, green), blue))
