"""Making what a CLI and its model say fit for a journal."""

import re
from typing import Any

from impasto.core.events import Request, Turn

_LONGEST_IN_A_REMARK = 4_000
_LONGEST_IN_A_TURN = 400_000
_BASE64 = re.compile(r"[A-Za-z0-9+/]{200,}={0,2}")


def readable(value: Any, limit: int = _LONGEST_IN_A_REMARK) -> Any:
    """JSON without encoded pictures, very long texts or halves of surrogate pairs."""
    if isinstance(value, dict):
        return {readable(name): readable(item, limit) for name, item in value.items()}
    if isinstance(value, list):
        return [readable(item, limit) for item in value]
    if not isinstance(value, str):
        return value
    text = _BASE64.sub(lambda data: f"[{len(data[0]):,} characters of data]", value)
    text = text.encode(errors="replace").decode()
    return text if len(text) <= limit else f"{text[:limit]}…"


def readable_turn(turn: Turn) -> Turn:
    said = readable(turn.model_dump(include={"reasoning", "text", "calls"}), _LONGEST_IN_A_TURN)
    return turn.model_copy(update=said | {"calls": [Request(**call) for call in said["calls"]]})
