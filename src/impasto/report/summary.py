"""The one summary of a run. The terminal, JSON, CSV, Markdown and the site all print it."""

from collections.abc import Sequence
from typing import Any

from impasto.files import digest_of
from impasto.report.boards import Choices, boards_of
from impasto.report.entries import Entry
from impasto.report.standings import AgentResults, Standings
from impasto.runs.results import Row


def summary_of(rows: Sequence[Row], choices: Choices | None = None) -> list[Standings]:
    entries = [Entry.of_row(row, row.episode) for row in rows]
    return [Standings(board) for board in boards_of(entries, choices)]


def summary_rows(tables: Sequence[Standings]) -> list[dict[str, Any]]:
    """A row for each line. A score is the mean over tasks of the mean over repeats."""
    return [
        _row(number, table, line) for number, table in enumerate(tables, 1) for line in table.lines
    ]


def provenance_of(table: Standings) -> list[str]:
    """What a reader needs in order to make the table again, as sentences."""
    board = table.board
    releases = ", ".join(sorted({entry.row.impasto_version for entry in board.entries}))
    dates = " to ".join(dates_of(board.entries)) or "on an unknown date"
    facts = dict.fromkeys([*board.conditions, *board.small_print.split("; ")])
    said = [f"{board.title}, drawn {dates} with Impasto {releases}: {'; '.join(facts)}."]
    for line in table.lines:
        if (row := line.entries[0].row).model:
            served = f", served as {' and '.join(line.served)}" if line.served else ""
            harness = f"{row.harness} {row.harness_version}".strip()
            prompt = prompts_digest(line.entries)
            said.append(f"{line.name}: {row.model}{served}; harness {harness}; prompt {prompt}.")
    return said


def dates_of(entries: Sequence[Entry]) -> list[str]:
    """The first day and the last."""
    days = sorted(e.row.created.date().isoformat() for e in entries if e.row.created)
    return list(dict.fromkeys(days[:1] + days[-1:]))


def prompts_digest(entries: Sequence[Entry]) -> str:
    """The episodes' `prompt_hash` if they share one, or else a digest of them all."""
    hashes = sorted({entry.row.prompt_hash for entry in entries})
    return hashes[0] if len(hashes) == 1 else digest_of(hashes)[:12]


def _row(number: int, table: Standings, line: AgentResults) -> dict[str, Any]:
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
        "comparisons": [
            {
                "with": each.second,
                "lead": each.lead and each.lead.mean,
                "p_holm": each.p,
                "winner": each.winner,
                "more_tasks": each.more_tasks,
            }
            for each in table.comparisons
            if each.first == line.name
        ],
        "dates": dates_of(line.entries),
        "impasto_versions": sorted({entry.row.impasto_version for entry in line.entries}),
        "prompt_hash": prompts_digest(line.entries),
        "versions": {
            name: value for name, value in board.facts.items() if name.endswith("version")
        },
    }
