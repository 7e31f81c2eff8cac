"""A medium with its own views and scorer, and no picture as its target: a number to reach."""

import numpy as np

from impasto import InputError, Task
from impasto.core.answer_key import AnswerKey, Part
from impasto.plugin import (
    Action,
    Call,
    Canvas,
    Medium,
    Outcome,
    Scale,
    Scorer,
    Stop,
    Suite,
    ViewCanvas,
    ViewTarget,
)


def tower(height, size):
    pixels = np.full((size[1], size[0], 3), 255, np.uint8)
    pixels[size[1] - 4 * height :, 8:24] = (200, 60, 40)
    return pixels


def goal(task):
    return len(task.key.parts)


class Stack(Action):
    """Put bricks on the tower."""

    tool = "stack"

    bricks: int


class Bricks(Canvas):
    def __init__(self, task):
        self.size, self.height = task.size, 0

    def apply(self, action):
        self.height += action.bricks
        return Outcome("Stacked.", changed=True)

    def pixels(self):
        return tower(self.height, self.size)

    def files(self):
        return {"height.txt": str(self.height)}


class Height(Scorer):
    scales = {**Scorer.scales, "off_by": Scale(label="Off by", high=None, higher_is_better=False)}  # noqa: RUF012

    def likeness(self, drawing):
        return max(0, 1 - self._off_by(drawing) / max(goal(self.task), 1))

    def scores(self, drawing):
        return {"likeness": self.likeness(drawing), "off_by": self._off_by(drawing)}

    def _off_by(self, drawing):
        return abs(int(drawing.files()["height.txt"]) - goal(self.task))


class Tower(Medium):
    version = 1
    default_budget = 4
    scorer = Height

    def actions(self, task):
        return [Stack, ViewTarget, ViewCanvas, Stop]

    def instructions(self, task):
        return "Build a tower as high as the target."

    def canvas(self, task):
        return Bricks(task)

    def examples(self):
        return [Call("stack", {"bricks": 2})]

    def check_task(self, task):
        if task.start:
            raise InputError("A tower cannot start from a picture.")

    def views(self, task):
        return ("target:side", "canvas:side")

    def render_view(self, view, task, canvas):
        return tower(goal(task), task.size) if view == "target:side" else canvas.pixels()


class Towers(Suite):
    description = "Towers of 8 bricks."
    default_medium = f"python:{__name__}:Tower"
    headline = "off_by"

    def tasks(self, selection):
        key = AnswerKey(parts=[Part(name="brick", strokes=[])] * 8)
        yield Task(id="eight", suite="towers", medium=selection.medium, size=(64, 64), key=key)
