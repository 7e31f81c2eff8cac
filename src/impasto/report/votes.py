"""Blind votes: offering a pair of drawings, and keeping what was chosen."""

import os
import secrets
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from impasto.report.boards import Board
from impasto.report.entries import Entry
from impasto.report.statistics import grouped

VOTES = "votes.jsonl"
_CANDIDATES = 12
_MOST_OPEN_BALLOTS = 1000

Choice = Literal["left", "right", "tie"]


class Vote(BaseModel, frozen=True):
    at: datetime
    task: str
    left: str
    """An episode's id."""
    right: str
    choice: Choice


@dataclass(frozen=True)
class Ballot:
    token: str
    left: Entry
    right: Entry


def read_votes(run: Path) -> list[Vote]:
    """A line that a crash tore is passed over."""
    votes = []
    with suppress(FileNotFoundError):
        for line in (run / VOTES).read_bytes().splitlines():
            with suppress(ValidationError):
                votes.append(Vote.model_validate_json(line.removeprefix(b"\xef\xbb\xbf")))
    return votes


class BallotBox:
    """The voter is given only a random token, so nothing in the page can name an agent."""

    def __init__(self, run: Path) -> None:
        self._run = run
        self._chance = secrets.SystemRandom()
        self._seen = Counter(frozenset((vote.left, vote.right)) for vote in read_votes(run))
        self.open: dict[str, Ballot] = {}

    @property
    def count(self) -> int:
        return self._seen.total()

    def offer(self, boards: Sequence[Board]) -> Ballot | None:
        """Two agents' drawings of one task, in a random order. Pairs seen least come first."""
        # Nobody needs to be asked about an empty page, unless there is nothing else to ask.
        drawers = [{a: own for a, own in board.agents.items() if a != "blank"} for board in boards]
        contests = [contest for agents in drawers for contest in _contests(agents)]
        contests = contests or [contest for board in boards for contest in _contests(board.agents)]
        if not contests:
            return None
        pairs = [
            [self._chance.choice(repeats) for repeats in self._chance.sample(contest, 2)]
            for contest in self._chance.choices(contests, k=_CANDIDATES)
        ]
        left, right = min(pairs, key=lambda pair: self._seen[frozenset(e.row.id for e in pair)])
        ballot = Ballot(secrets.token_hex(16), left, right)
        self.open[ballot.token] = ballot
        if len(self.open) > _MOST_OPEN_BALLOTS:
            del self.open[next(iter(self.open))]
        return ballot

    def cast(self, token: str, choice: Choice) -> bool:
        """False if the ballot is unknown or has been used."""
        if (ballot := self.open.get(token)) is None:
            return False
        left, right = ballot.left.row, ballot.right.row
        vote = Vote(
            at=datetime.now(UTC), task=left.task, left=left.id, right=right.id, choice=choice
        )
        with (self._run / VOTES).open("a+b", buffering=0) as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - 1))
            after_a_tear = b"" if file.read(1) in (b"", b"\n") else b"\n"
            file.write(after_a_tear + vote.model_dump_json().encode() + b"\n")
            os.fsync(file.fileno())
        del self.open[token]
        self._seen[frozenset((left.id, right.id))] += 1
        return True


def _contests(entries: dict[str, list[Entry]]) -> list[list[list[Entry]]]:
    """For each task that two agents drew, each agent's repeats."""
    drawn = grouped(
        (entry.row.task, (agent, entry))
        for agent, own in entries.items()
        for entry in own
        if entry.scored and entry.has_picture and entry.row.scores.get("count_correct") is None
    )
    contests = (list(grouped(drawings).values()) for drawings in drawn.values())
    return [contest for contest in contests if len(contest) > 1]
