"""The one summary of a run. The terminal, JSON, CSV, Markdown and the site all print it."""

from collections.abc import Sequence
from typing import Any

from impasto.report.boards import Choices, boards_of
from impasto.report.entries import Entry
from impasto.report.standings import Line, Standings
from impasto.runs.results import Row


def summary_of(rows: Sequence[Row], choices: Choices | None = None) -> list[Standings]:
    entries = [Entry.of_row(row, row.episode) for row in rows]
    return [Standings(board) for board in boards_of(entries, choices)]


def summary_rows(tables: Sequence[Standings]) -> list[dict[str, Any]]:
    """A row for each line. A score is the mean over tasks of the mean over repeats."""
    return [
        _row(number, table, line) for number, table in enumerate(tables, 1) for line in table.lines
    ]


def _row(number: int, table: Standings, line: Line) -> dict[str, Any]:
    board, first = table.board, line.entries[0].row
    results = {name: table.mean(line, score) for name, score in board.scores.items()}
    return {
        "table": number,
        "suite": board.suite,
        "medium": board.medium,
        "labels": board.labels,
        "conditions": board.conditions,
        "headline": table.score and table.score.name,
        "rank": line.rank or None,
        "agent": line.name,
        "model": first.model,
        "served": line.served,
        "harness": first.harness,
        "harness_version": first.harness_version,
        "settings": {name: value for name, value in first.settings.items() if name != "program"},
        "tasks": line.tasks,
        "episodes": len(line.entries),
        "statuses": dict(line.statuses),
        "truncated": line.truncated,
        "scores": {name: result and result.mean for name, result in results.items()},
        "intervals": {n: list(r.interval) for n, r in results.items() if r and r.interval},
        "cost": line.cost,
        "total_cost": line.total_cost,
        "tokens": line.tokens,
        "steps": line.mean("steps"),
        "seconds": line.mean("seconds"),
        "versions": {
            name: value for name, value in board.facts.items() if name.endswith("version")
        },
    }
