"""Trying edits on one element until one works, within a limit on renders."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice

from impasto.editability.edit import Edit, EditKind
from impasto.editability.effect import EditedElement, EditEffect, effect_of
from impasto.editability.medium import ElementSource, InvalidSourceError
from impasto.imaging import Pixels

GOOD_ENOUGH = 0.85
HOPELESS = 0.2
"""After a worse removal the element scores little anyway, so each other edit gets one try."""


class EditSearch:
    def __init__(self, edited: EditedElement, render: Callable[[Edit], Pixels]) -> None:
        self.edited = edited
        self.best: dict[EditKind, EditEffect] = {}
        self.renders = 0
        self._render = render

    def attempt(self, edit: Edit) -> EditEffect:
        effect = self._effect(self.edited, edit)
        self.best[edit.kind] = max(self.best.get(edit.kind, effect), effect, key=_merit)
        return effect

    def try_all(self, pieces: Sequence[ElementSource], renders: int) -> None:
        """`pieces` has the likeliest first. `renders` is at least 3, one for each kind of edit."""
        source = self._remove(pieces[0], pieces[1:] if renders > 3 else ())
        if _is_refuted(source, self.best["remove"]):
            self.edited, self.best = replace(self.edited, source=None), {}
            return
        if self.best["remove"].score < HOPELESS:
            renders = self.renders + 2
        self._move(source, math.ceil((renders - self.renders) / 2))
        self._recolour(source, renders - self.renders)

    def _remove(self, source: ElementSource, others: Sequence[ElementSource]) -> ElementSource:
        """Removing also shows whether the right piece was found. If not, the next one is tried."""
        first = self.attempt(source.removal())
        if first.score >= 0.5 or _is_tangled(first):
            return source
        is_wrong = first.failure is not None or _is_refuted(source, first)
        for other in others:
            if is_wrong or other.is_guess or (other.footprint != source.footprint).any():
                edited = replace(self.edited, source=other)
                second = self._effect(edited, other.removal())
                is_better = second.score > first.score or (is_wrong and not second.failure)
                if not is_better or _is_refuted(other, second):
                    break
                self.edited, self.best["remove"] = edited, second
                return other
        return source

    def _move(self, source: ElementSource, renders: int) -> None:
        shift = self._shift()
        # The element may slide behind another, or onto its own colour, so both ways are tried.
        wrapped = [edit for edit in map(source.translation, (shift, -shift)) if edit]
        stated = list(islice(source.moves(shift), max(renders - bool(wrapped), 1)))
        for edit in [*stated, *wrapped, *islice(source.moves(-shift), 1)][:renders]:
            effect = self.attempt(edit)
            if effect.score >= GOOD_ENOUGH or _is_tangled(effect):
                return

    def _recolour(self, source: ElementSource, renders: int) -> None:
        wrapped = source.tinting()
        stated = list(islice(source.recolourings(), max(renders - bool(wrapped), 1)))
        for edit in [*stated, *([wrapped] if wrapped else [])][:renders]:
            effect = self.attempt(edit)
            # If it recoloured the element and more, the element's colour is shared.
            if effect.score >= GOOD_ENOUGH or (effect.coverage > 0.7 and effect.locality < 0.5):
                return

    def _shift(self) -> int:
        """In pixels, towards the middle of the picture."""
        left, _, right, _ = self.edited.element.box
        share = min(max(0.6 * (right - left), 0.05), 0.15)
        width: int = self.edited.before.pixels.shape[1]
        return math.ceil(width * share) * (1 if left + right < 1 else -1)

    def _effect(self, edited: EditedElement, edit: Edit) -> EditEffect:
        self.renders += 1
        try:
            pixels = self._render(edit)
        except InvalidSourceError as error:
            return EditEffect(edit, error.pixels, str(error))
        removal = self.best.get("remove")
        removed = removal.appearance if removal and removal.score > 0.5 else None
        return effect_of(edited, edit, pixels, removed)


def _is_refuted(source: ElementSource, removal: EditEffect) -> bool:
    return source.is_guess and removal.coverage < 0.3


def _is_tangled(effect: EditEffect) -> bool:
    """The edit was the right one, and other elements depend on it. Another edit would hide that."""
    return effect.coverage > 0.5 and effect.leaks


def _merit(effect: EditEffect) -> tuple[float, float, bool]:
    return effect.score, effect.coverage, effect.failure is None
