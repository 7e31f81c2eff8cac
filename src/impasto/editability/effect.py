"""What an edit did to the picture, and its score."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from impasto.editability.edit import Edit
from impasto.editability.elements import Mask, PictureElement, on_grid, stride_of
from impasto.editability.marks import Floats, PaintedMarks, VisibleMarks
from impasto.editability.medium import ElementSource
from impasto.imaging import Pixels

VISIBLE = 8
"""A pixel has changed if some channel differs by more than this, out of 255."""
PLAIN = 48
"""A smaller difference counts in proportion, so that a faint halo weighs little."""
NONE_OF_IT, ALL_OF_IT = 0.15, 0.7


@dataclass(frozen=True, eq=False)
class EditedElement:
    """An element of a picture, and the piece of source that is edited to change it."""

    before: PaintedMarks
    region: PictureElement
    source: ElementSource

    @cached_property
    def owners(self) -> VisibleMarks:
        return self.before.owners(self.region.core)


@dataclass(frozen=True, eq=False)
class EditEffect:
    edit: Edit
    after: Pixels | None = None
    failure: str | None = None
    coverage: float = 0
    locality: float = 0
    shift: float = 0
    """How far the element moved, in pixels."""
    upset: Mask | None = None
    """The marks of other parts that the edit changed, if it changed any."""
    erratic: bool = False
    """Whether those marks each changed in a way of their own, as when they are drawn by lot."""

    @property
    def score(self) -> float:
        return self.coverage * self.locality


def difference(before: Pixels, after: Pixels) -> NDArray[np.uint8]:
    apart = np.maximum(before, after) - np.minimum(before, after)
    return np.asarray(np.maximum(np.maximum(apart[..., 0], apart[..., 1]), apart[..., 2]))


def ramp(value: float, low: float, high: float) -> float:
    return min(max((value - low) / (high - low), 0), 1)


def effect_of(subject: EditedElement, edit: Edit, after: PaintedMarks) -> EditEffect:
    before, region = subject.before, subject.region
    apart = difference(on_grid(before.pixels), on_grid(after.pixels))
    # The gaps between an element's dabs belong to it, though no edit changes them.
    touched = ndimage.maximum_filter(apart > VISIBLE, 3)
    upset = _upset(subject, edit, after)
    allowed = region.zone if upset is None else region.near
    share, distance = float(touched[region.core].mean()), 0.0
    if edit.kind == "move":
        shift, together = _movement(subject, after)
        cells = shift[::-1] / stride_of(before.pixels)
        vacated = region.core & ~_shifted(region.core, cells)
        is_in_sight = _shifted(region.core, cells).sum() > 0.3 * region.core.sum()
        share = (
            min(together, float(touched[vacated].mean())) if vacated.any() and is_in_sight else 0
        )
        allowed, distance = allowed | _shifted(allowed, cells), float(np.hypot(*shift))
    elif edit.kind == "recolour" and _movement(subject, after)[0].any():
        share = 0
    weights = np.where(apart > VISIBLE, np.minimum(apart, PLAIN), 0)
    inside, outside = int(weights[allowed].sum()), int(weights[~allowed].sum())
    # The second term matters when an element is so large that little lies outside it.
    spill = max(outside / inside, 2 * outside / (PLAIN * (~allowed).sum() or 1)) if inside else 1
    return EditEffect(
        edit,
        after.pixels,
        coverage=ramp(share, NONE_OF_IT, ALL_OF_IT) * subject.source.wholeness,
        locality=max(1 - float(spill), 0),
        shift=distance,
        upset=upset,
        erratic=upset is not None and _is_erratic(before, after, upset),
    )


def _upset(subject: EditedElement, edit: Edit, after: PaintedMarks) -> Mask | None:
    """Marks that only vanish, or that a recolouring reaches, are left to the pixels to judge."""
    before = subject.before
    if edit.kind == "recolour" or np.isin(after.keys, before.keys).all():
        return None
    lost = ~np.isin(before.keys, after.keys) & ~subject.source.marks & (before.areas > 0)
    return lost if lost.any() else None


def _is_erratic(before: PaintedMarks, after: PaintedMarks, upset: Mask) -> bool:
    """A cursor shifts whole elements by one amount. Later marks are paired from the end."""
    count = min(len(before), len(after))
    deltas = (after.values[-count:] - before.values[-count:])[upset[-count:]][:500].round()
    return len(np.unique(deltas, axis=0)) > max(0.3 * len(deltas), 4)


def _movement(subject: EditedElement, after: PaintedMarks) -> tuple[Floats, float]:
    """By how much the element's marks moved, and the share of them that moved together."""
    before, watched = subject.before, subject.owners.marks
    if len(before) != len(after):
        # Only the first mark that differs can then be paired with its former self.
        count = min(len(before), len(after))
        watched = np.flatnonzero(before.keys[:count] != after.keys[:count])[:1]
    deltas = after.boxes[watched] - before.boxes[watched]
    moved = np.abs(deltas).max(axis=1) >= 1
    if not moved.any():
        return np.zeros(2), 0
    shift = np.median(deltas[moved].reshape(-1, 2), axis=0)
    together = np.abs(deltas - np.tile(shift, 2)).max(axis=1) < 0.4 * np.hypot(*shift)
    if len(before) != len(after):
        return shift, float(together.mean())
    # A wall that leaves its roof behind has not moved the house.
    adjoining = subject.source.marks & (before.areas_on(subject.region.near) > 0)
    stayed = adjoining & (before.keys == after.keys)
    torn = before.areas[stayed].sum() / max(before.areas[adjoining].sum(), 1)
    return shift, float(together.mean()) * (1 - ramp(float(torn), 0.05, 0.6))


def _shifted(mask: Mask, cells: Floats) -> Mask:
    down, across = np.clip(cells, np.negative(mask.shape), mask.shape).round().astype(int)
    padded = np.pad(mask, [(max(by, 0), max(-by, 0)) for by in (down, across)])
    return padded[max(-down, 0) :, max(-across, 0) :][: mask.shape[0], : mask.shape[1]]
