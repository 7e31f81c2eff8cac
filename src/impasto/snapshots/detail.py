"""What fine detail says of a target: whether an eye, or a short program, could match it."""

from typing import NamedTuple

import numpy as np
from scipy import fft, ndimage

from impasto.snapshots.marks import Floats
from impasto.snapshots.sampler import Sampler

_MAX_SHIFT = 0.04
_WHITE = 0.38
"""White noise has 0.3 times as much energy in the medium band as in the fine one."""
_EDGE = 40
"""A range of lightness, within five pixels, that only an edge has."""


class Alignment(NamedTuple):
    shift: Floats
    """The small move, in shares of the page, that best lays the picture on the target."""
    fine: float
    """The correlation, after that move, of detail about two pixels wide."""
    lacks_only_noise: bool
    """Whether what the target has besides is white noise, with no shapes in it."""


def align(picture: Sampler, target: Sampler) -> Alignment:
    ours, theirs = (_band(each.lightness, 4, 12) for each in (picture, target))
    shape = [fft.next_fast_len(side, real=True) for side in ours.shape]
    products = fft.irfft2(fft.rfft2(theirs, shape) * fft.rfft2(ours, shape).conj(), shape)
    # In order of length, so that the shortest move wins where a pattern repeats.
    downs, acrosses = (
        sorted(range(-int(side * _MAX_SHIFT), int(side * _MAX_SHIFT) + 1), key=abs)
        for side in ours.shape
    )
    near = products[np.ix_(downs, acrosses)]
    row, column = np.unravel_index(np.argmax(near >= 0.995 * near.max()), near.shape)
    move = downs[row], acrosses[column]
    fine, fine_left = _fit(move, *(_band(each.lightness, 2, 4) for each in (picture, target)))
    medium, medium_left = _fit(move, ours, theirs)
    shift = np.divide(move, ours.shape, dtype=np.float32)[::-1]
    return Alignment(shift, fine, medium > 0.5 and medium_left < _WHITE * fine_left)


def is_graphic(target: Sampler, picture: Sampler) -> bool:
    """Whether the target is lines and flat colours, or is mostly paper and was drawn as such."""
    if _shaded_share(target) < 0.06:
        return True
    return _is_mostly_paper(target) and _is_mostly_paper(picture) and _shaded_share(picture) < 0.02


def _is_mostly_paper(picture: Sampler) -> bool:
    sample = picture.lightness[::3, ::3]
    paper = np.median(sample)
    return bool(paper > 170 and (np.abs(sample - paper) < 15).mean() > 0.7)


def _shaded_share(picture: Sampler) -> float:
    """Of the pixels that are not near an edge, the share with faint detail."""
    plane = picture.lightness
    calm = ndimage.maximum_filter(plane, 5) - ndimage.minimum_filter(plane, 5) < _EDGE
    return float((calm & (np.abs(_band(plane, 2, 4)) > 0.4)).sum() / (calm.sum() + 1))


def _band(plane: Floats, narrow: int, wide: int) -> Floats:
    return np.asarray(ndimage.uniform_filter(plane, narrow) - ndimage.uniform_filter(plane, wide))


def _fit(move: tuple[int, int], ours: Floats, theirs: Floats) -> tuple[float, float]:
    """The correlation after the move, and the energy of `theirs` that it leaves unexplained."""
    # What is rolled over the page's edge is left out.
    rim = max(map(abs, move)) + 6
    ours, theirs = (plane[rim:-rim, rim:-rim] for plane in (np.roll(ours, move, (0, 1)), theirs))
    energy = float(np.vdot(theirs, theirs))
    correlation = float(np.vdot(ours, theirs) / np.sqrt(np.vdot(ours, ours) * energy + 1))
    return correlation, energy * (1 - correlation**2)
