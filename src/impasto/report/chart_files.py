"""Charts as files for a paper: SVG and PDF, with their data as CSV."""

import io
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from textwrap import fill
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from impasto.errors import InputError
from impasto.files import check_new, slug, write_atomically
from impasto.report.boards import Board
from impasto.report.charts import Axis, Chart, Series
from impasto.report.contact_sheet import contact_sheet, sheets_of
from impasto.report.findings import findings_of
from impasto.report.findings.panels import Panel
from impasto.report.standings import Standings
from impasto.report.standings_charts import cost_chart, ranking_chart
from impasto.report.summary import provenance_of
from impasto.report.tables import csv_of, summary_as_csv
from impasto.text import printable

# The light colours and the shapes of the pages.
_COLOURS = ("#b8452a", "#39679c", "#a87412", "#3c7d62", "#83568f", "#2a7f8c", "#b04f77", "#756c60")
_SHAPES = "osD^v"
_SOFT, _RULE = "#6a6258", "#e2dbce"
_WIDTH = 5.5
"""In inches: the text of a one-column paper."""
_STYLE: Any = {
    "font.size": 8,
    "text.parse_math": False,
    "pdf.fonttype": 42,
    "svg.hashsalt": "impasto",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.edgecolor": _SOFT,
    "axes.axisbelow": True,
    "grid.color": _RULE,
    "grid.linewidth": 0.6,
    "xtick.color": _SOFT,
    "ytick.left": False,
    "legend.frameon": False,
}

Export = tuple[str, Callable[[], Figure] | None, tuple[str, ...], str | None]
"""A name, what draws it, the formats to draw it in, and its data as CSV."""


def write_charts(boards: Sequence[Board], out: Path, overwrite: bool) -> Iterator[Path]:
    """Yields each file. Nothing is written if any would replace a file unasked."""
    if out.is_file():
        raise InputError(f"{out} is a file; the charts need a folder.")
    tables = [Standings(board) for board in boards]
    named: dict[str, Export] = {}
    for export in _exports(tables):
        stem = slug(export[0], 100)
        names = (stem if n == 1 else f"{stem}-{n}" for n in count(1))
        name = next(name for name in names if name not in named)
        named[name] = export
    for name, (_, _, formats, data) in named.items():
        for suffix in (*formats, *["csv"] * (data is not None)):
            check_new(out / f"{name}.{suffix}", overwrite)
    provenance = printable(" ".join(line for table in tables for line in provenance_of(table)))
    for name, (title, draw, formats, data) in named.items():
        files = _drawn(draw, formats, printable(title), provenance) if draw else {}
        for suffix, content in (files | ({"csv": data.encode()} if data else {})).items():
            write_atomically(out / f"{name}.{suffix}", content, sync=False)
            yield out / f"{name}.{suffix}"


def _exports(tables: Sequence[Standings]) -> Iterator[Export]:
    yield "summary", None, (), summary_as_csv(tables)
    for table in tables:
        title = table.board.title
        for name, chart in (("ranking", ranking_chart(table)), ("cost", cost_chart(table))):
            if chart:
                yield f"{name}: {title}", partial(_figure, chart), ("svg", "pdf"), _points(chart)
        for number, tasks in enumerate(sheets := sheets_of(table), 1):
            name = f"contact sheet: {title}" + f" {number}" * (len(sheets) > 1)
            yield name, partial(contact_sheet, table, tasks), ("pdf", "png"), None
    for finding in findings_of(None, [table.board for table in tables]):
        for panel in finding.panels:
            name = f"{finding.title}: {panel.caption}"
            if panel.chart:
                yield name, partial(_figure, panel.chart), ("svg", "pdf"), _points(panel.chart)
            if panel.rows:
                yield f"{name} table", None, (), _cells(panel)


def _drawn(
    draw: Callable[[], Figure], formats: Sequence[str], title: str, provenance: str
) -> dict[str, bytes]:
    files = {}
    with rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure = draw()
        for suffix in formats:
            # Without dates, the same results give the same files.
            notes: dict[str, dict[str, str | None]] = {
                "pdf": {"Subject": provenance, "CreationDate": None},
                "svg": {"Description": provenance, "Date": None},
                "png": {"Description": provenance},
            }
            file = io.BytesIO()
            figure.savefig(file, format=suffix, dpi=250, metadata={"Title": title, **notes[suffix]})
            files[suffix] = file.getvalue()
    return files


