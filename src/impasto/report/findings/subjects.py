"""Scores by what was drawn."""

from collections.abc import Sequence

from impasto.report.boards import Board
from impasto.report.charts import Axis, Chart, Point, Series
from impasto.report.entries import Entry
from impasto.report.findings.panels import Cell, Finding, cell, drawers, tables
from impasto.report.scores import Score
from impasto.report.statistics import grouped

_LABELS = ("genre", "material", "tradition", "epoch", "kind", "family")
_MOST_LINES = 8


def tiers(boards: Sequence[Board]) -> Finding:
    panels = []
    for board in boards:
        if board.score and len(levels := _levels(board, "tier")) > 1:
            rows = {
                agent: _cells(own, board.score, "tier", levels)
                for agent, own in drawers(board).items()
            }
            series = [
                Series(
                    agent,
                    [Point(n, each.result.mean) for n, each in enumerate(cells) if each.result],
                )
                for agent, cells in rows.items()
            ]
            across = Axis("Tier", dict(enumerate(levels)))
            chart = (
                Chart(across, Axis.of(board.score), series, joined=True)
                if len(series) <= _MOST_LINES
                else None
            )
            caption = f"{board.title}: {board.score.label}"
            panels += tables(caption, "Agent", [f"Tier {level}" for level in levels], rows, chart)
    about = "Higher tiers are harder. Each tier holds different tasks."
    return Finding("Difficulty", about, "tasks from more than one tier", panels)


def kinds(boards: Sequence[Board]) -> Finding:
    panels = []
    for board in boards:
        for label in _LABELS:
            if board.score and len(levels := _levels(board, label)) > 1:
                columns = {
                    agent: _cells(own, board.score, label, levels)
                    for agent, own in drawers(board).items()
                }
                rows = {
                    level: [cells[n] for cells in columns.values()]
                    for n, level in enumerate(levels)
                }
                panels += tables(
                    f"{board.title}: {board.score.label} by {label}",
                    label.capitalize(),
                    list(columns),
                    rows,
                )
    about = (
        "Scores by a work's genre, material, tradition and epoch, and by a figure's kind of task. "
        "These groups overlap, so a difference between rows need not be caused by the label."
    )
    return Finding(
        "Kinds of work", about, "tasks with differing labels, such as the masterpieces", panels
    )


def _levels(board: Board, label: str) -> list[str]:
    return sorted(
        {str(e.row.labels[label]) for e in board.entries if e.scored and label in e.row.labels}
    )


def _cells(entries: Sequence[Entry], score: Score, label: str, levels: Sequence[str]) -> list[Cell]:
    groups = grouped((str(entry.row.labels.get(label)), entry) for entry in entries)
    return [cell(groups.get(level, []), score) for level in levels]
