"""The contract that every medium keeps, as a test that plug-in authors can call."""

import json
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from impasto.core import common_actions
from impasto.core.action import Call
from impasto.core.briefing import actions_for
from impasto.core.easel import Easel
from impasto.core.episode import Episode
from impasto.core.medium import find_medium
from impasto.core.replay import replay
from impasto.core.task import Task
from impasto.core.zoom import Zoom
from impasto.errors import InputError, describe
from impasto.imaging.picture import Picture, white_page

SIDE = 128
_WIDE = (160, SIDE)
_BUDGET = 100_000
_OUT_OF_RANGE = (-1, 1000)


def check_medium(name: str) -> None:
    """Try a medium with its examples, and raise `AssertionError` at the first rule that it breaks.

    `name` is what `--medium` takes, such as `python:mosaic:Mosaic`.
    """
    if not isinstance(name, str):
        raise InputError("check_medium takes a medium's name, such as 'python:MODULE:CLASS'.")
    examples = find_medium(name).examples()
    task = Task(id="check", medium=name, size=(SIDE, SIDE), max_actions=_BUDGET)
    try:
        _check_tools(task, examples)
        easel = Easel(task)
        frames = [easel.png(), *_draw(easel, examples)]
        _require(frames[-1] != frames[0], "its examples draw nothing")
        _require(_draw(Easel(task), examples) == frames[1:], "the same calls gave other pixels")
        _check_other_tasks(task, examples)
        _check_journal(task, examples, frames[1:])
        _check_refusals(task, examples, frames)
        _check_undo(task, examples, frames)
    except InputError as error:
        raise AssertionError(f"The medium does not conform. {error}") from None


def _check_tools(task: Task, examples: Sequence[Call]) -> None:
    easel = Easel(task)
    _require(easel.instructions and easel.tools, "it gives no instructions or tools")
    for tool in easel.tools:
        _require(tool.description, f"{tool.name} has no docstring")
        json.dumps(tool.parameters, allow_nan=False)
    untried = sorted(_own_tools(task) - {call.tool for call in examples})
    _require(not untried, f"it has no example of {', '.join(untried)}")


def _check_other_tasks(task: Task, examples: Sequence[Call]) -> None:
    """The easel itself refuses pixels of the wrong shape, which a square would hide."""
    if _takes(wide := replace(task, size=_WIDE)):
        easel = Easel(wide)
        for call in examples:
            easel.call(*call)
        easel.pixels()
    pixels = white_page(task.size)
    pixels[16:48, 24:96] = (40, 90, 160)
    start = Picture.from_pixels(pixels)
    if _takes(begun := replace(task, target=start, start=start)):
        _require(np.array_equal(Easel(begun).pixels(), pixels), "it ignores `task.start`")


def _check_journal(task: Task, examples: Sequence[Call], frames: list[bytes]) -> None:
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


def _check_refusals(task: Task, examples: Sequence[Call], frames: list[bytes]) -> None:
    """Calls that are well formed reach the canvas, which may accept them or refuse them."""
    for index, example in enumerate(examples):
        for odd in _far_out(example):
            easel = _after(task, examples[:index])
            try:
                is_refused = easel.call(*odd).error
            except Exception as error:
                raise AssertionError(
                    f"The medium does not conform: {odd} raised {describe(error)}, "
                    "where it should draw or raise RefusalError."
                ) from error
            if is_refused:
                _require(easel.png() == frames[index], f"{odd} was refused but changed the picture")


def _check_undo(task: Task, examples: Sequence[Call], frames: list[bytes]) -> None:
    undos = [name for name, a in actions_for(task).items() if issubclass(a, common_actions.Undo)]
    for index, example in enumerate(examples):
        if undos and example.tool in _own_tools(task):
            easel = _after(task, examples[: index + 1])
            # One call may take several undos, as a batch of strokes does.
            while easel.png() != frames[index]:
                _require(not easel.call(undos[0]).error, f"undo does not take back {example}")


def _own_tools(task: Task) -> set[str]:
    """Those that reach the canvas. The easel carries out the others."""
    return {
        name
        for name, action in actions_for(task).items()
        if not issubclass(action, Zoom)
        and all(base.__module__ != common_actions.__name__ for base in action.__mro__)
    }


def _takes(task: Task) -> bool:
    try:
        find_medium(task.medium).check_task(task)
    except InputError:
        return False
    return True


def _after(task: Task, calls: Sequence[Call]) -> Easel:
    easel = Easel(task)
    for call in calls:
        easel.call(*call)
    return easel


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


def _far_out(call: Call) -> Iterator[Call]:
    for name, value in (call.args or {}).items():
        for number in _OUT_OF_RANGE:
            if (changed := _ending_in(value, number)) != value:
                yield Call(call.tool, {**call.args, name: changed})


def _ending_in(value: Any, number: int) -> Any:
    """In a list only the last number changes, so that the canvas may have drawn the rest."""
    if isinstance(value, list | tuple) and value:
        return [*value[:-1], _ending_in(value[-1], number)]
    if isinstance(value, dict):
        return {name: _ending_in(each, number) for name, each in value.items()}
    return number if _is_number(value) else value


def _is_number(value: object) -> bool:
    return isinstance(value, int | float)


def _require(condition: object, problem: str) -> None:
    if not condition:
        raise AssertionError(f"The medium does not conform: {problem}.")
