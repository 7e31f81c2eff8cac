"""A session as one growing conversation, for frameworks that call the model themselves."""

import base64

from impasto.adapters.session import Session
from impasto.agents.model.rounds import CUT_OFF, Round, is_cut_off, verdict_on
from impasto.core.easel import Easel, Reply
from impasto.core.events import Request, Turn
from impasto.core.views import is_of_target
from impasto.models.messages import ending_of

Content = list[str | bytes]
"""Text and PNG files."""

NUDGE = "Your reply called no tool. Call one to go on, or call `stop` if the work is finished."
OUT_OF_TOKENS_NUDGE = "Your reply ran out of output tokens before it called a tool. Be briefer."


def opening(easel: Easel) -> Content:
    """The first message, which follows the easel's instructions."""
    content: Content = []
    for view in easel.opening_views():
        content += ["The target:" if is_of_target(view) else "Your canvas:", easel.view(view)]
    return [*content, "Begin."]


def data_url(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"


class Chat:
    """Fruitless turns are bounded as for Impasto's own model agent. A reply may hold any calls."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._rounds: list[Round] = []

    def take(self, turn: Turn) -> list[Reply]:
        """Record a model's turn, and answer each call. One that has none is read for calls."""
        easel = self.session.easel
        if ending_of(turn) == "content_filter":
            turn = turn.model_copy(update={"calls": []})
        elif not turn.calls:
            read = enumerate(easel.calls_in(turn.text), 1)
            calls = [Request(id=f"text-{n}", tool=tool, args=args) for n, (tool, args) in read]
            turn = turn.model_copy(update={"calls": calls})
        easel.record(turn)
        before = len(easel.steps)
        replies = [self._answer(call, turn) for call in turn.calls]
        self._rounds.append(Round(turn, easel.steps[before:]))
        if verdict := verdict_on(self._rounds, easel):
            easel.end(*verdict)
        return replies

    def _answer(self, call: Request, turn: Turn) -> Reply:
        easel = self.session.easel
        if call is turn.calls[-1] and is_cut_off(call, turn) and not easel.done:
            return easel.refuse(call.tool, call.args, CUT_OFF, call_id=call.id)
        return easel.call(call.tool, call.args, call_id=call.id)
