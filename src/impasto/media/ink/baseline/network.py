"""A skeleton, one pixel wide, as a network of lines between junctions."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import ndimage
from scipy.cluster.hierarchy import DisjointSet

from impasto.core.target_analysis import Floats, Mask, sample, squared

Pixel = tuple[int, int]


class SkeletonLine(NamedTuple):
    start: Pixel
    end: Pixel
    """The junctions or free ends that it joins."""
    points: Floats
    """About a pixel apart."""


def network(skeleton: Mask, radius: Floats) -> list[SkeletonLine]:
    """`radius` is half the ink's thickness, which is how far a junction bends the skeleton."""
    links = _links(skeleton)
    chains = list(_chains(links))
    junctions = DisjointSet(pixel for chain in chains for pixel in (chain[0], chain[-1]))
    kept = []
    for chain in chains:
        start, end = chain[0], chain[-1]
        forks = [radius[y, x] for x, y in (start, end) if len(links[x, y]) > 2]
        if len(chain) > 1.2 * sum(forks) + 1:
            kept.append(chain)
        elif len(forks) == 2:
            junctions.merge(start, end)

    lines = []
    for chain in kept:
        points = np.array(chain, float) + 0.5
        for _ in range(2):
            tip = chain[0]
            if len(links[tip]) > 2:
                bent = min(int(sample(radius, points[0]) + 0.5), (len(points) - 1) // 3)
                middle = np.mean(sorted(junctions.subset(tip)), axis=0) + 0.5
                points = np.vstack([middle, points[bent + 1 :]]) if len(points) > 1 else points
            chain, points = chain[::-1], points[::-1]
        if len(points) == 1:
            points = points[[0, 0]]
        lines.append(SkeletonLine(junctions[chain[0]], junctions[chain[-1]], points))
    return lines


def smoothed(points: Floats, sigma: float) -> Floats:
    """Take out the steps from pixel to pixel, leaving the ends where they are."""
    soft: Floats = ndimage.gaussian_filter1d(points, sigma, axis=0, mode="nearest")
    soft[[0, -1]] = points[[0, -1]]
    return soft


def corners(points: Floats, tolerance: float) -> list[int]:
    """The indices of the points that Douglas and Peucker's method keeps."""
    kept, spans = {0, len(points) - 1}, [(0, len(points) - 1)]
    while spans:
        first, last = spans.pop()
        if last - first < 2:
            continue
        chord, offsets = points[last] - points[first], points[first + 1 : last] - points[first]
        along = np.clip((offsets * chord).sum(axis=1) / (squared(chord) + 1e-9), 0, 1)
        strays = squared(offsets - along[:, None] * chord)
        if strays.max() > tolerance**2:
            worst = first + 1 + int(strays.argmax())
            kept.add(worst)
            spans += (first, worst), (worst, last)
    return sorted(kept)


def _links(skeleton: Mask) -> dict[Pixel, list[Pixel]]:
    """Each pixel's neighbours. A diagonal counts only if there is no way round by the sides."""
    links: dict[Pixel, list[Pixel]] = {(x, y): [] for y, x in np.argwhere(skeleton).tolist()}
    for x, y in links:
        for dx, dy in (1, 0), (0, 1), (1, 1), (-1, 1):
            other = x + dx, y + dy
            if other in links and not (
                dx and dy and ((x + dx, y) in links or (x, y + dy) in links)
            ):
                links[x, y].append(other)
                links[other].append((x, y))
    return links


def _chains(links: dict[Pixel, list[Pixel]]) -> Iterator[list[Pixel]]:
    walked: set[tuple[Pixel, Pixel]] = set()
    # Rings have no junction to start from, so they come last.
    for start in sorted(links, key=lambda pixel: len(links[pixel]) == 2):
        if not links[start]:
            yield [start, start]
        for second in links[start]:
            if (start, second) in walked:
                continue
            chain = [start, second]
            while len(links[chain[-1]]) == 2 and chain[-1] != start:
                one, other = links[chain[-1]]
                chain.append(other if one == chain[-2] else one)
            walked.update(pairwise(chain), pairwise(chain[::-1]))
            yield chain
