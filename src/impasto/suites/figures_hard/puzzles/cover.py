"""Exact cover: choose options that do not clash, so that every item is covered once.

A set of options is an integer, with one bit for each option. The search is written out here
because the number of its dead ends is the measure of a puzzle's difficulty.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence
from functools import reduce
from operator import or_


def options_by_item(options: Sequence[Collection[Hashable]]) -> dict[Hashable, int]:
    covering: dict[Hashable, int] = defaultdict(int)
    for index, option in enumerate(options):
        for item in option:
            covering[item] |= 1 << index
    return covering


def is_unique_and_hard(
    options: Sequence[Collection[Hashable]], dead_ends: int, clashes: Sequence[int] = ()
) -> bool:
    """Whether there is one cover, and a full search meets from 1 to 3 times `dead_ends`.

    Options clash if they share an item. `clashes` may give each option more that it clashes with.
    The search always branches on the item that has the fewest options left.
    """
    covering = options_by_item(options)
    ruled_out = [reduce(or_, (covering[item] for item in option)) for option in options]
    for index, more in enumerate(clashes):
        ruled_out[index] |= more
    covers = met = 0
    stack = [(list(covering.values()), 0, 0)]
    while stack and covers < 2 and met <= 3 * dead_ends:
        before, chosen, barred = stack.pop()
        allowed, items = ~barred, []
        for item in before:
            if not item & chosen:
                if not (left := item & allowed):
                    met += 1
                    break
                items.append(left)
        else:
            covers += not items
            choices = min(items, key=int.bit_count, default=0)
            while choices:
                index = choices.bit_length() - 1
                choices ^= 1 << index
                stack.append((items, 1 << index, ruled_out[index]))
    return covers == 1 and dead_ends <= met <= 3 * dead_ends
