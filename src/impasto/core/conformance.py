"""The contract that every medium keeps, as a test that plug-in authors can call."""

import json
import tempfile
from collections.abc import Iterator, Sequence

import numpy as np

from impasto.core.action import Call
from impasto.core.easel import Easel
from impasto.core.episode import Episode
from impasto.core.medium import find_medium
from impasto.core.replay import replay
from impasto.core.task import Task

SIDE = 128


def check_medium(name: str) -> None:
    """Raise `AssertionError` unless the medium is deterministic, replays and refuses bad calls."""
    examples = find_medium(name).examples()
    task = Task(id="check", medium=name, size=(SIDE, SIDE), max_actions=10 * len(examples) + 10)
    easel = Easel(task)
    _require(easel.instructions and easel.tools, "it gives no instructions or tools")
    for tool in easel.tools:
        _require(tool.description, f"{tool.name} has no docstring")
        json.dumps(tool.parameters, allow_nan=False)

    blank = easel.png()
    frames = _draw(easel, examples)
    _require(frames and frames[-1] != blank, "its examples draw nothing")
    pixels = easel.pixels()
    _require(pixels.shape == (SIDE, SIDE, 3) and pixels.dtype == np.uint8, "it is not 8-bit RGB")
    _require(_draw(Easel(task), examples) == frames, "the same calls gave other pixels")

    with tempfile.TemporaryDirectory() as folder:
        with Easel(task, folder) as recorded:
            for example, frame in zip(examples, frames, strict=True):
                for bad in _spoiled(example):
                    before = recorded.png(), recorded.actions_left
                    _require(recorded.call(*bad).error, f"{bad} was accepted")
                    after = recorded.png(), recorded.actions_left
                    _require(after == before, f"{bad} was refused but changed something")
                _require(_draw(recorded, [example]) == [frame], "a refused call left a trace")
        again = [easel.png() for step, easel in replay(Episode(folder)) if not step.refused]
        _require(again == frames, "a replay gave other pixels")


def _draw(easel: Easel, calls: Sequence[Call]) -> list[bytes]:
    frames = [easel.png()]
    for call in calls:
        reply = easel.call(*call)
        _require(not reply.error, f"the example {call} was refused: {reply.error}")
        frames.append(easel.png())
        told = easel.steps[-1].changed
        _require(told or frames[-1] == frames[-2], f"{call} changed the picture without saying so")
    return frames[1:]


def _spoiled(call: Call) -> Iterator[Call]:
    args = call.args or {}
    yield Call(f"{call.tool}_", args)
    yield Call(call.tool, json.dumps(args)[:-1])
    yield Call(call.tool, {**args, "no_such_argument": 1})
    for name in args:
        yield Call(call.tool, {**args, name: float("nan") if _is_number(args[name]) else {"?": []}})


def _is_number(value: object) -> bool:
    return isinstance(value, int | float)


def _require(condition: object, problem: str) -> None:
    if not condition:
        raise AssertionError(f"The medium does not conform: {problem}.")
