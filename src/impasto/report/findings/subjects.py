"""Scores by what was drawn."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from impasto.report.boards import Board, in_natural_order
from impasto.report.charts import Axis, Chart, Marker, Point, Series
from impasto.report.entries import Entry
from impasto.report.findings.panels import (
    Cell,
    Finding,
    cell,
    drawers,
    series_of,
    tables,
    transposed,
)
from impasto.report.scores import Score
from impasto.report.statistics import Estimate, grouped
from impasto.text import counted

_LABELS = ("genre", "material", "tradition", "epoch", "kind", "family")
_COMPOSITION = ("museum", "epoch", "genre")
_MOST_TARGETS = 300
_SHARE = Score("", "Share of works, %", 0, factor=100)


def tiers(boards: Sequence[Board]) -> Finding:
    panels, terms = [], []
    for board in boards:
        if (score := board.score) and len(levels := _levels(board, "tier")) > 1:
            rows = {a: _cells(own, score, "tier", levels) for a, own in drawers(board).items()}
            series = [series_of(board, agent, cells) for agent, cells in rows.items()]
            chart = Chart(Axis.named("Tier", levels), _axis(score, rows), series, "joined")
            caption = f"{board.title}: {score.label}"
            panels += tables(caption, "Agent", [f"Tier {level}" for level in levels], rows, chart)
            terms.append(score.name)
    about = "Higher tiers are harder. Each tier holds different tasks."
    return Finding("Difficulty", about, "tasks from more than one tier", panels, terms)


def kinds(boards: Sequence[Board]) -> Finding:
    panels, terms = [], []
    for board in boards:
        for label in _LABELS:
            if (score := board.score) and len(levels := _levels(board, label)) > 1:
                agents, heading = drawers(board), label.capitalize()
                columns = {a: _cells(own, score, label, levels) for a, own in agents.items()}
                series = [series_of(board, a, cells, rows=True) for a, cells in columns.items()]
                chart = Chart(_axis(score, columns), Axis.named(heading, levels), series, "rows")
                caption = f"{board.title}: {score.label} by {label}"
                panels += tables(caption, heading, [*agents], transposed(levels, columns), chart)
                terms.append(score.name)
    about = (
        "Scores by a work's genre, material, tradition and epoch, and by a figure's family and "
        "kind of task. These groups overlap, so a difference need not be caused by the label."
    )
    needs = "tasks with differing labels, such as the masterpieces"
    return Finding("Kinds of work", about, needs, panels, terms)


def targets(boards: Sequence[Board]) -> Finding:
    panels, terms = [], []
    for board in boards:
        if (score := board.score) is None or len(tasks := _levels(board, "task")) < 2:
            continue
        shown, titles = tasks[:_MOST_TARGETS], {e.row.task: e.row.title for e in board.entries}
        uses = Counter(titles.values())
        names = [titles[t] if uses[titles[t]] == 1 and len(titles[t]) < 80 else t for t in shown]
        columns = {
            agent: [replace(each, note="") for each in _cells(own, score, "task", shown)]
            for agent, own in drawers(board).items()
        }
        note = f"The first {len(shown)} of {len(tasks):,}. `impasto results --csv` has all."
        caption, rows = f"{board.title}: {score.label}", transposed(names, columns)
        found = tables(caption, "Target", list(columns), rows)
        panels += [replace(panel, note=note * (shown != tasks)) for panel in found]
        terms.append(score.name)
    about = "Each agent's score on each task, as the mean of its repeats."
    return Finding("Target by target", about, "more than one scored task", panels, terms)


def composition(boards: Sequence[Board]) -> Finding:
    panels = []
    works = {e.subject: e for board in boards for e in board.entries if "museum" in e.row.labels}
    for suite, own in grouped((entry.row.suite, entry) for entry in works.values()).items():
        for label in _COMPOSITION:
            groups = grouped((str(e.row.labels.get(label, "unknown")), e) for e in own)
            shares = {
                name: (len(alike) / len(own), alike)
                for name, alike in sorted(groups.items(), key=lambda pair: -len(pair[1]))
            }
            rows = {
                name: [
                    Cell(
                        _SHARE,
                        Estimate(share, len(alike)),
                        False,
                        alike[0],
                        counted(len(alike), "work"),
                    )
                ]
                for name, (share, alike) in shares.items()
            }
            points = [Point(share, n) for n, (share, _) in enumerate(shares.values())]
            across, up = Axis.of(_SHARE, [p.x for p in points]), Axis.named(label.title(), [*rows])
            chart = Chart(across, up, [Series("", Marker(), points)], "rows")
            caption = f"{suite or 'Own tasks'} by {label}"
            panels += tables(caption, label.title(), [_SHARE.label], rows, chart) * (len(own) > 1)
    about = "The works in this run, by museum, period and genre."
    return Finding("What was set", about, "several works from museums", panels)


def _axis(score: Score, cells: dict[str, list[Cell]]) -> Axis:
    results = [each.result for own in cells.values() for each in own if each.result]
    return Axis.of(score, [max(result.interval or [result.mean]) for result in results])


def _levels(board: Board, label: str) -> list[str]:
    levels = {str(e.labels[label]) for e in board.entries if e.scored and label in e.labels}
    return sorted(levels, key=in_natural_order)


def _cells(entries: Sequence[Entry], score: Score, label: str, levels: Sequence[str]) -> list[Cell]:
    groups = grouped((str(entry.labels.get(label)), entry) for entry in entries)
    return [cell(groups.get(level, []), score) for level in levels]
