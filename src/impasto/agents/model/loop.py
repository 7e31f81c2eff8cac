"""Ask, journal the reply, carry out its calls, and again. All its state is in the journal."""

import time
from typing import Any

from impasto.agents.model.policies import Memory
from impasto.agents.model.rounds import CUT_OFF, Round, is_cut_off, rounds_in, verdict_on
from impasto.agents.model.situation import Presenter
from impasto.core.caps import Caps
from impasto.core.coordinates import remark_on_coordinates, to_pixels
from impasto.core.easel import Easel, Reply
from impasto.core.events import Remark, Request, Turn
from impasto.core.interruption import in_thread
from impasto.models.client import Client
from impasto.models.faults import RefusedRequestError
from impasto.models.messages import Prompt, ending_of

SETTINGS = "settings"
_SECONDS_UNINTERRUPTED = 1.0
"""A reply's calls get this long before a pause leaves the rest for the next run."""


class Loop:
    def __init__(
        self, client: Client, policy: type[Memory], presenter: Presenter, easel: Easel, caps: Caps
    ) -> None:
        self._client = client
        self._policy = policy(easel, presenter)
        self._presenter = presenter
        self._easel = easel
        self._caps = caps
        self._rounds: list[Round] = []
        self._settings_recorded: Any = None

    async def run(self) -> None:
        await in_thread(self._resume)
        while prompt := await in_thread(self._advance):
            self._caps.check()
            try:
                await self._client.ask(prompt, self._caps, self._keep)
            except RefusedRequestError as error:
                # Servers word their limits on tokens, bytes and pictures in any number of ways.
                if not self._policy.shorten(str(error)):
                    raise
        if not self._presenter.thousandths:
            await in_thread(lambda: remark_on_coordinates(self._presenter.task, self._easel))

    def _resume(self) -> None:
        events = list(self._easel.events())
        self._rounds = rounds_in(events)
        self._policy.restore(events)
        for event in events:
            if isinstance(event, Remark) and event.topic == SETTINGS:
                self._settings_recorded = event.data

    def _advance(self) -> Prompt | None:
        """Finish the last turn's calls, and make the next prompt unless the episode is over."""
        last = self._rounds[-1] if self._rounds else None
        began = time.monotonic()
        if last:
            calls = self._calls_of(last.turn)
            for call in calls[len(last.steps) :]:
                if self._easel.done:
                    break
                if time.monotonic() - began > _SECONDS_UNINTERRUPTED:
                    self._caps.check()
                reply = self._perform(call, last, is_last=call is calls[-1])
                last.steps.append(self._easel.steps[-1])
                self._policy.add_result(call, reply)
        if verdict := verdict_on(self._rounds, self._easel):
            self._easel.end(*verdict)
        return None if self._easel.done else self._policy.prompt(last)

    def _calls_of(self, turn: Turn) -> list[Request]:
        """A model that is served without a tool parser writes its calls as text."""
        if ending_of(turn) == "content_filter":
            return []
        if turn.calls and not self._easel.is_one_shot:
            return turn.calls
        calls = enumerate(self._easel.calls_in(turn.text), 1)
        return [Request(id=f"text-{n}", tool=tool, args=args) for n, (tool, args) in calls]

    def _perform(self, call: Request, round_: Round, *, is_last: bool) -> Reply:
        args = call.args
        if is_last and is_cut_off(call, round_.turn):
            return self._easel.refuse(call.tool, args, CUT_OFF, call_id=call.id)
        if self._presenter.thousandths:
            args = to_pixels(args, self._presenter.task.size)
        return self._easel.call_in_reply(call.tool, args, round_.steps, call_id=call.id)

    async def _keep(self, turn: Turn) -> None:
        await in_thread(lambda: self._record(turn))

    def _record(self, turn: Turn) -> None:
        turn = self._policy.add_turn(turn)
        self._easel.record(turn)
        self._rounds.append(Round(turn))
        if (sent := self._client.settings_sent) != self._settings_recorded:
            self._easel.record(Remark(topic=SETTINGS, data=sent))
            self._settings_recorded = sent
