"""What an edit did to the picture, and its score."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from impasto.editability.edit import Edit
from impasto.editability.elements import Mask, PictureElement, box_mask
from impasto.editability.medium import ElementSource
from impasto.editability.visibility import Appearance, length, local_means
from impasto.imaging import Pixels

NONE_OF_IT, ALL_OF_IT = 0.15, 0.7
_SAMPLES = 200

Shift = tuple[int, int]
"""Cells down and cells to the right."""


@dataclass(frozen=True, eq=False)
class EditedElement:
    """An element of a picture, and the piece of source that is edited to change it."""

    before: Appearance
    element: PictureElement
    source: ElementSource | None
    """None if no piece was found. A model may still propose edits."""

    @property
    def footprint(self) -> Mask:
        return self.source.footprint if self.source else self.element.core

    @cached_property
    def painted(self) -> Mask:
        """The piece's footprint, with a margin for blurs, shadows and gaps between dabs."""
        return np.asarray(
            ndimage.maximum_filter(self.footprint, max(self.footprint.shape) // 20 | 1)
        )

    @cached_property
    def body(self) -> Mask:
        """What should move together. A wall that leaves its roof behind is not a moved house."""
        return self.element.core | (self.footprint & (self.element.near | self.element.zone))

    def changed_cells(self, one: Appearance, other: Appearance, cells: Mask) -> Mask:
        """For each of some cells of the element, whether its colour plainly differs."""
        difference = one.planes[:, cells] - other.planes[:, cells]
        return length(local_means(difference, cells)) > self.least_change

    @property
    def least_change(self) -> float:
        """It grows with the element's contrast, so that new grain on the element is no change."""
        return min(max(0.3 * self.contrast, 3), 12)

    @cached_property
    def contrast(self) -> float:
        core, planes = self.element.core, self.before.planes
        ring = ndimage.maximum_filter(core, 9) & ~core
        around = planes[:, ring if ring.any() else core].mean(axis=1)
        return float(np.linalg.norm(planes[:, core].mean(axis=1) - around))

    @cached_property
    def solid(self) -> Mask:
        """The body with its gaps filled, and without its rim. A drawing in lines has none."""
        return np.asarray(ndimage.uniform_filter(self.body.astype(np.float32), 7) > 0.55)


@dataclass(frozen=True, eq=False)
class EditEffect:
    edit: Edit
    after: Pixels | None = None
    failure: str | None = None
    coverage: float = 0
    locality: float = 0
    noticed: Mask | None = None
    """The element's own place, and wherever else a viewer would notice a change."""
    elsewhere: Mask | None = None
    """Where the edited piece paints nothing, before or after the edit."""
    appearance: Appearance | None = None

    @property
    def score(self) -> float:
        return self.coverage * self.locality

    @property
    def leaks(self) -> bool:
        """Whether it changed shapes that other source paints."""
        if self.noticed is None or self.elsewhere is None:
            return False
        return bool((self.noticed & self.elsewhere).mean() > 0.002)


def ramp(value: float, low: float, high: float) -> float:
    return min(max((value - low) / (high - low), 0), 1)


def effect_of(
    edited: EditedElement, edit: Edit, pixels: Pixels, removed: Appearance | None = None
) -> EditEffect:
    """`removed` is the picture without the element, if that is known."""
    before, after, element = edited.before, Appearance(pixels), edited.element
    allowed, painted = element.zone | element.near, edited.painted | element.near
    if edit.kind == "move":
        shift = _shift_of(edited, after)
        share = _share_moved(edited, after, shift)
        if share > NONE_OF_IT:
            allowed, painted = (mask | _shifted(mask, shift) for mask in (allowed, painted))
            if edited.source and edited.source.extent:
                painted |= _shifted(box_mask(edited.source.extent, painted.shape), shift)
    else:
        changed = edited.changed_cells(before, after, element.core)
        if edit.kind == "recolour" and removed is not None:
            # A changed number may hide the element instead of recolouring it.
            changed &= edited.changed_cells(removed, after, element.core)
        share = float(changed.mean())
    own = allowed & painted
    others = before.shapes_changed(after, ignored=own)
    outside = int((others & ~allowed).sum())
    # The second term matters when an element is so large that little lies outside it.
    size = (element.core | (edited.footprint & allowed)).sum()
    spill = max(outside / size, 2 * outside / max((~allowed).sum(), 1))
    return EditEffect(
        edit,
        pixels,
        coverage=ramp(share, NONE_OF_IT, ALL_OF_IT)
        * (edited.source.wholeness if edited.source else 1),
        locality=max(1 - float(spill), 0),
        noticed=own | others,
        elsewhere=~painted,
        appearance=after,
    )


def harm_to(other: EditedElement, effect: EditEffect) -> float:
    """The share of another element that an edit changed without painting over it."""
    if effect.appearance is None or effect.noticed is None or effect.elsewhere is None:
        return 0
    exposed = other.body & effect.elsewhere
    if exposed.sum() <= 0.3 * other.body.sum():
        return 0
    noticed = float(effect.noticed[exposed].mean())
    # An element may be too small or too thin to be noticed as a shape. Then most of it must go.
    lost = length(local_means(other.before.colours_lost(effect.appearance, exposed), exposed))
    gone = float((lost > other.least_change).mean())
    return max(
        noticed, gone if gone > 0.6 else 0, _faded(other, effect.appearance, effect.elsewhere)
    )


def _faded(other: EditedElement, after: Appearance, elsewhere: Mask) -> float:
    """The share of an element that changed by half of its own contrast, if that is a large share.

    No grain excuses this. Otherwise grain as strong as a faint shape would hide that it moved.
    """
    cells = other.solid & elsewhere
    if cells.sum() <= 0.5 * other.body.sum():
        return 0
    change = length(local_means(after.planes[:, cells] - other.before.planes[:, cells], cells))
    share = float((change > max(0.5 * other.contrast, 8)).mean())
    return share if share > 0.2 else 0


def _shift_of(edited: EditedElement, after: Appearance) -> Shift:
    """The shift, across or down, at which the element now shows and did not show before."""
    height, width = edited.body.shape
    cells = np.argwhere(edited.body)
    cells = cells[np.linspace(0, len(cells) - 1, min(len(cells), _SAMPLES)).astype(int)]
    across = [(0, by) for by in range(-width // 2, width // 2)]
    shifts = np.array(across + [(by, 0) for by in range(-height // 2, height // 2, 2)])
    places = np.clip(cells + shifts[:, None], 0, (height - 1, width - 1)) @ (width, 1)
    colours = edited.before.soft[:, cells[:, 0], cells[:, 1]][:, None]
    now, then = (
        length(picture.soft.reshape(3, -1).take(places, axis=1) - colours).mean(axis=1) + 2
        for picture in (after, edited.before)
    )
    # A band across the whole picture fits every longer shift too, so the shortest is preferred.
    down, right = shifts[(now / then + 0.2 * np.abs(shifts).sum(axis=1) / width).argmin()]
    return int(down), int(right)


def _share_moved(edited: EditedElement, after: Appearance, shift: Shift) -> float:
    """The element must leave its old place, and show again at the new one."""
    before, body = edited.before, edited.body
    destination = _shifted(body, shift)
    left = body & ~destination
    breadth = body.any(axis=1 if shift[0] else 0).sum()
    least = np.clip(0.25 * breadth, 0.02 * max(body.shape), 0.04 * max(body.shape))
    is_far = max(map(abs, shift)) >= least
    if not (is_far and left.any() and destination.sum() > 0.3 * body.sum()):
        return 0
    origin = _shifted(destination, (-shift[0], -shift[1]))
    change = length(local_means(after.planes[:, left] - before.planes[:, left], left))
    errors = length(local_means(after.planes[:, destination] - before.planes[:, origin], origin))
    arrived = errors < 0.5 * np.quantile(change, 0.75)
    is_new = ~body[destination]
    # It may slide behind something else, and a part of it that was hidden may fill its old place.
    hidden = is_new & ~arrived & ~edited.changed_cells(before, after, destination)
    uncovered = float(edited.changed_cells(before, after, left).mean())
    entered = arrived[is_new].mean() if is_new.sum() > 0.2 * left.sum() else uncovered
    if min(uncovered, entered) < NONE_OF_IT:
        return 0  # It only shrank, or only grew.
    return float(
        min(max(uncovered, entered), arrived.sum() / max((~hidden).sum(), len(hidden) / 2))
    )


def _shifted(mask: Mask, shift: Shift) -> Mask:
    down, across = shift
    padded = np.pad(mask, [(max(by, 0), max(-by, 0)) for by in shift])
    return padded[max(-down, 0) :, max(-across, 0) :][: mask.shape[0], : mask.shape[1]]
