"""The frozen list of hard figures, and endless fresh ones by seed."""

import json
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from itertools import chain, cycle, islice, pairwise, zip_longest
from random import Random
from typing import Any

from impasto.core.answer_key import AnswerKey, Part
from impasto.core.suite import Selection, Suite
from impasto.core.task import Task
from impasto.errors import InputError
from impasto.imaging.read import canvas_size
from impasto.suites.figures.frame import Frame, budget_in
from impasto.suites.figures.shapes import Shape
from impasto.suites.figures_hard.brief import write_brief
from impasto.suites.figures_hard.drawing import LineDrawing, UnfitDrawingError
from impasto.suites.figures_hard.tiers import COMPLETIONS, COPIES, LOOPS, PACKINGS, TIERS

VERSION = 2
"""Raise it whenever a family or its parameters change."""
FROZEN = 48 * TIERS
SEARCHES = files(__package__) / "searches.json"
"""Each frozen figure's attempt and its solver's answers, so that planning needs no search."""
_TABLE = {**COPIES, **COMPLETIONS, **LOOPS, **PACKINGS}
_FAMILIES = {family.__name__: family for family in _TABLE}
_ATTEMPTS = 5000


@dataclass(frozen=True)
class HardFigure:
    """One figure. Its id and labels are known without drawing it."""

    family: str
    tier: int
    number: int
    """Among the figures of its family and tier."""
    seed: int | None = None

    @property
    def id(self) -> str:
        stream = "" if self.seed is None else f"-seed{self.seed}"
        return f"{self.family}-hard-v{VERSION}{stream}-t{self.tier}-{self.number:02}"

    @property
    def title(self) -> str:
        return f"{self.family.capitalize()} (tier {self.tier})"

    @property
    def is_copy(self) -> bool:
        return _FAMILIES[self.family] in COPIES

    @property
    def labels(self) -> dict[str, Any]:
        kind = "replication" if self.is_copy else "inpainting-hidden"
        return {"family": self.family, "tier": self.tier, "kind": kind}

    @property
    def parameters(self) -> dict[str, float]:
        table = _TABLE[_FAMILIES[self.family]]
        return {name: values[self.tier - 1] for name, values in table.items()}

    def draw(self, attempt: int, stored_answers: str = "") -> LineDrawing:
        parameters = dict(self.parameters)
        ripple = parameters.pop("ripple", 0) if self.is_copy else 0
        drawing = LineDrawing(Random(f"{self.id} {attempt}"), ripple, stored_answers)
        _FAMILIES[self.family](drawing, **parameters)
        return drawing

    def search(self) -> tuple[int, LineDrawing]:
        """The first attempt that gives a fit drawing, and that drawing."""
        for attempt in range(_ATTEMPTS):
            with suppress(UnfitDrawingError):
                return attempt, self.draw(attempt)
        raise RuntimeError(f"No clear figure fits the parameters of {self.id}: {self.parameters}.")

    def task(self, frame: Frame, medium: str) -> Task:
        stored = _stored_searches().get(self.id)
        drawing = self.draw(*stored) if stored else self.search()[1]
        numbers, parts = Counter[str](), []
        for given, pieces in (True, drawing.given), (False, drawing.wanted):
            for piece in pieces:
                numbers[piece.name] += 1
                name = f"{piece.name} {numbers[piece.name]}"
                group = piece.name if piece.counted else None
                parts.append(Part(name=name, strokes=frame.calls(piece), group=group, given=given))
        key = AnswerKey(parts=parts)
        start = [stroke for part in parts if part.given for stroke in part.strokes]
        needed = sum(_simple_strokes(shape) for piece in drawing.wanted for shape in piece.shapes)
        brief = write_brief(self.family if start else "copy", drawing, frame)
        return Task(
            id=self.id,
            title=self.title,
            suite=f"figures-hard-v{VERSION}",
            medium=medium,
            size=frame.size,
            brief=brief,
            built_in_wording=(brief,),
            target=frame.picture(start + key.strokes_to_draw()),
            target_shown=not start,
            start=frame.picture(start) if start else None,
            mask=frame.mask(key.strokes_to_draw()) if start else None,
            max_actions=budget_in(medium, needed + 45),
            labels=self.labels,
            provenance={"parameters": self.parameters},
            key=key,
        )


class HardFigureSuite(Suite):
    description = "Line figures that are hard to copy or to work out, in five tiers."
    headline = "solved"

    def tasks(self, selection: Selection) -> Iterator[Task]:
        frame = Frame(canvas_size(selection.size))
        return (figure.task(frame, selection.medium) for figure in _figures(selection))

    def listing(self, selection: Selection) -> Iterator[dict[str, Any]]:
        size = Frame(canvas_size(selection.size)).size
        for figure in _figures(selection):
            yield {"id": figure.id, "title": figure.title, "size": size, **figure.labels}


def sequence(seed: int | None) -> Iterator[HardFigure]:
    """Figures without end, from each tier in turn."""
    numbers = Counter[tuple[str, int]]()
    for families in zip(*map(_families_in, range(1, TIERS + 1)), strict=True):
        for tier, family in enumerate(families, 1):
            yield HardFigure(family, tier, numbers[family, tier], seed)
            numbers[family, tier] += 1


def _families_in(tier: int) -> Iterator[str]:
    """Without end. Where a tier has other families than packings, they take every second place."""
    others = [
        family.__name__
        for family in chain(*zip_longest(LOOPS, COPIES, COMPLETIONS))
        if family and all(tier <= len(values) for values in _TABLE[family].values())
    ]
    # Each tier starts at another family, so that the first tasks differ as much as they can.
    packings = islice(cycle(family.__name__ for family in PACKINGS), tier - 1, None)
    rest = islice(cycle(others), (tier - 1) * 4, None)
    return map(next, cycle([rest, packings] if others else [packings]))


def _figures(selection: Selection) -> Iterator[HardFigure]:
    figures: Iterable[HardFigure] = list(islice(sequence(selection.seed), FROZEN))
    if not any(selection.matches(figure.labels) for figure in figures):
        _refuse_missing_tier(selection, figures)
        return
    if selection.seed is not None and selection.only is not None:
        number = selection.only.rpartition("-")[2]
        firsts = [figure for figure in figures if figure.number == 0 and number.isdecimal()]
        figures = [replace(figure, number=int(number)) for figure in firsts]
    elif selection.seed is not None and selection.limit is not None:
        figures = sequence(selection.seed)
    for figure in figures:
        if selection.matches(figure.labels) and selection.only in (None, figure.id):
            yield figure


def _refuse_missing_tier(selection: Selection, figures: Iterable[HardFigure]) -> None:
    others = {name: value for name, value in selection.where.items() if name != "tier"}
    in_any_tier = replace(selection, where=others)
    if others and (tiers := {f.tier for f in figures if in_any_tier.matches(f.labels)}):
        wanted = " and ".join(f"{name}={value}" for name, value in others.items())
        raise InputError(
            f"figures-hard has {wanted} only in tiers {min(tiers)} to {max(tiers)}, "
            f"not in tier {selection.where['tier']}."
        )


@cache
def _stored_searches() -> dict[str, tuple[int, str]]:
    return dict(json.loads(SEARCHES.read_bytes()))


def _simple_strokes(shape: Shape) -> int:
    """The strokes that it takes to draw each side, or each 100 units of a curve, by itself."""
    if not shape.smooth:
        return len(shape.points) - 1
    return math.ceil(round(sum(math.dist(*pair) for pair in pairwise(shape.points))) / 100)
