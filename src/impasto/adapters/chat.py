"""A session as one growing conversation, for frameworks that call the model themselves."""

import base64
import json
import re

from impasto.adapters.session import Session
from impasto.agents.model.rounds import Round, verdict_on
from impasto.core.easel import Easel, Reply
from impasto.core.events import Request, Turn

Content = list[str | bytes]
"""Text and PNG files."""

NUDGE = "Your reply called no tool. Call one to go on, or call `stop` if the work is finished."


def opening(easel: Easel) -> Content:
    """The first message, which follows the easel's instructions."""
    content: Content = ["The target:", easel.view("target")] if easel.task.target else []
    if easel.task.start:
        content += ["Your canvas:", easel.view("canvas")]
    return [*content, "Begin."]


def data_url(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"


def calls_in(text: str) -> list[Request]:
    """Each `{"tool": ...}` object in prose. A malformed one is a call too, to be refused."""
    calls: list[Request] = []
    end = 0
    for start in re.finditer(r'\{\s*"tool"\s*:\s*"(\w*)"', text):
        if start.start() < end:
            continue
        try:
            call, end = json.JSONDecoder().raw_decode(text, start.start())
            args = call.get("args")
        except (ValueError, RecursionError):
            args = text[start.start() :].partition("\n")[0]
        calls.append(Request(id=f"call-{len(calls) + 1}", tool=start[1], args=args))
    return calls


class Chat:
    """Fruitless turns are bounded as for Impasto's own model agent. A reply may hold any calls."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._rounds: list[Round] = []

    def take(self, turn: Turn) -> list[Reply]:
        """Record a model's turn, and answer each of its calls."""
        easel = self.session.easel
        easel.record(turn)
        before = len(easel.steps)
        replies = [easel.call(call.tool, call.args, call_id=call.id) for call in turn.calls]
        self._rounds.append(Round(turn, easel.steps[before:]))
        if verdict := verdict_on(self._rounds, easel):
            easel.end(*verdict)
        return replies
