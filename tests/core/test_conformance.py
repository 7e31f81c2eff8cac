import random

import numpy as np
import pytest

from impasto import InputError
from impasto.core.plugins import MEDIA
from impasto.imaging.picture import white_page
from impasto.plugin import (
    Action,
    Call,
    Canvas,
    Medium,
    Number,
    Outcome,
    RefusalError,
    Undo,
    check_medium,
)


@pytest.mark.slow
@pytest.mark.parametrize("name", MEDIA.names())
def test_every_medium_conforms(name):
    check_medium(name)


class Dot(Action):
    """Blacken a pixel of the top row."""

    tool = "dot"
    x: Number


class Row(Canvas):
    def __init__(self, task, fault):
        self.fault = fault
        self.page = white_page(task.size[::-1] if fault == "swapped" else task.size)
        if task.start and fault != "no_start":
            self.page = task.start.pixels.copy()

    def apply(self, action):
        if not 0 <= action.x < 100 and self.fault != "crash":
            if self.fault == "late_refusal":
                self.page[5, 5] = 0
            raise RefusalError("That is off the page.")
        before = self.page.copy()
        self.page[random.randrange(100) if self.fault == "shaky" else 0, int(action.x)] = 0
        undos = {"no_undo": None, "idle_undo": lambda: None}
        undo = undos.get(self.fault, lambda: np.copyto(self.page, before))
        return Outcome("Done.", changed=self.fault != "silent", undo=undo)

    def pixels(self):
        return self.page / 255 if self.fault == "floats" else self.page


class Dots(Medium):
    version, default_budget = 1, 10
    fault = None

    def actions(self, task):
        return [Dot, Undo]

    def instructions(self, task):
        return "Make dots."

    def canvas(self, task):
        return Row(task, self.fault)

    def examples(self):
        return [] if self.fault == "no_example" else [Call("dot", {"x": x}) for x in range(8)]


FAULTS = {
    "shaky": "other pixels",
    "silent": "without saying so",
    "no_start": "ignores `task.start`",
    "swapped": r"gave uint8 with the shape \(160, 128, 3\)",
    "floats": "gave float64",
    "late_refusal": "refused but changed",
    "crash": r"raised IndexError.*test_conformance.py, line \d+",
    "no_undo": "undo does not take back",
    "idle_undo": "undo does not take back",
    "no_example": "no example of dot",
}


def test_a_plug_in_is_checked_by_reference():
    check_medium(f"python:{__name__}:Dots")
    with pytest.raises(InputError, match="takes a medium's name"):
        check_medium(Dots)


@pytest.mark.parametrize("fault", FAULTS)
def test_each_broken_rule_is_named(monkeypatch, fault):
    monkeypatch.setattr(Dots, "fault", fault)
    with pytest.raises(AssertionError, match=FAULTS[fault]):
        check_medium(f"python:{__name__}:Dots")
