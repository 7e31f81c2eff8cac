"""The probe: find a picture's elements, edit each in the source, and see what changes."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from PIL import Image

from impasto.cpus import cpu_count
from impasto.editability.edit import KINDS, Edit, EditKind, changed
from impasto.editability.effect import EditedElement, EditEffect, harm_to, ramp
from impasto.editability.elements import (
    LEAST_ELEMENTS,
    Box,
    PictureElement,
    named_elements,
    salient_elements,
)
from impasto.editability.medium import (
    EditableMedium,
    EditableSource,
    ElementSource,
    InvalidSourceError,
)
from impasto.editability.search import EditSearch
from impasto.editability.visibility import Appearance, length
from impasto.errors import InputError
from impasto.imaging import Pixels, Size

RENDERS = 40
LEAST_RENDERS, MOST_RENDERS = 9, 600
PROBED_SIDE = 512
"""A larger picture is probed at this size, if its source paints the same picture there."""
_FIRST_RENDERS = 3
_RENDERS_FOR_AN_ELEMENT = 6
_WEAKEST = 0.8
_NO_HARM, _FULL_HARM = 0.08, 0.18

Proposer = Callable[
    [str, Pixels, Sequence[PictureElement]], Mapping[PictureElement, Sequence[Edit]]
]


@dataclass(frozen=True)
class ElementResult:
    element: PictureElement
    source: ElementSource | None
    """None if no piece of the source paints this element apart from the rest."""
    effects: Mapping[EditKind, EditEffect]
    independence: float = 1
    """1 if its edits leave the other elements as they are, and theirs leave it."""

    @property
    def score(self) -> float:
        scores = [self.effects[kind].score if kind in self.effects else 0 for kind in KINDS]
        return _WEAKEST * min(*scores, self.independence) + (1 - _WEAKEST) * fmean(scores)


@dataclass(frozen=True)
class ProbeResult:
    text: str
    file: str
    renders: int
    picture: Pixels | None = None
    elements: Sequence[ElementResult] = ()
    problem: str | None = None
    """Why the source could not be probed."""
    least_elements: int = 1

    @property
    def editability(self) -> float:
        count = max(len(self.elements), self.least_elements)
        return sum(element.score for element in self.elements) / count


def probe(
    medium: EditableMedium,
    text: str,
    size: Size,
    boxes: Mapping[str, Box] | None = None,
    *,
    renders: int = RENDERS,
    proposer: Proposer | None = None,
) -> ProbeResult:
    """`boxes` names the elements, as a rubric does. Without it, the most salient are probed."""
    if not LEAST_RENDERS <= renders <= MOST_RENDERS:
        limits = f"from {LEAST_RENDERS} to {MOST_RENDERS}"
        raise InputError(f"A probe takes {limits} renders, not {renders}.")
    assert medium.source, "An editable medium declares its source."
    count = (renders - _FIRST_RENDERS) // _RENDERS_FOR_AN_ELEMENT
    is_large = max(size) > 1.2 * PROBED_SIDE
    try:
        source = medium.open_source(text, size)
        full = source.picture
        elements = named_elements(full, boxes, count) if boxes else salient_elements(full, count)
        picture = _smaller(source) if is_large else full
        elements = [element.fitted_to(picture) for element in elements]
        pieces = source.sources_of(elements, picture) if elements else []
    except InvalidSourceError as error:
        return ProbeResult(text, medium.source.file, 1, problem=str(error))

    def render(edit: Edit) -> Pixels:
        height, width, _ = picture.shape
        return source.render(changed(source.text, edit.changes), (width, height))

    before, used = Appearance(picture), source.renders + is_large
    searches = [
        EditSearch(EditedElement(before, element, each[0] if each else None), render)
        for element, each in zip(elements, pieces, strict=True)
    ]
    proposed = proposer(source.text, full, elements) if proposer and elements else None

    def run(search: EditSearch, found: Sequence[ElementSource]) -> None:
        if proposed is not None:
            edits = proposed.get(search.edited.element, ())
            for edit in sorted(edits, key=lambda edit: edit.kind != "remove"):
                search.attempt(edit)
        elif found:
            search.try_all(found, (renders - used) // len(elements))

    # Twice the workers, so that some threads analyse while the others wait for a render.
    with ThreadPoolExecutor(2 * cpu_count()) as threads:
        list(threads.map(run, searches, pieces))
    return ProbeResult(
        source.text,
        medium.source.file,
        used + sum(each.renders for each in searches),
        picture,
        [_result(search, searches) for search in searches],
        least_elements=1 if boxes else min(LEAST_ELEMENTS, count),
    )


def _smaller(source: EditableSource) -> Pixels:
    """The render at `PROBED_SIDE`, or the full one if the source does not scale with its canvas."""
    height, width, _ = source.picture.shape
    shrink = PROBED_SIDE / max(width, height)
    size = max(round(width * shrink), 1), max(round(height * shrink), 1)
    try:
        small = Appearance(source.render(source.text, size))
    except InvalidSourceError:
        return source.picture
    reduced = Image.fromarray(source.picture).resize(size, Image.Resampling.BOX)
    expected = Appearance(np.asarray(reduced))
    differences = length(small.soft - expected.soft)
    return small.pixels if differences.mean() < 1.5 and differences.max() < 12 else source.picture


def _result(one: EditSearch, searches: Sequence[EditSearch]) -> ElementResult:
    others = [other for other in searches if other is not one and other.best and one.best]
    worst = max((max(_harm(one, other), _harm(other, one)) for other in others), default=0)
    independence = 1 - ramp(worst, _NO_HARM, _FULL_HARM)
    return ElementResult(one.edited.element, one.edited.source, one.best, independence)


def _harm(search: EditSearch, other: EditSearch) -> float:
    """The largest share of one element that moving or removing another changed."""
    # A window is expected to go with its house.
    is_attached = search.edited.element.zone[other.edited.element.core].mean() > 0.9
    kinds = ("remove",) if is_attached else ("remove", "move")
    effects = [effect for kind, effect in search.best.items() if kind in kinds]
    # An edit that missed its own element says nothing about how the elements are tied.
    harms = (harm_to(other.edited, effect) for effect in effects if effect.coverage > 0.3)
    return max(harms, default=0)
