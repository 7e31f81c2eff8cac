"""The probe: find a picture's elements, edit each in the source, and see what changes."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from statistics import fmean

from impasto.cpus import cpu_count
from impasto.editability.edit import KINDS, Edit, EditKind, changed
from impasto.editability.effect import VISIBLE, EditedElement, EditEffect, difference, ramp
from impasto.editability.elements import (
    LEAST_ELEMENTS,
    Box,
    PictureElement,
    named_elements,
    on_grid,
    salient_elements,
)
from impasto.editability.marks import PaintedMarks
from impasto.editability.medium import EditableMedium, InvalidSourceError
from impasto.editability.search import EditSearch
from impasto.errors import InputError
from impasto.imaging import Pixels, Size

RENDERS = 40
MOST_RENDERS = 600
_FIRST_RENDERS = 3
"""What a medium may use to open a source."""
_RENDERS_FOR_AN_ELEMENT = 6
_WEAKEST = 0.8

Proposer = Callable[
    [str, Pixels, Sequence[PictureElement]], Mapping[PictureElement, Sequence[Edit]]
]


@dataclass(frozen=True)
class ElementResult:
    region: PictureElement
    effects: Mapping[EditKind, EditEffect]
    independence: float = 1
    """1 if its edits leave the other elements as they are, and theirs leave it."""
    places: int = 1

    @property
    def score(self) -> float:
        scores = [self.effects[kind].score if kind in self.effects else 0 for kind in KINDS]
        return _WEAKEST * min(*scores, self.independence) + (1 - _WEAKEST) * fmean(scores)


@dataclass(frozen=True)
class ProbeResult:
    source: str
    file: str
    renders: int
    picture: Pixels | None = None
    findings: Sequence[ElementResult] = field(default=())
    has_generator: bool = False
    problem: str | None = None
    """Why the source could not be probed."""
    least_elements: int = 1

    @property
    def editability(self) -> float:
        count = max(len(self.findings), self.least_elements)
        return sum(finding.score for finding in self.findings) / count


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
    least = _FIRST_RENDERS + _RENDERS_FOR_AN_ELEMENT
    if not least <= renders <= MOST_RENDERS:
        raise InputError(f"A probe takes from {least} to {MOST_RENDERS} renders, not {renders}.")
    assert medium.source, "An editable medium declares its source."
    try:
        source = medium.open_source(text, size)
    except InvalidSourceError as error:
        return ProbeResult(text, medium.source.file, 1, problem=str(error))
    text = source.text
    rendered: list[Edit] = []

    def paint(edit: Edit) -> PaintedMarks:
        rendered.append(edit)
        return source.render(changed(text, edit.changes))

    picture = source.marks.pixels
    count = (renders - _FIRST_RENDERS) // _RENDERS_FOR_AN_ELEMENT
    regions = named_elements(picture, boxes, count) if boxes else salient_elements(picture, count)
    found = {region: pieces for region in regions if (pieces := source.sources_of(region))}
    trials = {
        region: EditSearch(EditedElement(source.marks, region, pieces[0]), paint)
        for region, pieces in found.items()
    }
    # Twice the workers, so that some threads analyse while the others wait for a render.
    with ThreadPoolExecutor(2 * cpu_count()) as threads:
        if proposer and trials:
            proposed = proposer(text, picture, list(trials))
            jobs = [(trials[region], edit) for region in proposed for edit in proposed[region]]
            list(threads.map(lambda job: job[0].attempt(job[1]), jobs))
        elif trials:
            list(threads.map(lambda region: trials[region].remove(found[region][1:]), trials))
            each = (renders - source.renders - len(rendered)) // len(trials)
            moved = threads.map(lambda one: one.move(each - each // 2), trials.values())
            recoloured = threads.map(lambda one: one.recolour(each // 2), trials.values())
            _ = [*moved, *recoloured]
    erratic = any(effect.erratic for one in trials.values() for effect in one.best.values())
    return ProbeResult(
        text,
        medium.source.file,
        source.renders + len(rendered),
        picture,
        [_finding(region, trials) for region in regions],
        erratic and source.has_generator,
        least_elements=1 if boxes else min(LEAST_ELEMENTS, count),
    )


def _finding(region: PictureElement, trials: Mapping[PictureElement, EditSearch]) -> ElementResult:
    if region not in trials:
        return ElementResult(region, {})
    one = trials[region]
    others = [other for other in trials.values() if other is not one]
    worst = max((max(_harm(one, other), _harm(other, one)) for other in others), default=0)
    return ElementResult(region, one.best, 1 - ramp(worst, 0.005, 0.03), one.subject.source.places)


def _harm(edited: EditSearch, other: EditSearch) -> float:
    """The largest share of one element's pixels that changed because of an edit to another."""
    core, part = other.subject.region.core, other.subject.source
    before = on_grid(other.subject.before.pixels)[core]
    is_attached = edited.subject.region.zone[core].mean() > 0.9
    owned = other.subject.owners.marks[part.marks[other.subject.owners.marks]]
    shares = [0.0]
    for kind, effect in edited.best.items():
        if effect.upset is None or effect.after is None or (kind == "move" and is_attached):
            continue
        if effect.upset[owned].any() or effect.upset[part.marks].mean() > 0.5:
            apart = difference(before, on_grid(effect.after)[core])
            shares.append(float((apart > VISIBLE).mean()))
    return max(shares)
