"""Finding the coarse lattice behind a drawing, by trying all its possible shapes at once."""

from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from impasto.snapshots.marks import Floats
from impasto.snapshots.sampler import AXES, Sampler

RASTER = 192
_COUNTS = range(8, 33)
"""A finer lattice needs no search, since it follows the target in any cells."""
_FEWEST_CELLS = 96


def best_lattice(sums: Floats, counts: Floats | None, target: Sampler) -> tuple[int, int]:
    """The columns and rows at which cell-to-cell detail is most like the target's.

    `sums` is a raster of lightness. Where it adds up several marks, `counts` says how many.
    """
    shares, starts = _all_lattices()
    means = shares @ sums @ shares.T
    if counts is not None:
        weights = shares @ counts @ shares.T
        means /= np.where(weights > 0, weights, np.nan)
    ours = _twists(means)
    energy = _block_sums(ours * ours, starts)
    correlation = np.max(
        [
            np.abs(_block_sums(ours * theirs, starts)) / np.sqrt(energy * other + 1)
            for theirs, other in _target_twists(target)
        ],
        axis=0,
    )
    # Any drawing agrees better in few cells, so a peak is judged by its surroundings and its size.
    cells = np.outer(_COUNTS, _COUNTS)
    peaks = (correlation - ndimage.uniform_filter(correlation, 7) / 2) * cells**0.35
    peaks[cells < _FEWEST_CELLS] = -np.inf
    row, column = np.unravel_index(peaks.argmax(), peaks.shape)
    return _COUNTS[column], _COUNTS[row]


@lru_cache(maxsize=2)
def _target_twists(target: Sampler) -> list[tuple[Floats, Floats]]:
    """For cells that are averaged, and cells that are sampled at their centres."""
    shares, starts = _all_lattices()
    averaged = shares @ target.resized(RASTER, RASTER, Image.Resampling.BOX)[..., 0] @ shares.T
    middles = np.concatenate([(np.arange(count) + 0.5) / count for count in _COUNTS])
    y, x = ((middles * side).astype(int) for side in target.pixels.shape[:2])
    sampled = target.pixels[y][:, x] @ AXES[0]
    return [
        (twists, _block_sums(twists**2, starts)) for twists in map(_twists, (averaged, sampled))
    ]


def _twists(means: Floats) -> Floats:
    """The mixed second difference in each lattice: what no slope and no straight edge explains."""
    ends = _all_lattices()[1][1:] - 1
    twists = np.diff(np.diff(means, axis=0), axis=1)
    twists[ends] = twists[:, ends] = twists[np.isnan(twists)] = 0
    return twists


def _block_sums(values: Floats, starts: NDArray[np.intp]) -> Floats:
    return np.add.reduceat(np.add.reduceat(values, starts, 1), starts, 0)


@cache
def _all_lattices() -> tuple[Floats, NDArray[np.intp]]:
    """A row for each cell of each lattice, with its shares of the raster; and each one's start."""
    edges = np.arange(RASTER + 1) / RASTER
    cells = [np.diff((edges * count - np.arange(count)[:, None]).clip(0, 1)) for count in _COUNTS]
    return np.vstack(cells).astype(np.float32), np.cumsum([0, *_COUNTS[:-1]])
