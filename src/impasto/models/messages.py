"""What is said to a model. Its replies are the journal's `Turn`s."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from impasto.core.action import Tool
from impasto.core.events import Request, Turn

MAX_REPLY_CHARACTERS = 1_000_000
"""Of a reply's text, and of its reasoning. It is some 300,000 tokens."""
CHARACTERS_IN_A_TOKEN = 3

Content = str | bytes
"""Text, or a PNG or JPEG file."""


@dataclass(frozen=True)
class UserMessage:
    """A message from the user."""

    content: Sequence[Content]
    stable: int = 0
    """How many of the first items other requests start with too, and so are worth caching."""


@dataclass(frozen=True)
class ToolResult:
    call: Request
    content: Sequence[Content]
    refused: bool = False


Message = UserMessage | ToolResult | Turn


@dataclass(frozen=True)
class Prompt:
    instructions: str
    messages: Sequence[Message]
    tools: Sequence[Tool] = ()
    continues: bool = False
    """Whether the next request will start with all of this one, so that all of it is cached."""
    cache_key: str | None = None
    """Requests with one key are routed to one cache, where the provider takes a key."""
    schema: dict[str, Any] | None = None
    """A JSON schema for the reply's text. It is enforced only where the provider can."""

    def contents(self) -> list[Content]:
        """All the text and pictures, with each of the model's own turns as its stored form."""
        contents: list[Content] = [self.instructions, *map(str, self.tools)]
        for message in self.messages:
            contents += [str(message.raw)] if isinstance(message, Turn) else message.content
        return contents


def ending_of(turn: Turn) -> str | None:
    """Why a reply ended: `stop`, `length`, `content_filter` or `malformed_call`."""
    raw = turn.raw if isinstance(turn.raw, dict) else {}
    # pydantic-ai, whose reply is stored, calls a malformed call an error.
    return "malformed_call" if raw.get("finish_reason") == "error" else raw.get("finish_reason")
