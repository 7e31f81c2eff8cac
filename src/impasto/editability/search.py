"""Trying edits on one element until one works, within a limit on renders."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice

from impasto.editability.edit import Edit, EditKind
from impasto.editability.effect import EditedElement, EditEffect, effect_of
from impasto.editability.marks import PaintedMarks
from impasto.editability.medium import ElementSource, InvalidSourceError

GOOD_ENOUGH = 0.85


class EditSearch:
    def __init__(self, subject: EditedElement, render: Callable[[Edit], PaintedMarks]) -> None:
        self.subject = subject
        self.best: dict[EditKind, EditEffect] = {}
        self._render = render

    def attempt(self, edit: Edit) -> EditEffect:
        effect = self._effect(self.subject, edit)
        self.best[edit.kind] = max(self.best.get(edit.kind, effect), effect, key=_merit)
        return effect

    def remove(self, others: Sequence[ElementSource]) -> None:
        """Removing also shows whether the right part was found; if not, the next one is tried.

        An edit that upsets other parts found the right one, and that finding stands.
        """
        first = self.attempt(self.subject.source.removal())
        if first.score >= 0.5 or first.upset is not None:
            return
        marks = self.subject.source.marks
        for part in [part for part in others if first.failure or (part.marks != marks).any()][:1]:
            subject = replace(self.subject, source=part)
            second = self._effect(subject, part.removal())
            if second.score > first.score or (first.failure and not second.failure):
                self.subject, self.best["remove"] = subject, second

    def move(self, renders: int) -> None:
        # Bracketing would hide a running cursor, so a part that carries one gets no such help.
        removed = self.best["remove"]
        source, shift = self.subject.source, _intended_shift(self.subject)
        wrapped = source.translation(shift) if removed.upset is None or removed.erratic else None
        for edit in islice(source.moves(shift), max(renders - bool(wrapped), 1)):
            effect, renders = self.attempt(edit), renders - 1
            if effect.score >= GOOD_ENOUGH or (effect.coverage > 0.5 and effect.upset is not None):
                return
        if wrapped and renders:
            effect = self.attempt(wrapped)
            scale = effect.shift / abs(shift)
            if renders > 1 and effect.score < GOOD_ENOUGH and scale > 2:
                self.attempt(source.translation(shift / scale) or wrapped)

    def recolour(self, renders: int) -> None:
        wrapped = self.subject.source.tinting()
        for edit in islice(self.subject.source.recolourings(), max(renders - bool(wrapped), 1)):
            effect, renders = self.attempt(edit), renders - 1
            # If it recoloured the element and more, the element's colour is shared.
            if effect.score >= GOOD_ENOUGH or (effect.coverage > 0.7 and effect.locality < 0.5):
                return
        if wrapped and renders:
            self.attempt(wrapped)

    def _effect(self, subject: EditedElement, edit: Edit) -> EditEffect:
        try:
            return effect_of(subject, edit, self._render(edit))
        except InvalidSourceError as error:
            return EditEffect(edit, error.pixels, str(error))


def _intended_shift(subject: EditedElement) -> int:
    """In pixels."""
    left, _, right, _ = subject.region.box
    share = min(max(0.6 * (right - left), 0.05), 0.15)
    width: int = subject.before.size[0]
    return math.ceil(width * share) * (1 if left + right < 1 else -1)


def _merit(effect: EditEffect) -> tuple[float, float, bool]:
    return effect.score, effect.coverage, effect.failure is None
