"""Having a model write the rubric for a picture or a brief, try it, and mend it."""

import asyncio
import logging
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from filelock import FileLock
from pydantic import ValidationError

from impasto.core.agent import AgentError
from impasto.core.caps import PausedError
from impasto.core.events import Turn
from impasto.core.task import Task
from impasto.files import cache_folder, digest_of, slug, write_atomically
from impasto.imaging.fingerprint import Scan
from impasto.judge.asking import Judge, add_costs
from impasto.judge.checks import LIMITS, faults_of
from impasto.judge.choosing import target_of
from impasto.judge.controls import cell_blur
from impasto.judge.draft import draft_schema, rubric_from
from impasto.judge.ontology import ONTOLOGY
from impasto.judge.question import JudgeQuestion, shown
from impasto.judge.rubric import MAX_CROPS, Rubric, first_problem
from impasto.judge.rubric_library import cache_rubric
from impasto.judge.verdicts import CriterionVerdict
from impasto.models.client import Client
from impasto.models.messages import Content, Prompt, UserMessage, ending_of
from impasto.templates import fill

DRAFTS = 3
WRITTEN_AT_ONCE = 8
_TOKENS_OF_A_DRAFT = 4_000

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class WrittenRubric:
    rubric: Rubric
    path: Path
    cost: float | None


def write_rubric(task: Task, author: Judge, version: int = 1) -> WrittenRubric:
    """Write and cache a rubric. Raises `AgentError`, or the caps' `PausedError`.

    Every reply is kept until then, so that a second call goes on where the first stopped.
    """
    writer = _RubricWriter(task, author, version)
    writer.folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(writer.folder.with_suffix(".lock")):
        rubric = writer.write()
        path = cache_rubric(rubric)
        shutil.rmtree(writer.folder)
    return WrittenRubric(rubric, path, writer.cost)


def writing_estimate(task: Task, author: Judge) -> float | None:
    """Two drafts, each tried on two pictures. A brief has none to try it on."""
    picture: list[Content] = [b""] if task.target else []
    prompt = Prompt(_instructions(bool(picture)), [UserMessage(picture)])
    draft, trial = author.cost_of(prompt, _TOKENS_OF_A_DRAFT), author.typical_cost()
    if draft is None or trial is None:
        return None
    return 2 * (draft + 2 * trial) if picture else draft


@dataclass
class _RubricWriter:
    task: Task
    author: Judge
    version: int
    cost: float | None = 0.0
    _counted: set[Path] = field(default_factory=set)

    @cached_property
    def folder(self) -> Path:
        work = digest_of([self._heading, self.author.spec.base_url])[:16]
        return cache_folder() / "rubric-drafts" / f"{slug(self.task.id)}-{work}"

    def write(self) -> Rubric:
        """The first draft with no fault, or else the sound one whose trial went best."""
        tried: list[tuple[list[str], Rubric]] = []
        reply, faults = "", list[str]()
        for number in range(1, DRAFTS + 1):
            reply = self._draft(number, reply, faults)
            try:
                rubric = rubric_from(reply, self._heading)
            except ValueError as error:
                faults = [
                    first_problem(error) if isinstance(error, ValidationError) else str(error)
                ]
                continue
            if faults := faults_of(rubric):
                continue
            if not (faults := list(self._trial_faults(rubric))):
                return rubric
            tried.append((faults, rubric))
        if not tried:
            rejected = self.folder.with_suffix(".rejected.txt")
            write_atomically(rejected, reply.encode(errors="replace"))
            shutil.rmtree(self.folder)
            raise AgentError(
                f"{self.author.name} wrote no valid rubric in {DRAFTS} tries; the last is kept in "
                f"{rejected}. {faults[0]}"
            )
        faults, rubric = min(reversed(tried), key=lambda pair: len(pair[0]))
        failing = ", ".join(dict.fromkeys(fault.split()[0] for fault in faults))
        logger.warning(
            f"After {DRAFTS} drafts, these criteria for {self.task.id} still do not tell the "
            f"picture from its blur: {failing}."
        )
        return rubric

    def _draft(self, number: int, last: str, faults: list[str]) -> str:
        path = self.folder / f"draft-{number}.json"
        if not path.exists():
            target = target_of(self.task)
            content: list[Content] = (
                [f"BRIEF: {self.task.brief}"] if target is None else ["PICTURE:", shown(target)]
            )
            if faults:
                content.append(fill(__package__, "rewrite.md.jinja", draft=last, faults=faults))
            schema = draft_schema(target is not None)
            prompt = Prompt(
                _instructions(target is not None), [UserMessage(content)], schema=schema
            )
            asyncio.run(self._ask(prompt, path))
        turn = Turn.model_validate_json(path.read_bytes())
        self.cost = add_costs(self.cost, turn.cost)
        return turn.text

    async def _ask(self, prompt: Prompt, path: Path) -> None:
        async def keep(turn: Turn) -> None:
            text = turn.text.encode(errors="replace").decode()
            if ending_of(turn) != "content_filter":
                write_atomically(path, Turn(text=text, cost=turn.cost).model_dump_json())

        client = Client(self.author.spec)
        try:
            self.author.check_not_filtered(await client.ask(prompt, self.author.caps, keep))
        finally:
            await client.close()

    def _trial_faults(self, rubric: Rubric) -> Iterator[str]:
        if (target := target_of(self.task)) is None:
            return
        trials = [("picture itself", target, "met"), ("blur", cell_blur(target), "unmet")]
        for name, picture, wanted in trials:
            findings = self._verdicts(JudgeQuestion(rubric, target, picture), name)
            for key, found in findings.items():
                if found.verdict != wanted:
                    yield f"{key} was judged {found.verdict} on the {name}: {found.reason}"

    def _verdicts(self, question: JudgeQuestion, name: str) -> dict[str, CriterionVerdict]:
        store = self.folder / f"{slug(name)}-{digest_of(question.rubric.id)[:12]}.json"
        paid_before = store in self._counted
        judged = self.author.judge(question, store)
        if judged.error:
            raise PausedError(judged.error) if judged.paused else AgentError(judged.error)
        self.cost = add_costs(self.cost, 0 if paid_before else judged.cost)
        self._counted.add(store)
        return judged.findings

    @cached_property
    def _heading(self) -> dict[str, Any]:
        target, title = target_of(self.task), self.task.title.strip()[:200] or self.task.id
        return {
            "name": slug(title),
            "version": self.version,
            "title": title,
            "author": self.author.name,
            "labelling": "model-labelled",
        } | (
            {"brief": self.task.brief}
            if target is None
            else {"fingerprint": Scan(target).fingerprint()}
        )


def _instructions(has_target: bool) -> str:
    terms = {"has_target": has_target, "ontology": ONTOLOGY, "most_crops": MAX_CROPS}
    return fill(__package__, "writer.md.jinja", **terms, **LIMITS)
