"""The kinds of task that one figure can become."""

import math
from collections.abc import Collection
from dataclasses import asdict, dataclass
from itertools import pairwise
from random import Random
from typing import Any

from impasto.core.answer_key import AnswerKey, Part
from impasto.core.task import Task
from impasto.errors import InputError
from impasto.suites.figures.frame import Frame, budget_in
from impasto.suites.figures.sequence import Figure
from impasto.suites.figures.shapes import Shape, Words
from impasto.suites.figures.sketch import Piece
from impasto.templates import fill

MISSING_SHARE = 0.3
"""Of a figure's length, at least this much is missing when its target is shown."""


@dataclass(frozen=True)
class FigureTasks:
    figure: Figure
    frame: Frame
    medium: str
    suite: str

    def drawing(self) -> Task:
        """Half are to be copied, and half completed: from the target, or from a rule."""
        if self.figure.turn % 2 == 0:
            return self._task("replication", _brief("replication"))
        if self.figure.turn == 3 and (gaps := self.figure.sketch.gaps):
            brief = _brief("inpainting-hidden", rules=dict.fromkeys(gap.rule for gap in gaps))
            missing = [piece for gap in gaps for piece in gap.pieces]
            return self._task("inpainting-hidden", brief, missing, shown=False)
        return self._task("inpainting-shown", _brief("inpainting-shown"), self._some_pieces())

    def perception(self) -> Task:
        if (question := self.figure.sketch.question) is None:
            raise InputError(
                f"The family {self.figure.family!r} has no question for the perception suite."
            )
        locations = [self.frame.point(location) for location in question.locations]
        answer = {"count": len(locations), "locations": locations}
        return self._task("perception", _brief("perception", question=question), answer=answer)

    def planning(self) -> Task:
        names = self.figure.sketch.names()
        brief = _brief("planning", names=names, frame=self.frame)
        return self._task("planning", brief, shown=False)

    def execution(self) -> Task:
        strokes = [
            (piece, self.frame.say(_dictated(shape)))
            for piece in self.figure.sketch.pieces
            for shape in piece.shapes
        ]
        brief = _brief("execution", strokes=strokes, frame=self.frame)
        return self._task("execution", brief, shown=False)

    def _some_pieces(self) -> list[Piece]:
        pieces = self.figure.sketch.pieces
        wanted = MISSING_SHARE * sum(map(_length, pieces))
        missing = []
        for piece in Random(self.figure.id).sample(pieces, len(pieces) - 1):
            missing.append(piece)
            wanted -= _length(piece)
            if wanted <= 0:
                break
        return missing

    def _task(
        self,
        kind: str,
        brief: str,
        missing: Collection[Piece] = (),
        *,
        shown: bool = True,
        answer: dict[str, Any] | None = None,
    ) -> Task:
        figure, frame = self.figure, self.frame
        parts = [
            Part(
                name=name,
                strokes=frame.calls(piece),
                group=piece.name if piece.counted else None,
                given=bool(missing) and piece not in missing,
            )
            for piece, name in figure.sketch.names().items()
        ]
        key = AnswerKey(parts=parts, answer=answer)
        given = [stroke for part in parts if part.given for stroke in part.strokes]
        subject = figure.family.replace("_", " ").capitalize()
        return Task(
            id=f"{figure.id}-{kind}",
            title=f"{subject} ({kind.replace('-', ', target ')})",
            suite=self.suite,
            medium=self.medium,
            size=frame.size,
            brief=brief,
            built_in_wording=(brief,),
            # The missing strokes come last, so that drawing them gives the target exactly.
            target=frame.picture(given + key.strokes_to_draw()),
            target_shown=shown,
            start=frame.picture(given) if missing else None,
            mask=frame.mask(key.strokes_to_draw()) if missing else None,
            max_actions=1 if answer else budget_in(self.medium, len(key.strokes_to_draw())),
            labels={
                "family": figure.family,
                "tier": figure.properties.tier,
                "kind": kind,
                "figure": figure.id,
                "difficulty": figure.properties.difficulty,
            },
            provenance={"properties": asdict(figure.properties)},
            key=key,
        )


def _brief(kind: str, **values: Any) -> str:
    return fill(__package__, f"briefs/{kind}.md", **values)


def _dictated(shape: Shape) -> Words:
    if len(shape.points) == 2:
        return Words("A line from {} to {}", tuple(shape.points))
    return Words(f"A {'spline' if shape.smooth else 'polyline'} through {{}}", (shape.points,))


def _length(piece: Piece) -> int:
    steps = (math.dist(*pair) for shape in piece.shapes for pair in pairwise(shape.points))
    return round(round(sum(steps), 6))
