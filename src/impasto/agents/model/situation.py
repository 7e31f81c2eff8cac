"""The message that tells a model with no memory where things stand."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field

from impasto.agents.model.rounds import Round
from impasto.core.common_actions import UpdateNotes, ViewCanvas, ViewTarget, WritePlan
from impasto.core.coordinates import to_thousandths
from impasto.core.easel import Easel
from impasto.core.events import Step
from impasto.core.task import Task
from impasto.core.views import View, is_of_target, shows_canvas
from impasto.models.messages import Content, UserMessage, ending_of
from impasto.models.pictures import sendable
from impasto.models.reduction import Reduction
from impasto.templates import fill

MAX_HISTORY_CHARACTERS = 30_000
_MAX_RESULTS_CHARACTERS = 120_000
_CHARACTERS_OF_A_CALL = 240
_MAX_VIEWS_ASKED = 8
VIEW_TOOLS = (ViewCanvas.tool, ViewTarget.tool)
_NOT_HISTORY = (*VIEW_TOOLS, WritePlan.tool, UpdateNotes.tool)


@dataclass(frozen=True)
class Presenter:
    """How one model sees one episode."""

    task: Task
    reduction: Reduction
    thousandths: bool = False
    """Whether the model gives positions from 0 to 1000."""
    _history: list[str | None] = field(default_factory=list)
    """A line for each step so far, or None for one that is not told again."""

    def picture(self, png: bytes) -> bytes:
        return sendable(self.reduction.applied_to(png))

    def views(self, easel: Easel, last: Round | None, *, blank_canvas: bool) -> tuple[View, ...]:
        """Those that open a turn, and the latest others that the last turn's calls asked for."""
        opening = easel.opening_views(blank_canvas=blank_canvas)
        asked = dict.fromkeys(view for step in (last.steps if last else ()) for view in step.shown)
        return (*opening, *[view for view in asked if view not in opening][-_MAX_VIEWS_ASKED:])

    def situation(self, easel: Easel, views: tuple[View, ...], last: Round | None) -> UserMessage:
        content: list[Content] = []
        for view in views:
            content += [self._fill("caption.md", view=view), self.picture(easel.view(view))]
        recent = [self._as_called(step) for step in last.steps] if last else []
        untold = map(self._as_called, easel.steps[len(self._history) :])
        self._history.extend(map(_as_history, untold))
        kept = list(filter(None, self._history[: len(easel.steps) - len(recent)]))
        history = _latest(reversed(kept), MAX_HISTORY_CHARACTERS)
        results = _latest(map(_with_result, reversed(recent)), _MAX_RESULTS_CHARACTERS)
        status = self._fill(
            "situation.md",
            easel=easel,
            feedback=easel.feedback() if shows_canvas(views) else "",
            history=history,
            left_out=len(kept) - len(history),
            results=results,
            nudge=self.nudge(last) if last and not recent else "",
        )
        return UserMessage(
            [*content, status], stable=2 * sum(map(is_of_target, easel.opening_views()))
        )

    def nudge(self, last: Round) -> str:
        """What is said after a reply that called no tool."""
        return self._fill("nudge.md", ending=ending_of(last.turn))

    def instructions(self, easel: Easel, policy: str) -> str:
        has_target = any(map(is_of_target, easel.opening_views()))
        return self._fill(
            "instructions.md",
            easel=easel,
            has_target=has_target,
            policy=policy,
            reduction=self.reduction.explanation,
            thousandths=self.thousandths,
        )

    def _as_called(self, step: Step) -> Step:
        if not self.thousandths:
            return step
        # The easel remembers only the start of long arguments, whose numbers are pixels.
        is_abridged = isinstance(step.args, str) and not step.refused
        args = "…" if is_abridged else to_thousandths(step.args, self.task.size)
        return step.model_copy(update={"args": args})

    def _fill(self, name: str, **values: object) -> str:
        return fill(__package__, name, is_question=self.task.is_question, **values)


def _latest(newest_first: Iterable[str], characters: int) -> list[str]:
    """The last lines that fit, in order. The very last is cut rather than dropped."""
    lines: list[str] = []
    for line in newest_first:
        if lines and len(line) > characters:
            break
        lines.append(_cut(line, characters))
        characters -= len(line) + 1
    return lines[::-1]


def _as_history(step: Step) -> str | None:
    return None if step.refused or step.tool in _NOT_HISTORY else _compact(step)


def _compact(step: Step) -> str:
    args = step.args
    if isinstance(args, dict):
        args = " ".join(f"{name}={_json(value)}" for name, value in args.items())
    return _cut(" ".join(f"{step.tool} {args or ''}".split()), _CHARACTERS_OF_A_CALL)


def _with_result(step: Step) -> str:
    return f"{_compact(step)}\n  {'REFUSED' if step.refused else 'Result'}: {step.text}"


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}…"
