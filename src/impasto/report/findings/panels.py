"""The parts that a finding is shown with."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from impasto.report.boards import Board, means_of
from impasto.report.charts import Chart, Point, Series
from impasto.report.entries import Entry
from impasto.report.scores import Score
from impasto.report.statistics import Estimate


@dataclass(frozen=True)
class Cell:
    score: Score
    result: Estimate | None
    signed: bool = False
    """A difference or a correlation, which has no bar and is stressed if it is clear of zero."""
    example: Entry | None = None
    """An episode that shows it."""
    note: str | None = None
    """Stands under the number, in place of its interval or its number of tasks."""

    @property
    def example_key(self) -> str | None:
        return self.example.key if self.example else None


@dataclass(frozen=True)
class Panel:
    caption: str
    columns: Sequence[str] = ()
    """The first heads the rows' names."""
    rows: Mapping[str, Sequence[Cell]] = field(default_factory=dict)
    chart: Chart | None = None
    pictures: Sequence[tuple[str, Entry, str]] = ()
    """A heat map's path in the site, one of the episodes behind it, and a caption."""
    note: str = ""


@dataclass(frozen=True)
class Finding:
    title: str
    about: str
    needs: str
    panels: Sequence[Panel]
    terms: Sequence[str] = ()
    """Entries of the glossary to print beside it."""


def drawers(board: Board) -> dict[str, list[Entry]]:
    """Each agent's scored episodes. There is nothing to find out about `blank`."""
    scored = {a: [e for e in own if e.scored] for a, own in board.agents.items() if a != "blank"}
    return {agent: entries for agent, entries in scored.items() if entries}


def cell(
    entries: Sequence[Entry], score: Score, value: Callable[[Entry], float | None] | None = None
) -> Cell:
    result = score.estimate(means_of(entries, value or score.name))
    read = value or (lambda entry: entry.row.scores.get(score.name))
    known = [(own, entry) for entry in entries if entry.scored and (own := read(entry)) is not None]
    if result is None:
        return Cell(score, None)
    # A rate is shown by an episode that counts towards it, and a mean by the nearest episode.
    wanted = 1 if score.is_rate and result.mean else result.mean
    return Cell(score, result, example=min(known, key=lambda pair: abs(pair[0] - wanted))[1])


def series_of(board: Board, agent: str, cells: Sequence[Cell], rows: bool = False) -> Series:
    """A point for each category that has a result."""
    points = []
    for place, each in enumerate(cells):
        if each.result:
            x, y = (each.result.mean, place) if rows else (place, each.result.mean)
            points.append(Point(x, y, each.result.interval, each.example_key))
    return Series(agent, board.markers[agent], points)


def transposed(
    names: Sequence[str], columns: Mapping[str, Sequence[Cell]]
) -> dict[str, list[Cell]]:
    return {name: [cells[n] for cells in columns.values()] for n, name in enumerate(names)}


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
