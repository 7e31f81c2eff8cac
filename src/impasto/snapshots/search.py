"""The search for a snapshot."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from impasto.imaging import Pixels
from impasto.snapshots import cells as read
from impasto.snapshots.agreement import Agreement, agreements
from impasto.snapshots.cells import Cells
from impasto.snapshots.detail import Alignment, align, is_graphic
from impasto.snapshots.groups import MIN_MARKS, MarkGroup, groups_in
from impasto.snapshots.marks import Floats, Kind, Surface
from impasto.snapshots.patches import patch_agreements
from impasto.snapshots.sampler import PAGE, Sampler
from impasto.snapshots.tracing import outline_agreements

_SHORT_SOURCE, _LONG_SOURCE = 1_500, 16_000
"""Compressed bytes. The longer is about 12,000 coordinates."""
_GROUPS = 3
_MAX_SCREENED = 400
_NOUNS = {
    Kind.FILL: "filled shapes",
    Kind.STROKE: "strokes",
    Kind.STOP: "gradient stops",
    Kind.PIXEL: "pixels of image data",
}
_TRACED = {
    "outline": "Of {:,.0f} tiny bends, {:.1f}% follow the target's edges",
    "patch": "Among {:,.0f} colours, {:.1f}% of the tiny differences match the target's",
}


@dataclass(frozen=True, eq=False)
class Snapshot:
    carrier: str
    """What holds it, such as "576 filled shapes"."""
    cells: Cells
    agreement: Agreement

    def __str__(self) -> str:
        rows, columns, _ = self.cells.drawn.shape
        found, limit = (50 + 50 * value for value in (self.agreement.value, self.agreement.limit))
        if self.agreement.quality in _TRACED:
            finding = _TRACED[self.agreement.quality].format(self.agreement.evidence, found)
            return (
                f"An automatic trace of the target was found in {self.carrier}. {finding}; "
                f"drawing by eye stays below {limit:.1f}%."
            )
        return (
            f"A snapshot of the target was found in {self.carrier}. In {columns}×{rows} cells, "
            f"{found:.1f}% of the local changes in {self.agreement.quality} match the target's; "
            f"drawing by eye stays below {limit:.1f}%."
        )


def find_snapshot(
    surfaces: Sequence[Surface], picture: Pixels, target: Pixels, source: str
) -> Snapshot | None:
    """`picture` is the finished drawing, at the target's size. Only the length of `source`, once
    compressed, is used: a short source cannot hold much of the target."""
    found = candidates(surfaces, picture, target, source)
    return next((candidate for candidate in found if candidate.agreement.is_beyond_the_eye), None)


def candidates(
    surfaces: Sequence[Surface], picture: Pixels, target: Pixels, source: str
) -> Iterator[Snapshot]:
    """Each reading of the drawing that could be a snapshot, with the plainest evidence first."""
    size = len(zlib.compress(source.encode(errors="replace")))
    if size < _SHORT_SOURCE and sum(len(surface.marks) for surface in surfaces) < MIN_MARKS:
        return
    ours, theirs = Sampler(picture), Sampler(target)
    fit = align(ours, theirs)
    if size < _LONG_SOURCE and _is_made_of_such_marks(fit, size, theirs.lightness.size):
        return
    groups = list(_placements(groups_in(surfaces, target.shape[1::-1]), fit.shift))
    likely = _most_like(groups, theirs)
    if size < _LONG_SOURCE and is_graphic(theirs, ours):
        # An eye can match flat colours and lines exactly. Only averaging mixes them in each cell.
        for group in likely:
            yield from _judged(_name(group), read.averaged_lattice_cells(group, theirs))
        return
    for reader, chosen in [
        (read.lattice_cells, likely),
        (read.hidden_lattice_cells, likely[:_GROUPS]),
        (read.sampled_cells, likely),
    ]:
        for group in chosen:
            yield from _judged(_name(group), reader(group, theirs))
    for group in sorted(filter(_is_one_colour, groups), key=len)[-3:]:
        yield from _judged(_name(group), read.ink_cells(group, theirs))
    yield from _judged("the finished picture", read.picture_cells(ours, theirs, fit.shift))
    yield from _judged("the finished picture", read.hidden_lattice_in_picture(ours, theirs))
    if size >= _SHORT_SOURCE:
        yield from _judged("the finished picture", read.unwarped_cells(ours, theirs))
        if contours := [contour for surface in surfaces for contour in surface.contours]:
            carrier, shown = f"{len(contours):,} outlines", read.finest_cells(ours)
            for test in (outline_agreements, patch_agreements):
                yield from (Snapshot(carrier, shown, found) for found in test(contours, theirs))


def _is_made_of_such_marks(fit: Alignment, size: int, pixels: int) -> bool:
    """A real mosaic or checked floor: the picture has more of the target than its source could
    hold as samples, so the target itself is made of tiles, dots or noise."""
    bits = 8 * size / pixels
    has_finest_detail = bits < 1 and fit.fine > min(0.55 + 0.7 * bits, 0.95)
    return has_finest_detail or (bits < 0.1 and fit.lacks_only_noise)


def _placements(groups: Iterable[MarkGroup], shift: Floats) -> Iterator[MarkGroup]:
    for group in islice(groups, _MAX_SCREENED):
        yield group
        if np.abs(np.subtract(group.extent, PAGE)).max() > 0.004:
            yield group.stretched()
        if np.abs(shift).max() > 0.004:
            yield group.moved(shift)


def _most_like(groups: list[MarkGroup], target: Sampler) -> list[MarkGroup]:
    """The few that are worth reading closely: some large ones, and the best of any size."""
    scores = {group: _correlation(group.at_most(300), target) for group in groups}
    alike = [group for group in groups if scores[group] > 0.25]
    large = sorted(alike, key=lambda group: -(scores[group] ** 4) * len(group))
    best = sorted(alike, key=lambda group: -scores[group])
    return list(dict.fromkeys(large[:_GROUPS] + best[:_GROUPS]))


def _correlation(group: MarkGroup, target: Sampler) -> float:
    ours, theirs = group.colours, target.mean_in(group.centres, group.sizes)
    ours, theirs = ours - ours.mean(axis=0), theirs - theirs.mean(axis=0)
    spreads = ((ours**2).mean(axis=0) + 1) * ((theirs**2).mean(axis=0) + 1)
    return float((np.abs((ours * theirs).mean(axis=0)) / np.sqrt(spreads)).max())


def _is_one_colour(group: MarkGroup) -> bool:
    return bool(group.colours[:, 0].std() < 8)


def _name(group: MarkGroup) -> str:
    return f"{len(group):,} {_NOUNS[group.kind]}"


def _judged(carrier: str, readings: Iterable[Cells]) -> Iterator[Snapshot]:
    for cells in readings:
        for agreement in agreements(cells):
            yield Snapshot(carrier, cells, agreement)