def _figure(chart: Chart) -> Figure:
    names = [fill(printable(series.name), 80) for series in chart.series]
    has_legend = {series.name for series in chart.series} != set(chart.up.ticks.values())
    has_legend &= chart.kind != "rows" or len(names) > 1
    columns = min(len(names), max(1, 88 // (8 + max(map(len, names)))))
    legend_lines = sum(name.count("\n") + 1 for name in names) / columns + 1
    height = chart.height / 100 * (1.2 if chart.kind == "rows" else 1)
    figure = Figure((_WIDTH, height + 0.16 * legend_lines * has_legend), layout="constrained")
    axes = figure.add_subplot()
    if chart.across.logarithmic:
        axes.set_xscale("log")
    handles = [_plot(axes, chart, series) for series in chart.series]
    for (name, value), (_, y, label) in zip(
        sorted(chart.levels, key=lambda level: level[1]), chart.ruled(), strict=True
    ):
        axes.axhline(value, color=_SOFT, linewidth=0.7, linestyle=(0, (3, 4)))
        place, lift = (chart.across.ends[1], value), (0, 0.65 * (y - label))
        axes.annotate(
            printable(name), place, lift, textcoords="offset points", ha="right", color=_SOFT
        )
    for axis, described in ((axes.xaxis, chart.across), (axes.yaxis, chart.up)):
        labels = [fill(printable(text), 36) for text in described.ticks.values()]
        axis.set_ticks(list(described.ticks), labels)
    axes.minorticks_off()
    axes.set_xlim(chart.across.ends)
    axes.set_xlabel(chart.across.label)
    axes.set_ylim(chart.up.ends)
    if chart.kind == "rows":
        axes.invert_yaxis()
        for row in list(chart.up.ticks)[::2]:
            axes.axhspan(row - 0.5, row + 0.5, color="#f7f4ee", linewidth=0, zorder=0)
    else:
        axes.set_ylabel(chart.up.label)
    axes.grid(axis="x" if chart.kind == "rows" else "y")
    if has_legend:
        figure.legend(handles, names, loc="outside lower center", ncols=columns)
    return figure


def _plot(axes: Axes, chart: Chart, series: Series) -> Any:
    points, colour = chart.placed(series), _COLOURS[series.marker.colour]
    for point in points:
        if point.interval:
            ends = (
                (point.interval, [point.y] * 2)
                if chart.kind == "rows"
                else ([point.x] * 2, point.interval)
            )
            axes.plot(*ends, color=colour, linewidth=0.8, alpha=0.7)
    (line,) = axes.plot(
        [point.x for point in points],
        [point.y for point in points],
        color=colour,
        linestyle="-" if chart.kind in ("joined", "curves") else "",
        linewidth=1.3,
        marker=_SHAPES[series.marker.shape],
        markersize=5.5,
        markeredgecolor="white",
        markeredgewidth=0.5,
        markevery=[-1] if chart.kind == "curves" else None,
        clip_on=False,
    )
    return line


def _points(chart: Chart) -> str:
    def value(axis: Axis, number: float) -> float | str:
        return axis.ticks[number] if axis.is_named else number

    records = [
        {"series": series.name}
        | {
            chart.across.label: value(chart.across, point.x),
            chart.up.label: value(chart.up, point.y),
        }
        | dict(zip(("low", "high"), point.interval or (), strict=False))
        for series in chart.series
        for point in series.points
    ]
    levels = [
        {"series": name, chart.across.label: 0, chart.up.label: height}
        for name, height in chart.levels
    ]
    return csv_of([*records, *levels])


def _cells(panel: Panel) -> str:
    return csv_of(
        [
            {
                panel.columns[0]: name,
                "column": column,
                "value": cell.result.mean * cell.score.factor,
            }
            | {
                end: value * cell.score.factor
                for end, value in zip(("low", "high"), cell.result.interval or (), strict=False)
            }
            | {"tasks": cell.result.tasks, "note": cell.note}
            for name, cells in panel.rows.items()
            for column, cell in zip(panel.columns[1:], cells, strict=True)
            if cell.result
        ]
    )
