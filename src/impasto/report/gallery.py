"""The gallery's data: a row for each task, with its drawings."""

from collections.abc import Sequence
from typing import Any

from impasto.report.boards import Board
from impasto.report.entries import Entry
from impasto.report.statistics import grouped

_SHOWCASE = 4


def gallery_rows(boards: Sequence[Board]) -> list[dict[str, Any]]:
    """Works with a credit come first. Within a row, agents keep one order and references end it."""
    placed = [
        (entry.subject, (entry, _tile(board, agent, entry)))
        for board in boards
        for agent, entries in board.agents.items()
        for entry in entries
    ]
    rows = []
    for subject, drawings in grouped(placed).items():
        first = max((entry for entry, _ in drawings), key=lambda entry: entry.has_target)
        drawings.sort(
            key=lambda pair: (
                pair[0].is_reference,
                pair[1]["agent"] == "blank",
                pair[1]["medium"],
                pair[1]["agent"],
                pair[1]["repeat"],
            )
        )
        rows.append(
            {
                "subject": subject,
                "title": first.row.title,
                "task": first.row.task,
                "suite": first.row.suite or "Own tasks",
                "size": first.row.size,
                "target": first.target if first.has_target else None,
                "credit": first.credit,
                "url": first.url,
                "labels": {
                    name: str(value)
                    for name, value in first.row.labels.items()
                    if name not in ("figure", "difficulty")
                },
                "drawings": [tile for _, tile in drawings],
            }
        )
    return sorted(
        rows, key=lambda row: (not row["credit"], bool(row["labels"]), row["suite"], row["task"])
    )


def showcase(boards: Sequence[Board]) -> list[tuple[str, Entry]]:
    """Each board's best drawings, of different tasks where there are enough, with their agents."""
    candidates = [
        (board, agent, entry)
        for board in boards
        for agent, entries in board.agents.items()
        for entry in entries
        if entry.has_picture
        and entry.row.status == "finished"
        and agent != "blank"
        and entry.row.scores.get("count_correct") is None
    ]
    chosen: list[tuple[Board, str, Entry]] = []

    def appeal(candidate: tuple[Board, str, Entry]) -> tuple[float, ...]:
        board, _, entry = candidate
        score = entry.row.scores.get(board.score.name) if board.score else None
        return (
            all(entry.subject != other.subject for _, _, other in chosen),
            "figure" not in entry.row.labels,
            not entry.is_reference,
            -sum(board is other for other, _, _ in chosen),
            score / board.score.top if score and board.score else 0,
        )

    while candidates and len(chosen) < _SHOWCASE:
        chosen.append(max(candidates, key=appeal))
        candidates = [candidate for candidate in candidates if candidate is not chosen[-1]]
    return [(agent, entry) for _, agent, entry in chosen]


def medium_of(board: Board) -> str:
    """What the gallery's filter calls it."""
    return f"{board.medium}, table {board.number}" if board.differs else board.medium


def _tile(board: Board, agent: str, entry: Entry) -> dict[str, Any]:
    row, score = entry.row, board.score
    value = row.scores.get(score.name) if score else None
    return {
        "key": entry.key,
        "agent": agent,
        "medium": medium_of(board),
        "repeat": row.repeat,
        "status": row.status,
        "order": value if value is None or (score and score.higher_is_better) else -value,
        "likeness": row.scores.get("likeness"),
        "picture": entry.has_picture,
        "score": f"{score.label} {score.text(value)}" if score and value is not None else "",
    }
