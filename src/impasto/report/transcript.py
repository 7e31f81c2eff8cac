"""A journal as a reader sees it."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from impasto.core.events import End, Event, Remark, Step, Turn
from impasto.text import without_folders

_ARGUMENT_CHARACTERS = 1200
_PROSE_CHARACTERS = 40_000
_NOTE_TOOLS = {"update_notes": "notes", "plan": "text"}


@dataclass
class Passage:
    kind: str
    title: str
    step: int = 0
    """Its own number if it is a step, and otherwise that of the step before."""
    parts: dict[str, str] = field(default_factory=dict)
    refused: bool = False


def transcript_of(events: Iterable[Event]) -> list[Passage]:
    """A turn's `raw` stays out: it holds the provider's signed state, which is not for readers."""
    passages, steps = [], 0
    for event in events:
        match event:
            case Turn():
                parts = {"reasoning": event.reasoning, "said": event.text}
                passage = Passage("turn", "Model", steps, parts)
            case Step():
                steps += 1
                parts = _arguments(event) | {"reply": event.text}
                passage = Passage("step", event.tool, steps, parts, event.refused)
            case Remark():
                text = _cut(without_folders(_json(event.data)), _ARGUMENT_CHARACTERS)
                passage = Passage("remark", event.topic, steps, {"arguments": text})
            case End():
                reason = without_folders(event.reason)
                passage = Passage("end", event.status.capitalize(), steps, {"reply": reason})
        passage.parts = {name: text for name, text in passage.parts.items() if text.strip()}
        if passage.parts or passage.kind != "turn":
            passages.append(passage)
    return passages


def _arguments(step: Step) -> dict[str, str]:
    args = step.args
    if not isinstance(args, dict) or not args:
        return {"arguments": _cut(_json(args), _ARGUMENT_CHARACTERS) if args else ""}
    if step.tool in _NOTE_TOOLS and not step.refused:
        return {"note": str(args.get(_NOTE_TOOLS[step.tool], next(iter(args.values()))))}
    if all(isinstance(value, str) for value in args.values()):
        lines = (f"{name}: {_cut(value, _PROSE_CHARACTERS)}" for name, value in args.items())
        return {"arguments": "\n".join(lines)}
    # The short ones first, so that a long list of points does not push them out.
    written = sorted(
        (f"{name}: {_json(value)}" for name, value in args.items()), key=lambda text: len(text) > 80
    )
    return {"arguments": _cut(", ".join(written), _ARGUMENT_CHARACTERS)}


def _json(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _cut(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    return f"{text[:limit]} … ({len(text) - limit:,} more characters in the journal)"
