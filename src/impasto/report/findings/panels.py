"""The parts that a finding is shown with."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from impasto.report.boards import Board, means_of
from impasto.report.charts import Chart
from impasto.report.entries import Entry
from impasto.report.scores import Score
from impasto.report.statistics import Estimate


@dataclass(frozen=True)
class Cell:
    score: Score
    result: Estimate | None
    signed: bool = False
    """A difference or a correlation, which has no bar and is stressed if it is clear of zero."""


@dataclass(frozen=True)
class Panel:
    caption: str
    columns: Sequence[str] = ()
    """The first heads the rows' names."""
    rows: Mapping[str, Sequence[Cell]] = field(default_factory=dict)
    chart: Chart | None = None
    shares: Mapping[str, Sequence[float]] = field(default_factory=dict)
    """By agent, a share for each column."""
    pictures: Sequence[tuple[str, Entry, str]] = ()
    """A heat map's path in the site, one of the episodes behind it, and a caption."""
    note: str = ""


@dataclass(frozen=True)
class Finding:
    title: str
    about: str
    needs: str
    panels: Sequence[Panel]


def drawers(board: Board) -> dict[str, list[Entry]]:
    """Each agent's scored episodes. There is nothing to find out about `blank`."""
    scored = {a: [e for e in own if e.scored] for a, own in board.agents.items() if a != "blank"}
    return {agent: entries for agent, entries in scored.items() if entries}


def cell(
    entries: Sequence[Entry], score: Score, value: Callable[[Entry], float | None] | None = None
) -> Cell:
    return Cell(score, score.estimate(means_of(entries, value or score.name)))


def tables(
    caption: str,
    heading: str,
    columns: Sequence[str],
    rows: Mapping[str, Sequence[Cell]],
    chart: Chart | None = None,
) -> list[Panel]:
    """A table without its empty rows, or nothing if all are empty."""
    filled = {name: cells for name, cells in rows.items() if any(each.result for each in cells)}
    return [Panel(caption, [heading, *columns], filled, chart)] if filled else []
