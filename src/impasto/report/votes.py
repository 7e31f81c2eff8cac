"""Blind votes: offering a pair of drawings, and keeping what was chosen."""

import os
import secrets
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import combinations, product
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
    voter: str = ""
    withdrawn: bool = False
    """A line with this set takes back the vote that it repeats, wherever in the file that is."""


@dataclass(frozen=True)
class Ballot:
    token: str
    left: Entry
    right: Entry
    is_repeat: bool = False
    """Whether the voter has voted on this pair before."""


def read_votes(*runs: Path) -> list[Vote]:
    """A line counts once, however many files hold it. One that a crash tore is passed over."""
    lines: dict[Vote, None] = {}
    for run in runs:
        with suppress(FileNotFoundError):
            # Votes are written in ASCII, so this also reads files that PowerShell joined as UTF-16.
            for line in (run / VOTES).read_bytes().replace(b"\0", b"").splitlines():
                with suppress(ValidationError):
                    lines[Vote.model_validate_json(line.lstrip(b"\xef\xbb\xbf\xff\xfe"))] = None
    return [vote for vote in lines if _withdrawal(vote) not in lines]


def usable_votes(votes: Sequence[Vote], boards: Sequence[Board]) -> list[Vote]:
    """Those between two agents of one table."""
    drawers = [{e.row.id: a for a, own in board.agents.items() for e in own} for board in boards]
    return [
        vote
        for vote in votes
        if any(len({ids.get(vote.left), ids.get(vote.right)} - {None}) == 2 for ids in drawers)
    ]


class BallotBox:
    """The voter is given only a random token, so nothing in the page can name an agent."""

    def __init__(self, run: Path) -> None:
        self._run = run
        self._chance = secrets.SystemRandom()
        self.votes = read_votes(run)
        self.open: dict[str, Ballot] = {}
        self._cast: dict[str, tuple[Ballot, Vote]] = {}

    def offer(self, boards: Sequence[Board], voter: str = "") -> Ballot | None:
        """Two agents' drawings of one task, in a random order.

        Pairs with few votes come first, and none comes again while the voter has others to see.
        """
        # Nobody needs to be asked about an empty page, unless there is nothing else to ask.
        drawers = [{a: own for a, own in board.agents.items() if a != "blank"} for board in boards]
        contests = [contest for agents in drawers for contest in _contests(agents)]
        contests = contests or [contest for board in boards for contest in _contests(board.agents)]
        if not contests:
            return None
        votes = Counter(frozenset((vote.left, vote.right)) for vote in self.votes)
        own = {frozenset((vote.left, vote.right)) for vote in self.votes if vote.voter == voter}
        sample: list[Sequence[Entry]] = [
            [self._chance.choice(repeats) for repeats in self._chance.sample(contest, 2)]
            for contest in self._chance.choices(contests, k=_CANDIDATES)
        ]
        pair = min(sample, key=lambda pair: (_ids(pair) in own, votes[_ids(pair)]))
        if _ids(pair) in own:
            pair = next((other for other in _pairs(contests) if _ids(other) not in own), pair)
        left, right = self._chance.sample(pair, 2)
        return self._opened(Ballot(secrets.token_hex(16), left, right, _ids(pair) in own))

    def cast(self, token: str, choice: Choice, voter: str = "") -> bool:
        """False if the ballot is unknown or has been used."""
        if (ballot := self.open.get(token)) is None:
            return False
        left, right = ballot.left.row, ballot.right.row
        sides = {"task": left.task, "left": left.id, "right": right.id}
        vote = Vote.model_validate(
            sides | {"at": datetime.now(UTC), "choice": choice, "voter": voter}
        )
        self._append(vote)
        self._cast[token] = self.open.pop(token), vote
        self.votes.append(vote)
        return True

    def withdraw(self, token: str) -> Ballot | None:
        """Take back a vote, and open its ballot again."""
        if token not in self._cast:
            return None
        self._append(_withdrawal(self._cast[token][1]))
        ballot, vote = self._cast.pop(token)
        self.votes.remove(vote)
        return self._opened(ballot)

    def _opened(self, ballot: Ballot) -> Ballot:
        self.open[ballot.token] = ballot
        if len(self.open) > _MOST_OPEN_BALLOTS:
            del self.open[next(iter(self.open))]
        return ballot

    def _append(self, vote: Vote) -> None:
        with (self._run / VOTES).open("a+b", buffering=0) as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - 1))
            after_a_tear = b"" if file.read(1) in (b"", b"\n") else b"\n"
            line = vote.model_dump_json(exclude_defaults=True, ensure_ascii=True)
            file.write(after_a_tear + line.encode() + b"\n")
            os.fsync(file.fileno())


def _withdrawal(vote: Vote) -> Vote:
    return vote.model_copy(update={"withdrawn": True})


def _ids(pair: Sequence[Entry]) -> frozenset[str]:
    return frozenset(entry.row.id for entry in pair)


def _pairs(contests: list[list[list[Entry]]]) -> Iterator[Sequence[Entry]]:
    for contest in contests:
        for ours, theirs in combinations(contest, 2):
            yield from product(ours, theirs)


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
