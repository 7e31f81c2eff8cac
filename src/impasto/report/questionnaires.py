"""Rubrics for a person to answer, one unnamed picture at a time."""

import secrets
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from impasto.core.episode import Episode
from impasto.errors import InputError
from impasto.report.boards import Board
from impasto.report.entries import Entry
from impasto.scoring.rubric_answers import questions, store_answers, stored_answers

_SHOWN = ("id", "dimension", "text", "partly", "unmet", "region")
_MOST_TASKS_WITHOUT_A_RUBRIC = 200
"""One request gives up after so many. The next goes on from there."""


class Questionnaires:
    """As with votes, the page is given only a random token."""

    def __init__(self) -> None:
        self.open: dict[str, Entry] = {}
        self._offered = defaultdict[str, list[str]](list)
        self._without_a_rubric: set[tuple[str, bool]] = set()

    def offer(self, boards: Sequence[Board], voter: str) -> dict[str, Any]:
        """A picture whose rubric the voter has not finished, or nothing.

        Those that have the most judges come first, so that agreement can be measured.
        """
        entries = [
            entry
            for board in boards
            for entry in board.entries
            if entry.row.status == "finished" and entry.has_picture and entry.row.actions
        ]
        secrets.SystemRandom().shuffle(entries)
        turns = {key: turn for turn, key in enumerate(self._offered[voter])}
        entries.sort(key=lambda entry: (turns.get(entry.key, -1), -len(entry.row.judges)))
        limit = len(self._without_a_rubric) + _MOST_TASKS_WITHOUT_A_RUBRIC
        for entry in entries:
            kind = entry.subject, bool(entry.row.judges)
            if kind not in self._without_a_rubric and len(self._without_a_rubric) < limit:
                with suppress(InputError):
                    episode = Episode(entry.folder)
                    if (asked := questions(episode)) is None:
                        self._without_a_rubric.add(kind)
                    elif len(given := stored_answers(episode, voter)) < len(asked["criteria"]):
                        self._offered[voter].append(entry.key)
                        return self._opened(entry, episode, asked) | {"answers": given}
        return {}

    def answer(self, token: str, voter: str, answers: dict[str, str]) -> bool:
        """False if the token is unknown."""
        if entry := self.open.get(token):
            store_answers(Episode(entry.folder), voter, answers)
        return entry is not None

    def _opened(self, entry: Entry, episode: Episode, asked: dict[str, Any]) -> dict[str, Any]:
        self.open[token := secrets.token_hex(16)] = entry
        return {
            "token": token,
            "title": entry.row.title,
            "brief": episode.spec.brief,
            "target": entry.has_target,
            "criteria": [{name: each.get(name) for name in _SHOWN} for each in asked["criteria"]],
        }
