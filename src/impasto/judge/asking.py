"""Asking a model for verdicts in batches, and keeping each reply as soon as it is paid for."""

import asyncio
import hashlib
import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from filelock import FileLock
from pydantic import BaseModel, Field, ValidationError

from impasto.core.agent import AgentError
from impasto.core.agent_spec import AgentSpec
from impasto.core.caps import Caps, PausedError
from impasto.core.events import Turn
from impasto.errors import describe
from impasto.files import digest_of, write_atomically
from impasto.imaging import Pixels
from impasto.imaging.png import encode_png
from impasto.imaging.read import canvas_size
from impasto.judge.rubric import Box, Leaf, Rubric
from impasto.judge.verdicts import Finding, read_findings, reply_schema
from impasto.models.client import Client
from impasto.models.messages import Content, Prompt, UserMessage
from impasto.models.pictures import sendable
from impasto.templates import fill

BATCH_SIZE = 15
ASKS = 3
"""How often one grading asks about a criterion before it leaves it missing."""
MAX_SIDE = 1024


class Judgement(BaseModel):
    """What has been paid for so far, about one picture."""

    question: str
    """A digest of the judge, its instructions, the rubric and the pictures."""
    findings: dict[str, Finding] = {}
    cost: float | None = 0.0
    unusable_reply: str | None = None
    """The last reply that left out a verdict, for whoever wonders why it is missing."""
    error: str | None = Field(default=None, exclude=True)
    paused: bool = Field(default=False, exclude=True)


@dataclass(frozen=True)
class Judge:
    spec: AgentSpec
    caps: Caps

    @property
    def name(self) -> str:
        """The model, with any settings that could change its verdicts."""
        settings = [f"effort {self.spec.effort}"] if self.spec.effort else []
        settings += [f"body {digest_of(self.spec.extra_body)[:8]}"] if self.spec.extra_body else []
        name = self.spec.label or self.spec.name
        return f"{name} ({', '.join(settings)})" if settings else name

    def preflight(self) -> None:
        asyncio.run(Client(self.spec).preflight())

    def judge(
        self,
        rubric: Rubric,
        leaves: Sequence[Leaf],
        target: Pixels | None,
        drawing: Pixels,
        store: Path,
    ) -> Judgement:
        """Ask only about the criteria for which `store` holds no verdict yet."""
        instructions = fill(__package__, "judge.md.jinja", has_target=target is not None)
        subject = [f"BRIEF: {rubric.brief}"] if target is None else ["TARGET:", shown(target)]
        pictures = [*subject, "DRAWING:", shown(drawing)]
        seen = [digest_of([drawing.shape, self.name, instructions, rubric.id])]
        seen += [
            hashlib.sha256(p.tobytes()).hexdigest() for p in (target, drawing) if p is not None
        ]
        store.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(store.with_suffix(".lock")):
            judgement = _stored(store, digest_of(seen))
            regions = {element.name: element.region for element in rubric.elements_on(target)}
            session = _Judging(self, judgement, store, instructions, pictures, regions, leaves)
            try:
                asyncio.run(session.hear())
            except (AgentError, PausedError) as error:
                judgement.error, judgement.paused = describe(error), isinstance(error, PausedError)
        return judgement


@dataclass(frozen=True)
class _Judging:
    judge: Judge
    judgement: Judgement
    store: Path
    instructions: str
    pictures: Sequence[Content]
    regions: dict[str, Box | None]
    leaves: Sequence[Leaf]

    async def hear(self) -> None:
        """One batch after another, so that all but the first find the pictures in a cache."""
        client = Client(self.judge.spec)
        try:
            for batch in _batches(self.leaves):
                for attempt in range(ASKS):
                    if wanted := [leaf for leaf in batch if leaf.id not in self.judgement.findings]:
                        prompt = self._prompt(wanted, again=attempt > 0)
                        await client.ask(prompt, self.judge.caps, partial(self._keep, wanted))
        finally:
            await client.close()

    def _prompt(self, leaves: Sequence[Leaf], again: bool) -> Prompt:
        text = fill(__package__, "batch.md.jinja", leaves=leaves, regions=self.regions, again=again)
        said = UserMessage([*self.pictures, text], stable=len(self.pictures))
        # One schema serves every batch, since providers cache it ahead of the pictures.
        schema = reply_schema([leaf.id for leaf in self.leaves])
        key = self.judgement.question[:32]
        return Prompt(self.instructions, [said], cache_key=key, schema=schema)

    async def _keep(self, asked: Sequence[Leaf], turn: Turn) -> None:
        found = read_findings(turn.text, {leaf.id for leaf in asked})
        self.judgement.findings |= found
        self.judgement.cost = add_costs(self.judgement.cost, turn.cost)
        if len(found) < len(asked):
            self.judgement.unusable_reply = turn.text[:2000].encode(errors="replace").decode()
        write_atomically(self.store, self.judgement.model_dump_json())


def shown(picture: Pixels) -> bytes:
    """Large canvases are reduced, so that every provider sees about the same detail."""
    height, width, _ = picture.shape
    size = canvas_size(MAX_SIDE, (width, height)) if max(width, height) > MAX_SIDE else None
    return sendable(encode_png(picture), size)


def add_costs(one: float | None, other: float | None) -> float | None:
    return None if one is None or other is None else one + other


def _stored(store: Path, question: str) -> Judgement:
    with suppress(FileNotFoundError, ValidationError):
        judgement = Judgement.model_validate_json(store.read_bytes())
        if judgement.question == question:
            return judgement
    return Judgement(question=question)


def _batches(leaves: Sequence[Leaf]) -> list[Sequence[Leaf]]:
    size = math.ceil(len(leaves) / math.ceil(len(leaves) / BATCH_SIZE))
    return [leaves[start : start + size] for start in range(0, len(leaves), size)]
