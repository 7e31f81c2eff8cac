"""How closely some cells follow the target, and how closely an eye can.

A step is the difference between two neighbouring cells. Most steps of a picture go the way of the
broad light and shade round them, and any good drawing gets those right. The steps that go against
it are the test. Sampling gets nearly all of them right, even in eight colours. An eye gets fewer
right the more of them there are.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from impasto.snapshots.cells import Cells
from impasto.snapshots.marks import Floats

_TREND_CELLS = 1.7
_FAINT, _CLEAR = 2, 4
"""In levels of 255. A step this large has half a full weight: as evidence, and in the agreement."""

_LATTICE_LIMITS = {7: 0.995, 16: 0.98, 30: 0.92, 45: 0.86, 70: 0.82, 200: 0.76, 600: 0.56}
_OTHER_LIMITS = {15: 0.995, 35: 0.97, 80: 0.9, 120: 0.85, 200: 0.76, 600: 0.56}
"""For each amount of evidence, an agreement above that of any honest drawing measured. Cells that
we chose need more, since a few dozen measured regions can do very well in them."""
_COLOUR_DISCOUNT = 4.5
"""Colour changes at fewer edges than lightness does, so each step of it proves less."""
_AXES = {"lightness": slice(0, 1), "colour": slice(1, 3)}


@dataclass(frozen=True)
class Agreement:
    quality: str
    """`lightness`, `colour`, `outline` or `patch`."""
    value: float
    """1 if every step goes the target's way, and 0 if half of them do."""
    evidence: float
    """The number of steps that were tested, with faint ones counted as less than one."""
    limit: float

    @property
    def is_beyond_the_eye(self) -> bool:
        return self.value > self.limit


def agreements(cells: Cells) -> Iterator[Agreement]:
    """One for each quality, and each way in which the target could have been sampled."""
    filled = ~np.isnan(cells.drawn[..., 0])
    ours = _steps(cells.drawn, filled)
    faint, clear = _weights(ours, _FAINT), _weights(ours, _CLEAR)
    steps = [_steps(wanted, filled) for wanted in cells.wanted]
    # The first trend follows strong edges, and the second follows gentle slopes between them.
    trends = [_spread(steps[0]), _spread(_weights(steps[0], _FAINT))]
    limits = _LATTICE_LIMITS if cells.is_lattice else _OTHER_LIMITS
    for theirs in steps:
        # A negative counts too, since one blend mode turns it back.
        sign = np.sign(np.vdot(ours[0], theirs[0])) or 1
        tested = theirs * ((theirs * trends[0] < 0) & (theirs * trends[1] < 0))
        votes, proofs = clear * _weights(tested, _CLEAR), np.abs(faint * _weights(tested, _FAINT))
        for quality, axes in _AXES.items():
            value = sign * votes[axes].sum() / (np.abs(votes[axes]).sum() + 1e-9)
            evidence = float(proofs[axes].sum()) / (_COLOUR_DISCOUNT if quality == "colour" else 1)
            yield Agreement(quality, float(value), evidence, limit_at(evidence, limits))


def limit_at(evidence: float, limits: Mapping[int, float]) -> float:
    """With less evidence than the table starts at, no agreement is too high."""
    amounts = np.log(list(limits))
    return float(np.interp(np.log(evidence + 1e-9), amounts, list(limits.values()), left=1.1))


def _steps(cells: Floats, filled: NDArray[np.bool_]) -> Floats:
    """Axes × directions × rows × columns. A step to an empty cell, or off the grid, is 0."""
    planes = np.where(filled, cells.transpose(2, 0, 1), 0)
    steps = np.zeros((3, 2, *filled.shape), np.float32)
    steps[:, 0, :-1] = (planes[:, 1:] - planes[:, :-1]) * (filled[1:] & filled[:-1])
    steps[:, 1, :, :-1] = (planes[..., 1:] - planes[..., :-1]) * (filled[:, 1:] & filled[:, :-1])
    return steps


def _spread(steps: Floats) -> Floats:
    down, across = (_blur(length) for length in steps.shape[2:])
    return np.asarray(down @ steps @ across, np.float32)


@cache
def _blur(length: int) -> Floats:
    gaps = np.subtract.outer(np.arange(length), np.arange(length)) / _TREND_CELLS
    return np.where(np.abs(gaps) < 3, np.exp(-(gaps**2) / 2), 0).astype(np.float32)


def _weights(steps: Floats, half: float) -> Floats:
    return np.asarray(steps / (np.abs(steps) + np.float32(half)), np.float32)
