"""Trying edits on one element until one works, within an allowance of renders."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice

from impasto.media.code.engine import Render
from impasto.scoring.editability.edit import Edit, Kind, changed
from impasto.scoring.editability.effect import Effect, effect_of
from impasto.scoring.editability.moving import intended_shift, moves, translation
from impasto.scoring.editability.parts import Part
from impasto.scoring.editability.recolouring import recolourings, tinting
from impasto.scoring.editability.removing import removal
from impasto.scoring.editability.subject import Subject

GOOD_ENOUGH = 0.85


class Trials:
    def __init__(self, subject: Subject, render: Callable[[str], Render]) -> None:
        self.subject = subject
        self.best: dict[Kind, Effect] = {}
        self._render = render

    def attempt(self, edit: Edit) -> Effect:
        effect = self._effect(self.subject, edit)
        self.best[edit.kind] = max(self.best.get(edit.kind, effect), effect, key=_merit)
        return effect

    def remove(self, others: Sequence[Part]) -> None:
        """Removing also shows whether the right part was found; if not, the next one is tried.

        An edit that upsets other parts found the right one, and that finding stands.
        """
        first = self.attempt(removal(self.subject))
        if first.score >= 0.5 or first.upset is not None:
            return
        marks = self.subject.part.marks
        for part in [part for part in others if first.failure or (part.marks != marks).any()][:1]:
            subject = replace(self.subject, part=part)
            second = self._effect(subject, removal(subject))
            if second.score > first.score or (first.failure and not second.failure):
                self.subject, self.best["remove"] = subject, second

    def move(self, renders: int) -> None:
        # Bracketing would hide a running cursor, so a part that carries one gets no such help.
        removed = self.best["remove"]
        may_bracket = self.subject.part.row is None and (removed.upset is None or removed.erratic)
        for edit in moves(self.subject)[: max(renders - may_bracket, 1)]:
            effect, renders = self.attempt(edit), renders - 1
            if effect.score >= GOOD_ENOUGH or (effect.coverage > 0.5 and effect.upset is not None):
                return
        if may_bracket and renders:
            effect = self.attempt(translation(self.subject))
            scale = effect.shift / abs(intended_shift(self.subject))
            if renders > 1 and effect.score < GOOD_ENOUGH and scale > 2:
                self.attempt(translation(self.subject, scale))

    def recolour(self, renders: int) -> None:
        may_bracket = self.subject.part.row is None
        for edit in islice(recolourings(self.subject), max(renders - may_bracket, 1)):
            effect, renders = self.attempt(edit), renders - 1
            # If it recoloured the element and more, the element's colour is shared.
            if effect.score >= GOOD_ENOUGH or (effect.coverage > 0.7 and effect.locality < 0.5):
                return
        if may_bracket and renders:
            self.attempt(tinting(self.subject))

    def _effect(self, subject: Subject, edit: Edit) -> Effect:
        return effect_of(subject, edit, self._render(changed(subject.program.source, edit.changes)))


def _merit(effect: Effect) -> tuple[float, float, bool]:
    return effect.score, effect.coverage, effect.failure is None
