"""The lines of an episode's journal, and the result that they add up to."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from impasto.core.canvas import Verdict
from impasto.core.views import View

Status = Literal["finished", "forfeit", "filtered", "error", "paused"]
SCORED: tuple[Status, ...] = ("finished", "forfeit")
FINAL: tuple[Status, ...] = (*SCORED, "filtered")
"""An episode with one of these is never resumed."""
UPGRADE = "upgrade"
"""The topic of a remark that says that the episode went on under a later harness."""
MOVE = "move"
"""The topic of a remark that holds the `Server` at which the episode went on."""
HINT = "hint"
"""The topic of a remark whose sentence is shown with the results."""
_NOT_ENDED = "It has not ended."


class Tokens(BaseModel, frozen=True):
    input: int = 0
    """All input, including what was read from or written to the cache."""
    cached: int = 0
    cache_write: int = 0
    output: int = 0
    """All output, including reasoning."""
    reasoning: int = 0

    @property
    def total(self) -> int:
        return self.input + self.output

    def __add__(self, other: "Tokens") -> "Tokens":
        return Tokens(**{name: count + getattr(other, name) for name, count in self})


class Server(BaseModel, frozen=True):
    """A model server of the user's choosing. Both fields are digests, so they can be published."""

    address: str
    listing: str | None = None
    """What the server's list of models says of this one."""


class _Timed(BaseModel):
    at: float = 0.0
    """Seconds of work on the episode so far. The easel sets it."""


class Step(_Timed):
    """One tool call and its reply."""

    kind: Literal["step"] = "step"
    tool: str
    args: Any = None
    call_id: str | None = None
    text: str = ""
    refused: bool = False
    spent: int = 0
    """Actions of the budget."""
    changed: bool = False
    shown: tuple[View, ...] = ()


class Request(BaseModel, frozen=True):
    """A tool call as a model made it."""

    id: str
    tool: str
    args: Any = None


class Turn(_Timed):
    """One reply of a model, recorded before its calls run."""

    kind: Literal["turn"] = "turn"
    reasoning: str = ""
    text: str = ""
    calls: list[Request] = []
    shown: tuple[View, ...] = ()
    """The pictures that the request showed unasked."""
    tokens: Tokens = Tokens()
    cost: float | None = None
    """Dollars, or None if the price is unknown."""
    seconds: float = 0.0
    truncated: bool = False
    """Whether the output limit cut it off."""
    served: str | None = None
    """The model's name, as the provider reports it."""
    raw: Any = None
    """What the agent needs in order to go on from here, such as signed reasoning."""


class Remark(_Timed):
    """Anything else that an agent wants kept, such as a new chapter or a CLI's event."""

    kind: Literal["remark"] = "remark"
    topic: str
    data: Any = None


class End(_Timed):
    """After `error` or `paused` the journal may go on."""

    kind: Literal["end"] = "end"
    status: Status
    reason: str = ""
    permanent: bool = False
    """Whether the error would only come again."""
    verdict: Verdict = Verdict()


Event = Annotated[Step | Turn | Remark | End, Field(discriminator="kind")]


class Result(BaseModel):
    """An episode's status and totals."""

    status: Status = "paused"
    reason: str = _NOT_ENDED
    permanent: bool = False
    verdict: Verdict = Verdict()
    steps: int = 0
    refused: int = 0
    actions: int = 0
    turns: int = 0
    truncated: int = 0
    served: list[str] = []
    hints: list[str] = []
    seconds: float = 0.0
    tokens: Tokens = Tokens()
    cost: float | None = 0.0
    """Dollars, or None if the price of any turn is unknown."""
    resumed_under: str | None = None
    """The harness version that it went on under, if that is not the one it began under."""
    moved_to: list[Server] = []
    journal_bytes: int | None = None
    """The journal's length when this summary was stored."""

    @property
    def has_ended(self) -> bool:
        """Whether an end, of any status, is the last that happened."""
        return self.reason != _NOT_ENDED

    @classmethod
    def of(cls, events: Iterable[Event]) -> "Result":
        result = cls()
        for event in events:
            result.add(event)
        return result

    def add(self, event: Event) -> None:
        totals = vars(self)  # Pydantic's own assignment takes as long as drawing a short line.
        totals["seconds"] = event.at
        if isinstance(event, End):
            self.status, self.reason, self.verdict = event.status, event.reason, event.verdict
            self.permanent = event.permanent
        elif self.has_ended and self.status not in FINAL:
            self.status, self.reason = "paused", _NOT_ENDED
        if isinstance(event, Step):
            totals["steps"] += 1
            totals["refused"] += event.refused
            totals["actions"] += event.spent
        elif isinstance(event, Turn):
            self.turns += 1
            self.truncated += event.truncated
            if event.served and event.served not in self.served:
                self.served = [*self.served, event.served]
            self.tokens += event.tokens
            unknown = self.cost is None or event.cost is None
            self.cost = None if unknown else round((self.cost or 0) + (event.cost or 0), 10)
        elif isinstance(event, Remark) and event.topic == UPGRADE:
            self.resumed_under = event.data["harness_version"]
        elif isinstance(event, Remark) and event.topic == MOVE:
            self.moved_to = [*self.moved_to, Server(**event.data)]
        elif isinstance(event, Remark) and event.topic == HINT and event.data not in self.hints:
            self.hints = [*self.hints, str(event.data)]
