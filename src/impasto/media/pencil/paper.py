"""The paper's tooth. It is made in integers from a fixed seed, so every sheet is the same."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

TILE = 512
SEED = 1761


@cache
def tooth() -> NDArray[np.float32]:
    """Heights spread evenly from 0 to 1, in a square that repeats without a seam."""
    raw = np.random.PCG64(SEED).random_raw((3, TILE, TILE))
    specks, grain, felt = (raw >> np.uint64(56)).astype(np.int32)
    grain = _soften(_soften(grain, (0, 1)), (1, 0))
    for step in (0, 1), (1, 0), (1, -1), (1, 1), (0, 1):
        felt = _soften(felt, step)
    heights = (specks + grain * 2 // 16 + felt * 1 // 1024).astype(np.intp)
    ranks = np.cumsum(np.bincount(heights.ravel())) / heights.size
    return np.asarray(ranks[heights], np.float32)


def _soften(noise: NDArray[np.int32], step: tuple[int, int]) -> NDArray[np.int32]:
    back = -step[0], -step[1]
    return 2 * noise + np.roll(noise, step, (0, 1)) + np.roll(noise, back, (0, 1))
