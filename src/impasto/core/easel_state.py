"""The state that calls act on: a canvas, its undo stack and the notes."""

from collections.abc import Callable
from itertools import filterfalse

from impasto.core.action import Action, RefusalError
from impasto.core.answer_key import Answer
from impasto.core.briefing import views_for
from impasto.core.canvas import Outcome
from impasto.core.common_actions import (
    Reset,
    Stop,
    Undo,
    UpdateNotes,
    ViewCanvas,
    ViewTarget,
    WritePlan,
)
from impasto.core.medium import find_medium
from impasto.core.task import Task
from impasto.core.views import is_of_target
from impasto.core.zoom import Zoom

MAX_NOTE_CHARACTERS = 80_000
"""About 20,000 tokens."""


class EaselState:
    def __init__(self, task: Task) -> None:
        self._task = task
        self._undos: list[Callable[[], None]] = []
        self._notes_in_a_row = 0
        self.canvas = find_medium(task.medium).canvas(task)
        self.views = views_for(task)
        self.notes = ""
        self.stopped = False

    def apply(self, action: Action) -> Outcome:
        outcome = self._carry_out(action)
        is_note = isinstance(action, UpdateNotes | WritePlan)
        self._notes_in_a_row = self._notes_in_a_row + 1 if is_note else 0
        self._undos += [outcome.undo] if callable(outcome.undo) else outcome.undo or []
        return outcome

    def _carry_out(self, action: Action) -> Outcome:
        match action:
            case UpdateNotes(notes=text) | WritePlan(text=text):
                return self._note(text)
            case ViewTarget():
                return Outcome("The target.", show=tuple(filter(is_of_target, self.views)))
            case ViewCanvas():
                return Outcome("Your canvas.", show=tuple(filterfalse(is_of_target, self.views)))
            case Zoom():
                return action.outcome(self._task.size)
            case Undo():
                if not self._undos:
                    raise RefusalError(f"There is no {action.noun} to undo.")
                self._undos.pop()()
                return Outcome(f"Took back the last {action.noun}.", changed=True)
            case Reset():
                self.canvas = find_medium(self._task.medium).canvas(self._task)
                self._undos.clear()
                return Outcome("The canvas is as it started.", changed=True)
            case Stop() | Answer():
                self.stopped = True
                return Outcome("Finished.")
        return self.canvas.apply(action)

    def _note(self, text: str) -> Outcome:
        if self._notes_in_a_row == self._task.settings.max_consecutive_notes:
            raise RefusalError("That is too many notes in a row; draw something first.")
        notes = f"{self.notes}\n{text}" if self.notes else text
        self.notes = notes[-MAX_NOTE_CHARACTERS:]
        return Outcome("Noted." if notes == self.notes else "Noted; the oldest notes were dropped.")
