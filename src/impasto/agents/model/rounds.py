"""A round is a model's turn and what came of it. Too many fruitless ones end the episode."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from impasto.core.easel import Easel
from impasto.core.events import Event, Request, Status, Step, Turn
from impasto.models.messages import ending_of
from impasto.models.outcomes import FILTERED, OUT_OF_TOKENS

MAX_TURNS_WITHOUT_CALLS = 3
MAX_TURNS_REFUSED = 6
MAX_TURNS_WITHOUT_ACTION = 12
"""More than the others: choosing a pencil and looking at both pictures are each a free turn."""
CUT_OFF = (
    "Your reply ran out of output tokens before this call was complete. "
    "Make smaller calls, or think more briefly."
)


@dataclass
class Round:
    turn: Turn
    steps: list[Step] = field(default_factory=list)

    @property
    def tried_a_call(self) -> bool:
        return bool(self.steps) or ending_of(self.turn) == "malformed_call"

    @property
    def spent(self) -> int:
        return sum(step.spent for step in self.steps)


def is_cut_off(last_call: Request, turn: Turn) -> bool:
    """Arguments stay text only if they are not whole JSON."""
    return turn.truncated and isinstance(last_call.args, str)


def rounds_in(events: Iterable[Event]) -> list[Round]:
    rounds: list[Round] = []
    for event in events:
        if isinstance(event, Turn):
            rounds.append(Round(event))
        elif isinstance(event, Step) and rounds:
            rounds[-1].steps.append(event)
    return rounds


def verdict_on(rounds: Sequence[Round], easel: Easel) -> tuple[Status, str] | None:
    """How and why the episode ends after these rounds, if it must."""

    def last(count: int, all_are: Callable[[Round], bool]) -> bool:
        return len(rounds) >= count and all(map(all_are, rounds[-count:]))

    if rounds and ending_of(rounds[-1].turn) == "content_filter":
        return "filtered", FILTERED
    if easel.is_one_shot and rounds:
        if rounds[-1].spent:
            return "finished", "It gave its one reply."
        return "forfeit", _failure(rounds[-1].turn) or "Its one reply held nothing to draw."
    if last(MAX_TURNS_WITHOUT_CALLS, lambda round_: not round_.tried_a_call):
        recent = [round_.turn for round_ in rounds[-MAX_TURNS_WITHOUT_CALLS:]]
        failure = next(filter(None, map(_failure, recent)), None)
        has_drawn = any(step.changed for step in easel.steps)
        if has_drawn and not failure and any(turn.text for turn in recent):
            return "finished", "It drew, and then only talked."
        return "forfeit", failure or f"It called no tool in {len(recent)} turns in a row."
    if last(MAX_TURNS_REFUSED, lambda round_: all(step.refused for step in round_.steps)):
        why = f"It made no valid call in {MAX_TURNS_REFUSED} turns in a row."
        return "forfeit", _failure(rounds[-1].turn) or why
    if last(MAX_TURNS_WITHOUT_ACTION, lambda round_: not round_.spent):
        return "forfeit", f"It drew nothing in {MAX_TURNS_WITHOUT_ACTION} turns in a row."
    return None


def _failure(turn: Turn) -> str | None:
    return OUT_OF_TOKENS if ending_of(turn) == "length" else None
