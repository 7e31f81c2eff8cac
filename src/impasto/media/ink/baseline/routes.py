"""Covering a network of lines with few strokes."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from impasto.core.target_analysis import Floats, opponent, squared
from impasto.media.ink.baseline.network import SkeletonLine, corners
from impasto.media.ink.baseline.pen import PlannedStroke

SHORT = 8
"""A line shorter than this is too short to have a style of its own."""


@dataclass(frozen=True)
class Link:
    """A simplified line, in one direction."""

    name: tuple[int, int]
    start: Hashable
    end: Hashable
    points: Floats
    length: int
    colour: Floats
    width: float
    worth: float
    seen: Floats
    """Its colour, on opponent axes."""

    @property
    def cost(self) -> int:
        return len(self.points) - 1

    def back(self) -> "Link":
        return replace(self, start=self.end, end=self.start, points=self.points[::-1])


def links_of(
    lines: Iterable[tuple[SkeletonLine, PlannedStroke]], tolerance: float, max_points: int
) -> Iterator[Link]:
    """Each line comes with the stroke that would draw it. Long ones are cut up."""
    most = min(max_points - 1, 12)
    for number, (line, (points, colour, width, worth)) in enumerate(lines):
        kept = corners(points, tolerance)
        cuts = [*range(0, len(kept) - 1, most), len(kept) - 1]
        joints = [line.start, *((number, cut, "cut") for cut in cuts[1:-1]), line.end]
        for (first, last), (start, end) in zip(pairwise(cuts), pairwise(joints), strict=True):
            length = kept[last] - kept[first]
            share = worth * length / kept[-1]
            part = points[kept[first : last + 1]]
            yield Link(
                (number, first), start, end, part, length, colour, width, share, opponent(colour)
            )


def routes(
    links: list[Link], max_points: int, *, laxity: float, retrace: bool
) -> list[PlannedStroke]:
    """Strokes that cover every link, the worthiest first.

    A stroke goes as straight as it can through junctions, along links of about one style; `laxity`
    says how roughly. With `retrace` it also runs out and back along branches, which does not show.
    """
    router = _Router(links, max_points, laxity)
    strokes = []
    for seed in sorted(links, key=lambda link: -link.worth):
        if seed.name not in router.drawn:
            strokes.append(router.stroke(seed, retrace))
    return sorted(strokes, key=lambda stroke: -stroke.worth)


class _Router:
    def __init__(self, links: list[Link], max_points: int, laxity: float) -> None:
        self.drawn: set[tuple[int, int]] = set()
        self._max_points, self._laxity = max_points, laxity
        self._taken: list[Link] = []
        """The links of the stroke in hand. The first sets its style."""
        self._room = 0
        self._leaving: dict[Hashable, list[Link]] = defaultdict(list)
        for link in links:
            self._leaving[link.start].append(link)
            self._leaving[link.end].append(link.back())

    def stroke(self, seed: Link, retrace: bool) -> PlannedStroke:
        self._room, self._taken = self._max_points - 1, []
        walk = [self._take(seed, 1)]
        for _ in range(2):
            while onward := self._onward(walk[-1], any_way=retrace):
                walk.append(self._take(onward, 1))
            walk = [link.back() for link in reversed(walk)]
        branches = [link for step in walk for link in self._open(step.start)] if retrace else []
        while branches := [link for link in branches if self._fits(link, 2)]:
            branch = self._take(max(branches, key=lambda link: link.worth / link.cost), 2)
            at = next(at for at, step in enumerate(walk) if step.start == branch.start)
            walk[at:at] = branch, branch.back()
            branches += self._open(branch.end)

        lengths = [link.length for link in self._taken]
        return PlannedStroke(
            points=np.vstack([walk[0].points[:1], *(link.points[1:] for link in walk)]),
            colour=np.average([link.colour for link in self._taken], axis=0, weights=lengths),
            width=float(np.average([link.width for link in self._taken], weights=lengths)),
            worth=sum(link.worth for link in self._taken),
        )

    def _take(self, link: Link, times: int) -> Link:
        self.drawn.add(link.name)
        self._taken.append(link)
        self._room -= times * link.cost
        return link

    def _fits(self, link: Link, times: int) -> bool:
        return link.name not in self.drawn and times * link.cost <= self._room

    def _open(self, junction: Hashable) -> list[Link]:
        return [
            link for link in self._leaving[junction] if self._fits(link, 1) and self._suits(link)
        ]

    def _suits(self, link: Link) -> bool:
        seed = self._taken[0]
        thin, thick = sorted((link.width, seed.width))
        alike = squared(link.seen - seed.seen) < (0.12 * self._laxity) ** 2
        return link.length < SHORT or bool(alike and thick < thin * (1 + 0.3 * self._laxity) + 0.3)

    def _onward(self, link: Link, any_way: bool) -> Link | None:
        def straightness(onward: Link) -> float:
            before, after = link.points[-1] - link.points[-2], onward.points[1] - onward.points[0]
            return float((before * after).sum() / (np.hypot(*before) * np.hypot(*after) + 1e-9))

        choices = self._open(link.end)
        if any_way:
            choices = [each for each in choices if len(self._leaving[each.end]) > 1] or choices
        return max(choices, key=straightness, default=None)
