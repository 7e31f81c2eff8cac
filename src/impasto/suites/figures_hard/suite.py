"""The frozen list of hard figures, and endless fresh ones by seed."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, count, pairwise
from random import Random
from typing import Any

from impasto.core.answer_key import AnswerKey, Part
from impasto.core.suite import Selection, Suite
from impasto.core.task import Task
from impasto.imaging.read import canvas_size
from impasto.suites.figures.frame import Frame, budget_in
from impasto.suites.figures.shapes import Shape
from impasto.suites.figures_hard.brief import write_brief
from impasto.suites.figures_hard.drawing import Drawing, UnfitDrawingError
from impasto.suites.figures_hard.tiers import COMPLETIONS, COPIES, TIERS

VERSION = 1
"""Raise it whenever a family or its parameters change."""
FAMILIES = tuple(chain(*zip(COPIES, COMPLETIONS, strict=True)))
CYCLE = len(FAMILIES) * TIERS
"""Each run of this many tasks has every family in every tier."""
FROZEN = 3 * CYCLE
_ATTEMPTS = 5000


@dataclass(frozen=True)
class HardFigure:
    """A place in the sequence. Its id and labels are known without drawing it."""

    stream: str
    index: int

    @property
    def family(self) -> Callable[..., None]:
        return FAMILIES[self.index % len(FAMILIES)]

    @property
    def tier(self) -> int:
        return 1 + sum(divmod(self.index, len(FAMILIES))) % TIERS

    @property
    def id(self) -> str:
        return f"{self.family.__name__}-{self.stream}-{self.index:03}"

    @property
    def title(self) -> str:
        return f"{self.family.__name__.capitalize()} (tier {self.tier})"

    @property
    def labels(self) -> dict[str, Any]:
        kind = "replication" if self.family in COPIES else "inpainting-hidden"
        return {"family": self.family.__name__, "tier": self.tier, "kind": kind}

    @property
    def parameters(self) -> dict[str, float]:
        table = {**COPIES, **COMPLETIONS}[self.family]
        return {name: values[self.tier - 1] for name, values in table.items()}

    def draw(self) -> Drawing:
        random = Random(self.id)
        parameters = self.parameters
        ripple = parameters.pop("ripple", 0) if self.family in COPIES else 0
        for _ in range(_ATTEMPTS):
            drawing = Drawing(random, ripple)
            try:
                self.family(drawing, **parameters)
            except UnfitDrawingError:
                continue
            return drawing
        raise RuntimeError(f"No clear figure fits the parameters of {self.id}: {self.parameters}.")

    def task(self, frame: Frame, medium: str) -> Task:
        drawing, numbers, parts = self.draw(), Counter[str](), []
        for given, pieces in (True, drawing.given), (False, drawing.wanted):
            for piece in pieces:
                numbers[piece.name] += 1
                name = f"{piece.name} {numbers[piece.name]}"
                group = piece.name if piece.counted else None
                parts.append(Part(name=name, strokes=frame.calls(piece), group=group, given=given))
        key = AnswerKey(parts=parts)
        start = [stroke for part in parts if part.given for stroke in part.strokes]
        needed = sum(_simple_strokes(shape) for piece in drawing.wanted for shape in piece.shapes)
        brief = write_brief(self.family.__name__ if start else "copy", drawing, frame)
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


def _figures(selection: Selection) -> Iterator[HardFigure]:
    seeded = selection.seed is not None
    stream = f"hard-v{VERSION}" + (f"-seed{selection.seed}" if seeded else "")
    if not any(selection.matches(HardFigure(stream, index).labels) for index in range(CYCLE)):
        return
    indices = count() if seeded and selection.limit is not None else range(FROZEN)
    if selection.only is not None:
        number = selection.only.rpartition("-")[2]
        reachable = number.isdecimal() and (seeded or int(number) < FROZEN)
        indices = range(int(number), int(number) + 1) if reachable else range(0)
    for index in indices:
        figure = HardFigure(stream, index)
        if selection.matches(figure.labels) and selection.only in (None, figure.id):
            yield figure


def _simple_strokes(shape: Shape) -> int:
    """The strokes that it takes to draw each side, or each 100 units of a curve, by itself."""
    if not shape.smooth:
        return len(shape.points) - 1
    return math.ceil(round(sum(math.dist(*pair) for pair in pairwise(shape.points))) / 100)
