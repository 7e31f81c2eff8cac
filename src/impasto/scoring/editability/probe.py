"""The probe: find a picture's elements, edit each in the source, and see what changes."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from statistics import fmean

import numpy as np

from impasto.cpus import cpu_count
from impasto.errors import InputError
from impasto.imaging import Pixels, Size
from impasto.judge.rubric import Element
from impasto.media.code.engine import Render, render
from impasto.media.code.syntax import parse
from impasto.scoring.editability.edit import KINDS, Edit, Kind
from impasto.scoring.editability.effect import VISIBLE, Effect, difference, has_generator, ramp
from impasto.scoring.editability.marks import Marks
from impasto.scoring.editability.parts import Part, find_parts
from impasto.scoring.editability.program import Program
from impasto.scoring.editability.reach import Reach
from impasto.scoring.editability.regions import (
    LEAST_ELEMENTS,
    Region,
    named_regions,
    on_grid,
    salient_regions,
)
from impasto.scoring.editability.rows import Row, find_tables, read_rows, reporting
from impasto.scoring.editability.subject import Subject
from impasto.scoring.editability.trials import Trials

RENDERS = 40
MOST_RENDERS = 600
_FIRST_RENDERS = 3
"""The program itself, the copy that reports rows, and a test of determinism."""
_RENDERS_FOR_AN_ELEMENT = 6
_WEAKEST = 0.8

Proposer = Callable[[str, Pixels, Sequence[Region]], Mapping[Region, Sequence[Edit]]]


@dataclass(frozen=True)
class Finding:
    region: Region
    effects: Mapping[Kind, Effect]
    independence: float = 1
    """1 if its edits leave the other elements as they are, and theirs leave it."""
    places: int = 1

    @property
    def score(self) -> float:
        scores = [self.effects[kind].score if kind in self.effects else 0 for kind in KINDS]
        return _WEAKEST * min(*scores, self.independence) + (1 - _WEAKEST) * fmean(scores)


@dataclass(frozen=True)
class Outcome:
    source: str
    renders: Sequence[str]
    """Every program that was rendered."""
    picture: Pixels | None = None
    findings: Sequence[Finding] = field(default=())
    has_generator: bool = False
    problem: str | None = None
    """Why the program could not be probed."""
    least_elements: int = 1

    @property
    def editability(self) -> float:
        count = max(len(self.findings), self.least_elements)
        return sum(finding.score for finding in self.findings) / count


def probe(
    source: str,
    size: Size,
    elements: Sequence[Element] = (),
    *,
    renders: int = RENDERS,
    proposer: Proposer | None = None,
) -> Outcome:
    """Without a rubric's `elements`, the picture's salient regions are probed."""
    least = _FIRST_RENDERS + _RENDERS_FOR_AN_ELEMENT
    if not least <= renders <= MOST_RENDERS:
        raise InputError(f"A probe takes from {least} to {MOST_RENDERS} renders, not {renders}.")
    rendered: list[str] = []

    def paint(text: str, variation: int = 0) -> Render:
        rendered.append(text)
        return render(text, size, variation=variation, trace=True)

    # Twice the workers, so that some threads analyse while the others wait for a render.
    with ThreadPoolExecutor(2 * cpu_count()) as threads:
        painting = threads.submit(paint, source)
        tree = parse(source)
        tables = find_tables(tree)
        reported = threads.submit(paint, reporting(source, tables)) if tables else None
        original = painting.result()
        if problem := _problem(original, lambda: paint(source, variation=1)):
            return Outcome(source, rendered, problem=problem)
        program = Program(source, tree, Marks(original))
        picture = program.marks.pixels
        count = (renders - _FIRST_RENDERS) // _RENDERS_FOR_AN_ELEMENT
        regions = (
            named_regions(picture, elements, count) if elements else salient_regions(picture, count)
        )
        rows = read_rows(program, tables, reported.result()) if reported else []
        found = _subjects(program, rows, regions)
        trials = {subject.region: Trials(subject, paint) for subject in found}
        if proposer and trials:
            proposed = proposer(source, picture, list(trials))
            jobs = [(trials[region], edit) for region in proposed for edit in proposed[region]]
            list(threads.map(lambda job: job[0].attempt(job[1]), jobs))
        elif trials:
            list(threads.map(Trials.remove, trials.values(), found.values()))
            each = (renders - len(rendered)) // len(trials)
            moved = threads.map(lambda one: one.move(each - each // 2), trials.values())
            recoloured = threads.map(lambda one: one.recolour(each // 2), trials.values())
            _ = [*moved, *recoloured]
    findings = [_finding(region, trials) for region in regions]
    erratic = any(effect.erratic for one in trials.values() for effect in one.best.values())
    least = 1 if elements else min(LEAST_ELEMENTS, count)
    return Outcome(
        source, rendered, picture, findings, erratic and has_generator(tree), None, least
    )


def _problem(original: Render, again: Callable[[], Render]) -> str | None:
    if original.violations:
        first = original.violations[0]
        where = f" at line {first.line}" if first.line else ""
        return f"The program breaks `{first.invariant}`{where}: {first.message.rstrip('.')}."
    may_vary = original.used_random or original.used_clock
    if may_vary and not np.array_equal(again().pixels, original.pixels):  # type: ignore[arg-type]
        cause = "`Math.random`" if original.used_random else "the clock"
        return f"The program is not deterministic: its pixels depend on {cause}."
    return None


def _subjects(
    program: Program, rows: Sequence[Row], regions: Sequence[Region]
) -> dict[Subject, list[Part]]:
    """Each region that some source paints, with its likeliest part, and the runners-up."""
    reach, subjects = Reach(), {}
    for region in regions:
        owners = program.marks.owners(region.core)
        if parts := find_parts(program, rows, region, owners.marks):
            subjects[Subject(program, reach, region, owners, parts[0])] = parts[1:]
    return subjects


def _finding(region: Region, trials: Mapping[Region, Trials]) -> Finding:
    if region not in trials:
        return Finding(region, {})
    one = trials[region]
    others = [other for other in trials.values() if other is not one]
    worst = max((max(_harm(one, other), _harm(other, one)) for other in others), default=0)
    return Finding(region, one.best, 1 - ramp(worst, 0.005, 0.03), one.subject.part.places)


def _harm(edited: Trials, other: Trials) -> float:
    """The largest share of one element's pixels that changed because of an edit to another."""
    core, part = other.subject.region.core, other.subject.part
    before = on_grid(other.subject.program.marks.pixels)[core]
    is_attached = edited.subject.region.zone[core].mean() > 0.9
    shares = [0.0]
    for kind, effect in edited.best.items():
        if effect.upset is None or effect.after is None or (kind == "move" and is_attached):
            continue
        if effect.upset[other.subject.owned].any() or effect.upset[part.marks].mean() > 0.5:
            apart = difference(before, on_grid(effect.after)[core])
            shares.append(float((apart > VISIBLE).mean()))
    return max(shares)
