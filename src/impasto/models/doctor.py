"""One small request that shows whether a model sees pictures, calls tools and counts in pixels."""

import math
import random
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from impasto.core.action import Action, as_tool
from impasto.core.agent_spec import AgentSpec
from impasto.core.events import Turn
from impasto.core.reply_parser import calls_in
from impasto.core.values import Number, to_point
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
SIZE = (448, 252)
_GREY = 128
_DOT_RADIUS = 9


class NameColours(Action):
    """Name the colour of each half of the picture, and say where its dot is."""

    tool = "name_colours"

    left: str
    right: str
    x: Number
    y: Number


@dataclass(frozen=True)
class DoctorReport:
    shown: list[str]
    """The colours of the picture's left and right halves."""
    dot: tuple[int, int]
    turn: Turn
    settings: dict[str, object] | None

    @property
    def args(self) -> Any:
        """Those of its call, which it may have written as text, or None."""
        calls = [(call.tool, call.args) for call in self.turn.calls] or calls_in(self.turn.text)
        return next((args for tool, args in calls if tool == NameColours.tool), None)

    @property
    def calls_tools(self) -> bool:
        return self.args is not None

    @property
    def position(self) -> tuple[float, float] | None:
        with suppress(ValueError):
            return to_point(self.args)
        return None

    @property
    def coordinates(self) -> Literal["pixels", "0-1000"] | None:
        """None if it placed the dot in neither way."""
        if not self.position:
            return None
        x, y = self.position
        if math.dist((x, y), self.dot) < SIZE[0] / 6:
            return "pixels"
        converted = x * SIZE[0] / 1000, y * SIZE[1] / 1000
        return "0-1000" if math.dist(converted, self.dot) < SIZE[0] / 6 else None

    @property
    def named(self) -> list[str]:
        """The colours in its call or, since it may see and yet not call tools, in its text."""
        if isinstance(args := self.args, dict):
            args = f"{args.get('left')} {args.get('right')}"
        said = str(args or self.turn.text).lower()
        return sorted((colour for colour in COLOURS if colour in said), key=said.index)

    @property
    def sees(self) -> bool:
        return self.named == self.shown


async def examine(spec: AgentSpec) -> DoctorReport:
    shown = random.sample(list(COLOURS), 2)
    halves = np.array([[COLOURS[name] for name in shown]], np.uint8)
    pixels = halves.repeat(SIZE[1], axis=0).repeat(SIZE[0] // 2, axis=1)
    # It is far from the origin, where the two ways of counting differ most.
    dot = random.randint(280, 400), random.randint(130, 210)
    ys, xs = np.indices(pixels.shape[:2])
    pixels[np.hypot(xs - dot[0], ys - dot[1]) <= _DOT_RADIUS] = _GREY
    picture = encode_png(pixels)
    question = fill(__package__, "doctor.md", colours=COLOURS, size=SIZE)
    client = Client(spec)
    try:
        await client.preflight()
        turn = await client.ask(
            Prompt("", [UserMessage([question, picture])], [as_tool(NameColours)])
        )
        return DoctorReport(shown, dot, turn, client.settings_sent)
    finally:
        await client.close()
