"""The actions that the easel itself carries out, for any medium that offers them."""

from collections.abc import Mapping
from typing import ClassVar

from impasto.core.action import Action


class UpdateNotes(Action):
    """Append to your notes, which you keep for the whole drawing. Free."""

    tool = "update_notes"
    cost = 0
    spellings: ClassVar[Mapping[str, str]] = {"entry": "notes"}

    notes: str
    """What to add. Beyond about 20,000 tokens, the oldest notes are dropped."""


class WritePlan(Action):
    """Write down what you mean to do. It changes nothing on the page. Free."""

    tool = "plan"
    cost = 0
    spellings: ClassVar[Mapping[str, str]] = dict.fromkeys(("plan", "notes", "thoughts"), "text")

    text: str


class ViewTarget(Action):
    """Look at the target picture. Free."""

    tool = "view_target"
    cost = 0


class ViewCanvas(Action):
    """Look at your canvas as it is now. Free."""

    tool = "view_canvas"
    cost = 0


class Undo(Action):
    """Take back your last stroke, whole. This uses an action."""

    tool = "undo"


class Reset(Action):
    """Return the canvas to how it started. This uses an action and cannot be undone."""

    tool = "reset"


class Stop(Action):
    """Declare the work finished. Nothing can be changed afterwards."""

    tool = "stop"
    cost = 0

    reason: str = ""
    """An optional closing remark."""
