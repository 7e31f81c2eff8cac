"""`oracle` draws from the answer key: the ceiling. `oracle:noisy` does so with an unsteady hand."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain
from random import Random
from typing import Any

from impasto.core.action import Call
from impasto.core.agent import Agent, AgentFactory, AgentSpec, scripted_agent
from impasto.core.caps import Caps
from impasto.core.spec import Identity
from impasto.core.task import Task
from impasto.errors import InputError
from impasto.media.ink.options import ink_options
from impasto.media.ink.strokes import DEFAULT_COLOUR, DEFAULT_WIDTH, STROKES
from impasto.media.pencil.options import pencil_options

VERSION = 1
LANDING_ERROR, TRAVEL_ERROR = 0.003, 0.002
"""The noisy hand's error on each axis, as shares of the page: for a stroke, and a page crossed."""


class Oracle(AgentFactory):
    local = True

    def __init__(self, spec: AgentSpec) -> None:
        super().__init__(spec)
        if spec.argument not in ("", "noisy"):
            raise InputError(f"There is no agent called {spec.name!r}; use oracle or oracle:noisy.")

    def identity(self, task: Task) -> Identity:
        _check_playable(task)
        return Identity(name=self.spec.label or self.spec.name, settings={"version": VERSION})

    def agent(self, task: Task, caps: Caps) -> Agent:
        _check_playable(task)
        return scripted_agent(
            lambda easel: oracle_calls(task, noisy=bool(self.spec.argument)), caps
        )


def oracle_calls(task: Task, *, noisy: bool = False) -> Iterator[Call]:
    hand = _Hand(task) if noisy else None
    if (answer := task.key.answer) is not None:
        if hand:
            answer = answer | {"locations": hand.follow(answer.get("locations", []))}
        yield Call("answer", answer)
        return
    for stroke in task.key.strokes_to_draw():
        call = Call(**stroke)
        call = hand.redraw(call) if hand else call
        yield _in_pencil(call, task) if task.medium == "pencil" else call
    yield Call("stop")


def _check_playable(task: Task) -> None:
    if task.is_question:
        return
    if not (strokes := task.key.strokes_to_draw()):
        raise InputError(
            f"The oracle cannot draw {task.id!r}, which has no true strokes; "
            "it plays suites such as figures."
        )
    if task.medium not in ("ink", "pencil"):
        raise InputError(f"The oracle draws in ink and pencil, not in {task.medium}.")
    if task.medium == "ink":
        options = ink_options(task)
        limits = {
            "draw_polyline": options.max_polyline_points,
            "draw_spline": options.max_spline_points,
        }
        if any(len(s["args"].get("points", ())) > limits.get(s["tool"], 0) for s in strokes):
            raise InputError(f"The oracle needs more points in a stroke than {task.id!r} allows.")


def _in_pencil(call: Call, task: Task) -> Call:
    stroke = STROKES[call.tool].parse(call.args)
    mark = {
        "type": "curve" if call.tool == "draw_spline" else "stroke",
        "points": call.args.get("points") or stroke.path().round(1).tolist(),
        "color": f"#{bytes(stroke.color or DEFAULT_COLOUR).hex()}",
        "width": min(stroke.width or DEFAULT_WIDTH, pencil_options(task).max_width),
        "pressure": 1,
    }
    return Call("draw", {"marks": [mark]})


class _Hand:
    """It never looks back at the page, so its error adds up from stroke to stroke."""

    def __init__(self, task: Task) -> None:
        self._random = Random(task.id)
        self._side = min(task.size)
        self._at = [side / 2 for side in task.size]
        self._error = [0.0, 0.0]

    def follow(self, points: Iterable[list[float]]) -> list[list[float]]:
        self._slip(LANDING_ERROR * self._side)
        return [self._reach(point) for point in points]

    def redraw(self, call: Call) -> Call:
        args: dict[str, Any] = dict(call.args)
        if "points" in args:
            args["points"] = self.follow(args["points"])
        else:
            pairs = (("x1", "y1"), ("cx1", "cy1"), ("cx2", "cy2"), ("x2", "y2"))
            names = [(x, y) for x, y in pairs if x in args]
            points = self.follow([args[x], args[y]] for x, y in names)
            args |= zip(chain(*names), chain(*points), strict=True)
        return Call(call.tool, args)

    def _reach(self, point: list[float]) -> list[float]:
        self._slip(TRAVEL_ERROR * math.sqrt(math.dist(self._at, point) * self._side))
        self._at = point
        return [round(aim + error, 1) for aim, error in zip(point, self._error, strict=True)]

    def _slip(self, spread: float) -> None:
        self._error = [error + self._random.gauss(0, spread) for error in self._error]


AGENT = Oracle
