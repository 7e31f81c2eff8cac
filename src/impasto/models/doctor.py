"""One small request that shows whether a model sees pictures and calls tools."""

import random
from dataclasses import dataclass

import numpy as np

from impasto.core.action import Action, as_tool
from impasto.core.agent_spec import AgentSpec
from impasto.core.events import Turn
from impasto.imaging.png import encode_png
from impasto.models.client import Client
from impasto.models.messages import Prompt, UserMessage
from impasto.templates import fill

COLOURS = {
    "red": (220, 20, 20),
    "green": (20, 160, 40),
    "blue": (20, 60, 220),
    "yellow": (250, 225, 20),
    "black": (0, 0, 0),
    "white": (255, 255, 255),
}
_SIDE = 256


class NameColours(Action):
    """Name the colour of each half of the picture."""

    tool = "name_colours"

    left: str
    right: str


@dataclass(frozen=True)
class Checkup:
    shown: list[str]
    """The colours of the picture's left and right halves."""
    turn: Turn
    settings: dict[str, object] | None

    @property
    def calls_tools(self) -> bool:
        return any(call.tool == NameColours.tool for call in self.turn.calls)

    @property
    def named(self) -> list[str]:
        """The colours in its call or, since it may see and yet not call tools, in its text."""
        args = next((call.args for call in self.turn.calls), None)
        if isinstance(args, dict):
            args = f"{args.get('left')} {args.get('right')}"
        said = str(args or self.turn.text).lower()
        return sorted((colour for colour in COLOURS if colour in said), key=said.index)

    @property
    def sees(self) -> bool:
        return self.named == self.shown


async def examine(spec: AgentSpec) -> Checkup:
    shown = random.sample(list(COLOURS), 2)
    halves = np.array([[COLOURS[name] for name in shown]], np.uint8)
    picture = encode_png(halves.repeat(_SIDE, axis=0).repeat(_SIDE // 2, axis=1))
    question = fill(__package__, "doctor.md", colours=COLOURS)
    client = Client(spec)
    try:
        await client.preflight()
        turn = await client.ask(
            Prompt("", [UserMessage([question, picture])], [as_tool(NameColours)])
        )
        return Checkup(shown, turn, client.settings_sent)
    finally:
        await client.close()
