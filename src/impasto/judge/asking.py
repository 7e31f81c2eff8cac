"""Asking a model for verdicts, and keeping each reply as soon as it is paid for."""

import asyncio
import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Self

from filelock import FileLock
from pydantic import BaseModel, Field, ValidationError

from impasto.core.agent import AgentError
from impasto.core.agent_spec import AgentSpec
from impasto.core.caps import Caps, PausedError
from impasto.core.events import Server, Tokens, Turn
from impasto.errors import describe
from impasto.files import digest_of, write_atomically
from impasto.judge.question import JudgeQuestion, criteria_text, crops_for
from impasto.judge.question import shown as shown
from impasto.judge.rubric import Leaf
from impasto.judge.verdicts import CriterionVerdict, read_findings
from impasto.models.client import Client
from impasto.models.messages import CHARACTERS_IN_A_TOKEN, Prompt, ending_of
from impasto.models.servers import StoredWork, checked_server

BATCH_SIZE = 45
ASKS = 3
"""How often one grading asks about a criterion before it leaves it missing."""
_TOKENS_OF_A_VERDICT = 60
_THINKING_TOKENS = 1_000


class Judgement(BaseModel):
    """What has been paid for so far, about one picture."""

    question: str
    """A digest of the judge, its instructions, the rubric and the pictures."""
    findings: dict[str, CriterionVerdict] = {}
    cost: float | None = 0.0
    server: Server | None = None
    served: list[str] = []
    unusable_reply: str | None = None
    """The last reply that left out a verdict, for whoever wonders why it is missing."""
    error: str | None = Field(default=None, exclude=True)
    """Why some criterion has no verdict."""
    paused: bool = Field(default=False, exclude=True)


@dataclass(frozen=True)
class Judge:
    spec: AgentSpec
    caps: Caps
    batch_size: int | None = None
    server: Server | None = None

    @property
    def name(self) -> str:
        """The model, with any settings that could change its verdicts."""
        settings = [f"effort {self.spec.effort}"] if self.spec.effort else []
        settings += [f"body {digest_of(self.spec.extra_body)[:8]}"] if self.spec.extra_body else []
        name = self.spec.label or self.spec.name
        return f"{name} ({', '.join(settings)})" if settings else name

    def preflight(self) -> None:
        asyncio.run(Client(self.spec).preflight())

    def checked(self, work: Iterable[tuple[JudgeQuestion, Path]]) -> Self:
        """Raise `InputError` if the model is out of reach, or another gave the verdicts."""
        self.preflight()
        stored = [(question, self._stored(question, store)) for question, store in work]
        checking = checked_server(
            self.spec,
            [StoredWork(judgement.server, judgement.served) for _, judgement in stored],
            name=self.name,
            has_work_left=any(_missing(question.leaves, judged) for question, judged in stored),
        )
        return replace(self, server=asyncio.run(checking))

    def judge(self, question: JudgeQuestion, store: Path) -> Judgement:
        """Ask only about the criteria for which `store` holds no verdict yet."""
        store.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(store.with_suffix(".lock")):
            judgement = self._stored(question, store)
            try:
                asyncio.run(self._ask(question, judgement, store))
            except (AgentError, PausedError) as error:
                judgement.error, judgement.paused = describe(error), isinstance(error, PausedError)
        if not judgement.error and (missing := _missing(question.leaves, judgement)):
            judgement.error = (
                f"{self.name} gave no verdict on {len(missing)} of {len(question.leaves)} "
                "criteria; run the command again to ask for those, perhaps with --batch-size 10."
            )
        return judgement

    def estimate(self, question: JudgeQuestion, store: Path) -> float | None:
        """The dollars that `judge` would still spend, or None if the price is unknown."""
        cost: float | None = 0.0
        for batch in self._batches(_missing(question.leaves, self._stored(question, store))):
            text = question.instructions + criteria_text(question.rubric, batch)
            pictures = 1 + (question.target is not None) + len(crops_for(batch)) / 2
            reply = _THINKING_TOKENS + _TOKENS_OF_A_VERDICT * len(batch)
            cost = add_costs(cost, self._cost(len(text), pictures, reply))
        return cost

    def typical_cost(self) -> float | None:
        """Of judging one picture by a rubric that is not written yet."""
        return self._cost(8_000, 4, _THINKING_TOKENS + 24 * _TOKENS_OF_A_VERDICT)

    def cost_of(self, prompt: Prompt, output_tokens: int) -> float | None:
        texts = [item for item in prompt.contents() if isinstance(item, str)]
        return self._cost(sum(map(len, texts)), len(prompt.contents()) - len(texts), output_tokens)

    def check_not_filtered(self, turn: Turn) -> None:
        """The same request would only be refused again, and billed again."""
        if ending_of(turn) == "content_filter":
            raise AgentError(f"A content filter refused the reply of {self.name}.")

    def _cost(self, characters: int, pictures: float, output_tokens: int) -> float | None:
        client = Client(self.spec)
        sent = characters / CHARACTERS_IN_A_TOKEN + pictures * client.tokens_of_a_picture
        return client.cost_of(Tokens(input=round(sent), output=output_tokens))

    async def _ask(self, question: JudgeQuestion, judgement: Judgement, store: Path) -> None:
        """One batch after another, so that all but the first find the pictures in a cache."""
        client = Client(self.spec)

        async def keep(asked: Sequence[Leaf], turn: Turn) -> None:
            text = "" if ending_of(turn) == "content_filter" else turn.text
            judgement.findings |= read_findings(text, {leaf.id for leaf in asked})
            judgement.cost = add_costs(judgement.cost, turn.cost)
            judgement.served = sorted({*judgement.served, turn.served or client.endpoint.model})
            judgement.server = self.server
            if _missing(asked, judgement):
                judgement.unusable_reply = turn.text[:2000].encode(errors="replace").decode()
            write_atomically(store, judgement.model_dump_json())

        try:
            for batch in self._batches(_missing(question.leaves, judgement)):
                for attempt in range(ASKS):
                    if wanted := _missing(batch, judgement):
                        key = judgement.question[:32]
                        prompt = question.prompt(wanted, again=attempt > 0, key=key)
                        turn = await client.ask(prompt, self.caps, partial(keep, wanted))
                        self.check_not_filtered(turn)
        finally:
            await client.close()

    def _stored(self, question: JudgeQuestion, store: Path) -> Judgement:
        digest = question.digest(self.name)
        with suppress(FileNotFoundError, ValidationError):
            judgement = Judgement.model_validate_json(store.read_bytes())
            if judgement.question == digest:
                return judgement
        return Judgement(question=digest)

    def _batches(self, leaves: Sequence[Leaf]) -> list[Sequence[Leaf]]:
        if not leaves:
            return []
        size = math.ceil(len(leaves) / math.ceil(len(leaves) / (self.batch_size or BATCH_SIZE)))
        return [leaves[start : start + size] for start in range(0, len(leaves), size)]


def add_costs(one: float | None, other: float | None) -> float | None:
    return None if one is None or other is None else one + other


def _missing(leaves: Sequence[Leaf], judgement: Judgement) -> list[Leaf]:
    return [leaf for leaf in leaves if leaf.id not in judgement.findings]
