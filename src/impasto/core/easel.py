"""The easel: one task in progress, and the only door to a medium."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from impasto.core.action import Call, RefusalError, Tool, as_tool
from impasto.core.briefing import actions_for
from impasto.core.call_arguments import abridged, decode
from impasto.core.canvas import Drawing, Verdict
from impasto.core.easel_state import EaselState
from impasto.core.events import (
    FINAL,
    HINT,
    MOVE,
    SCORED,
    UPGRADE,
    End,
    Event,
    Remark,
    Result,
    Status,
    Step,
    Turn,
)
from impasto.core.medium import find_medium, scorer_for
from impasto.core.plugins import is_plug_in
from impasto.core.recorder import Recorder
from impasto.core.reply_parser import calls_in, one_shot_calls
from impasto.core.spec import PROMPTS, Identity, Spec
from impasto.core.task import Task
from impasto.core.views import View, is_of_target, shows_canvas
from impasto.errors import InputError, suggest
from impasto.imaging import Pixels
from impasto.imaging.grid import with_grid
from impasto.imaging.png import encode_png

MAX_IDLE_CALLS = 100
"""Calls in a row that are free or refused. In all, an episode may make ten more for each action."""
_REMEMBERED_CHARACTERS = 1_000
_KEPT_CHARACTERS_OF_REFUSED = 20_000
_OVER = "The episode is over."
_NOT_REPEATED = (
    "When it was resumed, it did not repeat its stored calls, so it went on after them. "
    "The drawing may differ from an uninterrupted one."
)


@dataclass(frozen=True)
class Reply:
    text: str
    error: str | None = None
    """Why the call was refused, in which case nothing changed. `text` says the same."""
    images: list[bytes] = field(default_factory=list, repr=False)
    """PNG files."""


class Easel:
    """Validates, budgets and records calls. Given a folder, it goes on from what that holds.

    With `rewind`, the agent starts again from an empty canvas, and the steps that the journal
    already holds are not written twice. An agent that does not repeat them goes on after them,
    unless it is `deterministic`, when that is an error.
    """

    def __init__(
        self,
        task: Task,
        folder: str | Path | None = None,
        *,
        spec: Spec | None = None,
        rewind: bool = False,
        deterministic: bool = False,
    ) -> None:
        self.task = task.checked().as_shown()
        self.result = Result()
        self.steps: list[Step] = []
        """The calls so far, with long arguments abridged."""
        self._medium = find_medium(task.medium)
        self.is_one_shot = not task.is_question and self._medium.is_one_shot(task)
        self._target_views: dict[View, bytes] = {}
        self._whole_task = task
        self._actions = actions_for(task)
        self._state = EaselState(task)
        if is_plug_in(self._medium):
            self.pixels()  # A canvas of the wrong shape fails here, before anything is spent.
        self._idle_in_a_row = self._idle = 0
        self._rewound: deque[Step] = deque()
        self._deterministic = deterministic
        self._began = time.monotonic()
        self._recorder = None
        if folder is not None:
            spec = spec or Spec.of(task, Identity(name="python", harness="python"))
            self._recorder = Recorder(Path(folder), spec, task)
            try:
                self._restore(rewind)
                self._keep_to(self._recorder.spec, spec)
            except BaseException:
                self._recorder.close()
                raise

    @cached_property
    def instructions(self) -> str:
        return self._medium.briefing(self._whole_task)

    @property
    def folder(self) -> Path | None:
        return self._recorder.folder if self._recorder else None

    @cached_property
    def tools(self) -> list[Tool]:
        return [as_tool(action) for action in self._actions.values()]

    @property
    def actions_left(self) -> int:
        return self.task.budget - self.result.actions

    @property
    def done(self) -> bool:
        return self.result.status in FINAL

    @property
    def notes(self) -> str:
        return self._state.notes

    @property
    def state(self) -> str:
        return self._state.canvas.state()

    @property
    def drawing(self) -> Drawing:
        return self._state.canvas

    def uses_budget(self, tool: str) -> bool:
        return tool in self._actions and self._actions[tool].cost > 0

    def opening_views(self, *, blank_canvas: bool = False) -> tuple[View, ...]:
        """What to show at the start of a turn. An untouched canvas is left out unless asked for."""
        is_untouched = self.task.start is None and not self.result.actions
        if is_untouched and (self._whole_task.is_question or not blank_canvas):
            return tuple(filter(is_of_target, self._state.views))
        return self._state.views

    def calls_in(self, reply: str) -> list[Call]:
        """The calls that a reply's text holds."""
        source = self._medium.source
        return one_shot_calls(reply, source) if self.is_one_shot and source else calls_in(reply)

    def pixels(self) -> Pixels:
        """The canvas now: a read-only array that the next call may change."""
        pixels = _checked(self._state.canvas.pixels(), self.task).view()
        pixels.flags.writeable = False
        return pixels

    def png(self) -> bytes:
        return encode_png(self.pixels())

    def view_pixels(self, view: View) -> Pixels:
        """A view as the agent sees it, which is with the grid if that option is set."""
        if is_of_target(view) and not any(map(is_of_target, self._state.views)):
            raise InputError("This task shows no target.")
        pixels = self._medium.render_view(view, self._whole_task, self._state.canvas)
        is_ruled = self.task.settings.grid and view in ("target", "canvas")
        return with_grid(pixels) if is_ruled else pixels

    def view(self, view: View) -> bytes:
        """The same, as a PNG."""
        if view in self._target_views:
            return self._target_views[view]
        pixels, target = self.view_pixels(view), self.task.target
        png = target.png if target and pixels is target.pixels else encode_png(pixels)
        if is_of_target(view) and view in self._state.views:
            self._target_views[view] = png
        return png

    def feedback(self) -> str:
        """A sentence with the likeness now, or nothing unless that option is set."""
        scorer = scorer_for(self._whole_task) if self.task.settings.feedback else None
        return (
            f"Its likeness to the target is {scorer.likeness(self.drawing):.3f}." if scorer else ""
        )

    def verdict(self) -> Verdict:
        """The medium's check of the work as it stands."""
        verdict = Verdict() if self._whole_task.is_question else self._state.canvas.verdict()
        return verdict.model_copy(update={"version": self._medium.rules_version})

    def call(self, tool: str, args: Any = None, *, call_id: str | None = None) -> Reply:
        """Carry out a call, whose arguments are a mapping or JSON text. A bad one is refused."""
        try:
            args = decode(args)
            if not self._admits(tool, args):
                return Reply(_OVER, error=_OVER)
            step = self._apply(tool, args, call_id)
        except RefusalError as refusal:
            return self.refuse(tool, args, str(refusal), call_id=call_id)
        if step.shown and shows_canvas(step.shown):
            told = (step.text, self._state.canvas.remarks(), self.feedback())
            step.text = " ".join(filter(None, told))
        self._take(step)
        return Reply(step.text, None, list(map(self.view, step.shown)))

    def call_in_reply(
        self, tool: str, args: Any, earlier: Sequence[Step], *, call_id: str | None = None
    ) -> Reply:
        """Like `call`, within the limit on one reply, whose steps so far are `earlier`."""
        limit = self.task.settings.actions_per_turn
        is_full = limit and sum(step.spent > 0 for step in earlier) >= limit
        if is_full and self.uses_budget(tool) and not self.done:
            why = f"One reply may use the budget in only {limit} of its calls; make this one next."
            return self.refuse(tool, args, why, call_id=call_id)
        return self.call(tool, args, call_id=call_id)

    def refuse(self, tool: str, args: Any, why: str, *, call_id: str | None = None) -> Reply:
        """Record a call as refused, without trying it."""
        if not self._admits(tool, args):
            return Reply(_OVER, error=_OVER)
        text = f"{why} Nothing was changed."
        kept = abridged(args, _KEPT_CHARACTERS_OF_REFUSED)
        self._take(Step(tool=str(tool)[:100], args=kept, call_id=call_id, text=text, refused=True))
        return Reply(text, error=text)

    def record(self, event: Turn | Remark) -> None:
        self._write(event)
        if self.done and self._recorder:
            self._recorder.save_result(self.result)

    def events(self) -> Iterator[Event]:
        """The whole journal so far. An easel without a folder has none."""
        return self._recorder.events() if self._recorder else iter(())

    def redo(self, step: Step) -> None:
        """Repeat a step of a journal, without recording it."""
        if not step.refused:
            try:
                self._apply(step.tool, step.args)
            except RefusalError as refusal:
                raise InputError(
                    f"Step {len(self.steps) + 1} cannot be replayed: {refusal}"
                ) from None
        self.result.add(step)
        self._remember(step)

    def catch_up(self) -> None:
        """In a resumed episode, put the stored work on the canvas, so as to go on after it."""
        while self._rewound:
            self.redo(self._rewound[0])
            self._rewound.popleft()
        self._end_if_due()

    def end(self, status: Status, reason: str = "", *, permanent: bool = False) -> None:
        """End the episode, unless it is over. After `paused` or `error` it can go on."""
        if self._rewound and status in FINAL:
            self._depart()
        if self.done:
            return
        verdict = self.verdict() if status in SCORED else Verdict()
        refusal = next((step for step in self.steps if step.refused), None)
        if status == "finished" and refusal and not self.result.actions:
            status = "forfeit"
            reason = (
                f"It drew nothing, and its call of `{refusal.tool}` was refused: {refusal.text}"
            )
        elif verdict.disqualified and status == "finished":
            status, reason = "forfeit", verdict.disqualified
        if self._recorder and not self._rewound:
            # What failed may be the canvas itself, and the failure must still be recorded.
            with suppress(*[] if status in FINAL else [Exception]):
                self._recorder.save_files(self.drawing.files())
                self._recorder.save_picture(self.png())
        self._write(End(status=status, reason=reason, permanent=permanent, verdict=verdict))
        if self._recorder and not self._rewound:
            self._recorder.save_result(self.result)

    def close(self) -> None:
        """Release the folder. Unfinished work is paused."""
        if self._recorder:
            try:
                if not self.result.has_ended:
                    self.end("paused", "It was left unfinished.")
            finally:
                self._recorder.close()
                self._recorder = None

    def reopen(self, folder: Path, spec: Spec) -> None:
        """Take the folder again after `close`. The caller checks that its journal is unchanged."""
        self._recorder = Recorder(folder, spec, self._whole_task)
        self._began = time.monotonic() - self.result.seconds

    def _repr_png_(self) -> bytes:
        return self.png()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _apply(self, tool: str, args: dict[str, Any], call_id: str | None = None) -> Step:
        if not isinstance(tool, str) or tool not in self._actions:
            hint = suggest(str(tool)[:100], self._actions)
            raise RefusalError(f"There is no tool called {tool!r:.100}; {hint}")
        action = self._actions[tool].parse(args)
        cost = action.spends()
        if (left := self.actions_left - cost) < 0:
            raise RefusalError(f"That takes {cost} actions, more than are left.")
        outcome = self._state.apply(action)
        return Step(
            tool=tool,
            args=args,
            call_id=call_id,
            text=f"{outcome.text} Actions left: {left}." if cost else outcome.text,
            spent=cost,
            changed=outcome.changed,
            shown=outcome.show,
        )

    def _admits(self, tool: str, args: Any) -> bool:
        """Whether the episode takes a call. One that is not the next stored step ends a rewind."""
        if self._rewound:
            stored = self._rewound[0]
            kept = abridged(args, _KEPT_CHARACTERS_OF_REFUSED) if stored.refused else args
            if (stored.tool, stored.args) != (str(tool)[:100], kept):
                self._depart()
        return not self.done

    def _depart(self) -> None:
        """The stored steps may have been paid for, so they are kept."""
        if self._deterministic:
            raise InputError("The agent did not repeat the calls that the journal holds.")
        self.record(Remark(topic=HINT, data=_NOT_REPEATED))
        self.catch_up()

    def _take(self, step: Step) -> None:
        if self._rewound:
            self.result.add(self._rewound.popleft())
        else:
            self._write(step)
        self._remember(step)
        self._end_if_due()

    def _remember(self, step: Step) -> None:
        args = abridged(step.args, _REMEMBERED_CHARACTERS)
        self.steps.append(step if args is step.args else step.model_copy(update={"args": args}))
        self._idle_in_a_row = 0 if step.spent else self._idle_in_a_row + 1
        self._idle += not step.spent

    def _end_if_due(self) -> None:
        if self._state.stopped:
            self.end("finished", "It stopped.")
        elif self.actions_left <= 0:
            self.end("finished", "It used its budget.")
        elif self._idle_in_a_row >= MAX_IDLE_CALLS:
            self.end("forfeit", f"It made {MAX_IDLE_CALLS} calls in a row without drawing.")
        elif self._idle >= MAX_IDLE_CALLS + 10 * self.task.budget:
            self.end("forfeit", f"It made {self._idle} calls that were free or refused.")

    def _write(self, event: Event) -> None:
        event.at = round(1000 * (time.monotonic() - self._began)) / 1000
        if self._recorder:
            self._recorder.append(event)
        self.result.add(event)

    def _keep_to(self, stored: Spec, planned: Spec) -> None:
        """An episode goes on with the briefing and the tools that it began with."""
        self.instructions = stored.instructions
        if stored.tools is not None:
            self.tools = [tool for tool in stored.tools if tool.name in self._actions]
            self._actions = {tool.name: self._actions[tool.name] for tool in self.tools}
        prompts = [spec.agent.settings.get(PROMPTS) for spec in (stored, planned)]
        changes = {
            "tools": self.tools != stored.tools,
            "prompts": prompts[0] != prompts[1],
            "medium": stored.medium_version != planned.medium_version,
        }
        changed, now = [name for name in changes if changes[name]], planned.harness_version
        if changed and not self.done and self.result.resumed_under != now:
            self.record(Remark(topic=UPGRADE, data={"harness_version": now, "changed": changed}))
        server = planned.server
        if server and not self.done and server not in (stored.server, *self.result.moved_to):
            self.record(Remark(topic=MOVE, data=server.model_dump()))

    def _restore(self, rewind: bool) -> None:
        recorded = Result.of(self.events())
        for event in self.events():
            if not isinstance(event, Step):
                self.result.add(event)
            elif rewind and recorded.status not in FINAL:
                self._rewound.append(event)
            else:
                self.redo(event)
        self._began = time.monotonic() - recorded.seconds
        self._end_if_due()


def _checked(pixels: object, task: Task) -> Pixels:
    shape = (task.size[1], task.size[0], 3)
    if not isinstance(pixels, np.ndarray):
        given = f"a {type(pixels).__name__}"
    elif (pixels.shape, pixels.dtype) != (shape, np.uint8):
        given = f"{pixels.dtype} with the shape {pixels.shape}"
    else:
        return pixels
    raise InputError(
        f"The canvas of {task.medium} gave {given}, but `pixels` must return an array of uint8 "
        f"with the shape (height, width, 3), which here is {shape}."
    )
