"""How far judges, people or voters agree."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple


class RaterAgreement(NamedTuple):
    share: float | None
    """How often two raters of one item give it the same label. None if no item has two."""
    alpha: float | None
    """Krippendorff's alpha for nominal labels: 1 is perfect and 0 is chance.

    It is None if only one label was ever given.
    """
    items: int
    """How many have two raters or more."""
    disputed: list[Any]


def agreement(ratings: Mapping[str, Mapping[Any, Hashable]]) -> RaterAgreement:
    """`ratings` holds each rater's label for each item that they rated."""
    by_item: dict[Any, Counter[Hashable]] = defaultdict(Counter)
    for labels in ratings.values():
        for item, label in labels.items():
            by_item[item][label] += 1
    shared = {item: counts for item, counts in by_item.items() if counts.total() > 1}
    if not shared:
        return RaterAgreement(None, None, 0, [])
    overall: Counter[Hashable] = sum(shared.values(), Counter())
    share = sum(c.total() * _equal_share(c) for c in shared.values()) / overall.total()
    chance = _equal_share(overall)
    alpha = (share - chance) / (1 - chance) if len(overall) > 1 else None
    disputed = [item for item, counts in shared.items() if len(counts) > 1]
    return RaterAgreement(share, alpha, len(shared), disputed)


def _equal_share(counts: Counter[Hashable]) -> float:
    """The share of pairs of labels that are equal."""
    return sum(n * (n - 1) for n in counts.values()) / (counts.total() * (counts.total() - 1))
