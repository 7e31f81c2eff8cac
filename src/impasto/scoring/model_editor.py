"""A model proposes the edits. They are measured exactly as the probe's own are."""

import asyncio
import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, ValidationError

from impasto.core.agent import AgentError
from impasto.core.agent_spec import AgentSpec
from impasto.core.caps import Caps
from impasto.core.events import Turn
from impasto.editability.edit import Change, Edit, EditKind
from impasto.editability.elements import Box, PictureElement
from impasto.files import digest_of, write_atomically
from impasto.imaging import Pixels
from impasto.judge.asking import Judge, add_costs, shown
from impasto.models.client import Client
from impasto.models.messages import Prompt, UserMessage
from impasto.templates import fill

ASKS = 3
_REPLY_TOKENS = 4_000
PROPOSALS = "proposals.json"
LIMITS = {"most_changes": 12, "most_added": 300, "most_deleted": 600}


class _Replacement(BaseModel):
    old: str
    new: str


class _Proposal(BaseModel):
    element: int
    kind: EditKind
    description: str = ""
    replacements: list[_Replacement]


class _StoredReply(BaseModel):
    question: str
    proposals: list[Any] | None = None
    served: list[str] = []
    cost: float | None = 0.0


@dataclass
class ModelEditor:
    spec: AgentSpec
    caps: Caps
    language: str
    store: Path | None = None
    """Where the reply is kept, so that it is paid for once."""
    earlier: Sequence[Path] = ()
    """The folders of this editor's other grades of the same source, whose replies may serve."""
    announce: Callable[[float | None], None] | None = None
    """Called with the estimated cost, before anything is paid for."""
    cost: float | None = 0.0
    served: Sequence[str] = ()

    @property
    def name(self) -> str:
        return Judge(self.spec, self.caps).name

    def __call__(
        self, source: str, picture: Pixels, elements: Sequence[PictureElement]
    ) -> dict[PictureElement, list[Edit]]:
        listed = "\n".join(
            f"{n}. {each.name}: {list(each.box)}" for n, each in enumerate(elements, 1)
        )
        paid = self._stored(digest_of([self.name, listed, source, picture.shape]))
        self.cost, self.served = paid.cost, paid.served
        if paid.proposals is None:
            reused = (_earlier_proposals(folder, elements) for folder in self.earlier)
            paid.proposals = next((each for each in reused if each is not None), None)
        if paid.proposals is None:
            if self.announce:
                self.announce(self.estimate(source, picture))
            asyncio.run(self._ask(self._prompt(source, picture, listed), paid))
        edits: dict[tuple[int, EditKind], Edit] = {}
        for item in paid.proposals or []:
            with suppress(ValidationError):
                proposal = _Proposal.model_validate(item)
                if changes := _changes(source, proposal.replacements):
                    edit = Edit(proposal.kind, proposal.description[:200], changes)
                    edits.setdefault((proposal.element, proposal.kind), edit)
        return {
            each: [edit for (element, _), edit in edits.items() if element == number]
            for number, each in enumerate(elements, 1)
        }

    def estimate(self, source: str, picture: Pixels) -> float | None:
        """The dollars for one reply, or None if the price is unknown."""
        return Judge(self.spec, self.caps).cost_of(self._prompt(source, picture), _REPLY_TOKENS)

    def _prompt(self, source: str, picture: Pixels, listed: str = "") -> Prompt:
        instructions = fill(__package__, "model_editor.md.jinja", language=self.language, **LIMITS)
        said = UserMessage([shown(picture), f"ELEMENTS:\n{listed}", f"SOURCE:\n{source}"])
        return Prompt(instructions, [said])

    async def _ask(self, prompt: Prompt, paid: _StoredReply) -> None:
        async def keep(turn: Turn) -> None:
            paid.proposals = _proposals(turn.text)
            self.cost = paid.cost = add_costs(paid.cost, turn.cost)
            self.served = paid.served = sorted({*paid.served, *filter(None, [turn.served])})
            if self.store:
                write_atomically(self.store, json.dumps(paid.model_dump()))

        client = Client(self.spec)
        try:
            for _ in range(ASKS):
                await client.ask(prompt, self.caps, keep)
                if paid.proposals is not None:
                    return
        finally:
            await client.close()
        raise AgentError(f"{self.name} gave no list of edits in {ASKS} replies.")

    def _stored(self, question: str) -> _StoredReply:
        with suppress(FileNotFoundError, ValueError):
            paid = (
                _StoredReply.model_validate(json.loads(self.store.read_bytes()))
                if self.store
                else None
            )
            if paid and paid.question == question:
                return paid
        return _StoredReply(question=question)


def _earlier_proposals(folder: Path, elements: Sequence[PictureElement]) -> list[Any] | None:
    """A stored reply, renumbered, if it was asked about all of these elements."""
    with suppress(OSError, ValueError, KeyError):
        reply = _StoredReply.model_validate_json((folder / PROPOSALS).read_bytes())
        asked = json.loads((folder / "details.json").read_bytes())["elements"]
        overlaps = np.array(
            [[_overlap(new.box, old["region"]) for old in asked] for new in elements]
        )
        if reply.proposals is not None and (overlaps.max(axis=1) > 0.7).all():
            return [
                item | {"element": number}
                for number, old in enumerate(overlaps.argmax(axis=1).tolist(), 1)
                for item in reply.proposals
                if isinstance(item, dict) and item.get("element") == old + 1
            ]
    return None


def _overlap(one: Box, other: Box) -> float:
    """The area that two boxes share, over the area of the box round both."""
    low, high = np.minimum(one, other), np.maximum(one, other)
    return float(np.maximum(low[2:] - high[:2], 0).prod() / (high[2:] - low[:2]).prod())


def _proposals(reply: str) -> list[Any] | None:
    with suppress(ValueError, KeyError, RecursionError):
        edits = json.loads(reply[reply.index("{") : reply.rindex("}") + 1])["edits"]
        return edits if isinstance(edits, list) else None
    return None


def _shared_start(one: str, other: str) -> int:
    pairs = zip(one, other, strict=False)
    return next((at for at, (a, b) in enumerate(pairs) if a != b), min(len(one), len(other)))


def _changes(source: str, replacements: Sequence[_Replacement]) -> list[Change]:
    """Nothing, unless the edit is small and applies in exactly one way."""
    changes = []
    for each in replacements:
        old, new = each.old, each.new.encode(errors="replace").decode()
        if not old or source.count(old) != 1:
            return []
        head = _shared_start(old, new)
        tail = _shared_start(old[head:][::-1], new[head:][::-1])
        start, end = source.index(old) + head, source.index(old) + len(old) - tail
        offsets = len(source[:start].encode()), len(source[:end].encode())
        changes.append(Change(*offsets, new[head : len(new) - tail]))
    is_small = (
        len(changes) <= LIMITS["most_changes"]
        and sum(len(change.text) for change in changes) <= LIMITS["most_added"]
        and sum(change.end - change.start for change in changes) <= LIMITS["most_deleted"]
    )
    overlap = any(one.end > other.start for one, other in pairwise(sorted(changes)))
    return changes if is_small and not overlap else []
