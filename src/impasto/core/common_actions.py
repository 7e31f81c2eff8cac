"""The actions that the easel itself carries out, for any medium that offers them."""

from collections.abc import Mapping
from typing import ClassVar

from impasto.core.action import Action


class UpdateNotes(Action):
    """Add to your notes, which are kept for the whole drawing. This is free."""

    tool = "update_notes"
    cost = 0
    spellings: ClassVar[Mapping[str, str]] = {"entry": "notes"}

    notes: str
    """The text to add. When the notes pass about 20,000 tokens, the oldest are dropped."""


class WritePlan(Action):
    """Write down what you plan to do. It does not change the canvas. This is free."""

    tool = "plan"
    cost = 0
    spellings: ClassVar[Mapping[str, str]] = dict.fromkeys(("plan", "notes", "thoughts"), "text")

    text: str


class ViewTarget(Action):
    """Look at the target picture. This is free."""

    tool = "view_target"
    cost = 0


class ViewCanvas(Action):
    """Look at your canvas as it is now. This is free."""

    tool = "view_canvas"
    cost = 0


class Undo(Action):
    """Remove the last stroke that is still on the canvas. This uses one action."""

    tool = "undo"
    noun: ClassVar[str] = "stroke"


class Reset(Action):
    """Return the canvas to how it started. This uses one action and cannot be undone."""

    tool = "reset"


class Stop(Action):
    """Finish the work. You cannot change anything afterwards."""

    tool = "stop"
    cost = 0

    reason: str = ""
    """An optional closing remark."""
