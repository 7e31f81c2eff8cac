"""Groups of like marks. A snapshot is one such group, whatever is painted under or over it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from impasto.imaging import Size
from impasto.snapshots.marks import Floats, Kind, Surface
from impasto.snapshots.sampler import AXES, Box

MIN_MARKS = 80
_LARGEST_MARK = 1 / 16
"""As a share of the page's area."""
_PAUSE = 50
"""A group ends when this many other marks are made before its next one."""

Indices = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class MarkGroup:
    """Lengths are shares of the page's width and height."""

    kind: Kind
    centres: Floats
    sizes: Floats
    colours: Floats
    """Lightness and the two colour axes."""

    def __len__(self) -> int:
        return len(self.centres)

    def part(self, indices: Indices) -> "MarkGroup":
        return MarkGroup(
            self.kind, self.centres[indices], self.sizes[indices], self.colours[indices]
        )

    def at_most(self, count: int) -> "MarkGroup":
        if len(self) <= count:
            return self
        # Steps of the golden ratio are spread evenly, and fall in with no lattice.
        return self.part((np.arange(count) * 0.6180339887 % 1 * len(self)).astype(np.intp))

    @cached_property
    def lattice(self) -> tuple[int, int] | None:
        """The columns and rows, if the marks stand in such and fill nearly all of them."""
        columns, rows = (int((np.diff(np.sort(axis)) > 1e-3).sum()) + 1 for axis in self.centres.T)
        is_full = min(columns, rows) >= 6 and columns * rows <= 1.25 * len(self)
        return (columns, rows) if is_full and max(columns, rows) <= 256 else None

    @cached_property
    def extent(self) -> Box:
        """A box that gives the outermost marks as much room as the others."""
        low, high = self.centres.min(axis=0), self.centres.max(axis=0)
        counts = np.array(self.lattice or [len(self) / 4] * 2)
        margin = np.maximum((high - low) / (counts - 1) / 2, 1e-4)
        left, top, right, bottom = np.concatenate([low - margin, high + margin]).tolist()
        return left, top, right, bottom

    def moved(self, shift: Floats) -> "MarkGroup":
        return replace(self, centres=self.centres + shift)

    def stretched(self) -> "MarkGroup":
        """The same marks, spread over the whole page."""
        low, high = np.reshape(self.extent, (2, 2)).astype(np.float32)
        return replace(
            self, centres=(self.centres - low) / (high - low), sizes=self.sizes / (high - low)
        )


def groups_in(surfaces: Sequence[Surface], page: Size) -> Iterator[MarkGroup]:
    if sum(len(surface.marks) for surface in surfaces) < MIN_MARKS:
        return
    centres, sizes = np.concatenate([_placed(surface, page) for surface in surfaces], axis=1)
    kinds = np.concatenate([surface.marks.kinds for surface in surfaces])
    colours = np.concatenate([surface.marks.colours for surface in surfaces])
    owners = np.repeat(np.arange(len(surfaces)), [len(surface.marks) for surface in surfaces])
    # Over mid-grey, a mark's alpha carries a tone as its colour does.
    tones = (128 + (colours[:, :3] - 128) * colours[:, 3:]) @ AXES.T
    areas = sizes[:, 0] * sizes[:, 1]
    usable = (areas > 0) & (areas < _LARGEST_MARK) & (np.abs(centres - 0.5) < 1).all(axis=1)
    for kind in Kind:
        everything, seen = MarkGroup(kind, centres, sizes, tones), set()
        chosen = np.flatnonzero(usable & (kinds == kind))
        for members in _alike(chosen, areas[chosen], colours[chosen, 3], owners[chosen]):
            if (key := (members[0], members[-1], len(members))) not in seen:
                seen.add(key)
                yield everything.part(members)


def _placed(surface: Surface, page: Size) -> Floats:
    """The centres and the sizes of a surface's marks, on the page."""
    if surface.placement is None:
        matrix = np.eye(2, 3) / np.maximum(surface.size, 1)[:, None]
    else:
        matrix = surface.placement[:2] / np.array(page)[:, None]
    low, high = surface.marks.boxes[:, :2], surface.marks.boxes[:, 2:]
    with np.errstate(all="ignore"):
        centres = (low + high) / 2 @ matrix[:, :2].T + matrix[:, 2]
        placed = np.array([centres, (high - low) @ np.abs(matrix[:, :2].T)], np.float32)
    return np.nan_to_num(placed, posinf=0, neginf=0).clip(-9, 9)


def _alike(marks: Indices, areas: Floats, alphas: Floats, owners: Indices) -> Iterator[Indices]:
    """Several ways to divide some marks, since any one of them could be played against."""
    if len(marks) < MIN_MARKS:
        return
    yield marks
    scales = np.log2(areas).astype(np.float64)
    opacity = np.rint(alphas * 4)
    for keys in (
        owners,
        np.floor(scales / 4) * 8 + opacity,
        np.floor(scales / 4 + 0.5) * 8 + opacity,
        np.rint(scales * 50) * 512 + np.rint(alphas * 255),
    ):
        order = np.argsort(keys, kind="stable")
        for members in _pieces(marks[order], np.diff(keys[order]) != 0):
            yield members
            yield from _pieces(members, np.diff(members) > _PAUSE)


def _pieces(members: Indices, breaks: NDArray[np.bool_]) -> Iterator[Indices]:
    edges = np.concatenate([[0], np.flatnonzero(breaks) + 1, [len(members)]])
    for piece in np.flatnonzero(np.diff(edges) >= MIN_MARKS):
        yield members[edges[piece] : edges[piece + 1]]
