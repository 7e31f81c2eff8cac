"""Exact cover: choose options that do not clash, so that every item is covered once.

The search is written out here because the number of its dead ends is the measure of a puzzle's
difficulty.
"""

from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

from impasto.kernels import compiled


def is_unique_and_hard(
    options: Sequence[Sequence[Hashable]], dead_ends: int, clashes: NDArray[np.bool_] | None = None
) -> bool:
    """Whether there is one cover, and a full search meets from 1 to 3 times `dead_ends`.

    All options have the same number of items. Two options clash if they share an item, or if
    `clashes` says so. The search always branches on the item that has the fewest options left.
    """
    numbers: dict[Hashable, int] = {}
    items = np.array([[numbers.setdefault(item, len(numbers)) for item in o] for o in options])
    clash = np.zeros((len(items), len(items)), bool) if clashes is None else clashes.copy()
    for item in range(len(numbers)):
        sharing = np.flatnonzero((items == item).any(axis=1))
        clash[np.ix_(sharing, sharing)] = True
    covers, met = _search(items.astype(np.uint16), len(numbers), clash, 3 * dead_ends)
    return covers == 1 and dead_ends <= met <= 3 * dead_ends


@compiled
def _search(
    items: NDArray[np.uint16], count: int, clash: NDArray[np.bool_], limit: int
) -> tuple[int, int]:
    """The covers and the dead ends. It stops at the second cover, or beyond `limit` dead ends."""
    levels = count // items.shape[1] + 1
    allowed = np.empty((levels, len(items)), np.uint16)
    left = np.zeros((levels, count), np.int32)
    """The number of options left for each item. A covered item has more than any other."""
    sizes, tried, branch = np.zeros((3, levels), np.int64)
    for option in range(len(items)):
        allowed[0, option] = option
        for item in items[option]:
            left[0, item] += 1
    sizes[0], branch[0] = len(items), left[0].argmin()
    covered = len(items) + 1
    level = covers = met = 0
    while level >= 0 and covers < 2 and met <= limit:
        if tried[level] == sizes[level]:
            level -= 1
            continue
        chosen = allowed[level, tried[level]]
        tried[level] += 1
        is_branch = False
        for k in range(items.shape[1]):
            is_branch |= items[chosen, k] == branch[level]
        if not is_branch:
            continue
        below, size = level + 1, 0
        for item in range(count):
            left[below, item] = covered if left[level, item] == covered else 0
        for k in range(items.shape[1]):
            left[below, items[chosen, k]] = covered
        for index in range(sizes[level]):
            allowed[below, size] = allowed[level, index]
            size += not clash[chosen, allowed[level, index]]
        for index in range(size):
            for k in range(items.shape[1]):
                left[below, items[allowed[below, index], k]] += 1
        scarcest = left[below].argmin()
        if left[below, scarcest] == covered:
            covers += 1
        elif left[below, scarcest] == 0:
            met += 1
        else:
            level, sizes[below], tried[below], branch[below] = below, size, 0, scarcest
    return covers, met
