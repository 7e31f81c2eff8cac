"""A contact sheet: a row for each target, and a column for each agent."""

from textwrap import fill, shorten

from matplotlib.figure import Figure
from PIL import Image

from impasto.core.episode import FINAL_PNG
from impasto.report.entries import Entry
from impasto.report.pictures import own_picture
from impasto.report.standings import Standings
from impasto.text import printable

TASKS_ON_A_SHEET, MOST_SHEETS = 8, 25
_SIDE, _GAP, _CAPTION = 1.3, 0.08, 0.3
"""In inches."""
_PIXELS = 320
_SOFT = "#6a6258"


def sheets_of(table: Standings) -> list[list[str]]:
    """The tasks of each sheet."""
    tasks = sorted({entry.row.task for entry in table.board.entries if entry.scored})
    starts = range(0, len(tasks), TASKS_ON_A_SHEET)
    return [tasks[start : start + TASKS_ON_A_SHEET] for start in starts][:MOST_SHEETS]


def contact_sheet(table: Standings, tasks: list[str]) -> Figure:
    """Of several repeats it shows the first that was scored, and never the best."""
    lines = [line for line in table.lines if line.name != "blank"] or table.lines
    headings = [fill(printable(name), 22) for name in ("Target", *(line.name for line in lines))]
    examples = {entry.row.task: entry for entry in table.board.entries}
    sizes = [examples[task].row.size for task in tasks]
    heights = [_SIDE * height / max(width, height) for width, height in sizes]
    top = 0.16 + 0.125 * max(heading.count("\n") + 1 for heading in headings)
    whole = _GAP + len(headings) * (_SIDE + _GAP), top + sum(heights) + _CAPTION * len(tasks)
    figure = Figure(whole)

    def write(column: int, down: float, text: str, **style: str) -> None:
        x = (_GAP + column * (_SIDE + _GAP) + _SIDE / 2) / whole[0]
        figure.text(x, 1 - down / whole[1], text, fontdict={"ha": "center", **style})

    def paste(column: int, down: float, height: float, entry: Entry, file: str) -> None:
        if (pixels := own_picture(entry.folder, file)) is None:
            return
        image, left = Image.fromarray(pixels), _GAP + column * (_SIDE + _GAP)
        image.thumbnail((_PIXELS, _PIXELS), Image.Resampling.LANCZOS)
        box = left / whole[0], 1 - (down + height) / whole[1], _SIDE / whole[0], height / whole[1]
        axes = figure.add_axes(box, xticks=[], yticks=[])
        axes.imshow(image, interpolation="lanczos")
        axes.spines[:].set(visible=True, color="#d8d0c2", linewidth=0.5)

    for column, heading in enumerate(headings):
        write(column, top - 0.06, heading, va="bottom", size="7")
    for task, height in zip(tasks, heights, strict=True):
        paste(0, top, height, examples[task], "target.png")
        title = fill(shorten(printable(examples[task].row.title), 50, placeholder="…"), 28)
        write(0, top + height + 0.04, title, va="top", size="6", style="italic")
        for column, line in enumerate(lines, 1):
            own = [entry for entry in line.entries if entry.row.task == task]
            entry = min(own, key=lambda e: (not e.scored, e.row.repeat), default=None)
            if entry and entry.scored:
                paste(column, top, height, entry, FINAL_PNG)
            caption = _caption(table, entry)
            write(column, top + height + 0.04, caption, va="top", size="6", color=_SOFT)
        top += height + _CAPTION
    return figure


def _caption(table: Standings, entry: Entry | None) -> str:
    if entry is None:
        return "not set"
    value = entry.row.scores.get(table.score.name) if table.score else None
    said = (
        [f"{table.score.label} {table.score.text(value)}"]
        if table.score and value is not None
        else []
    )
    return ", ".join(said + [entry.row.status] * (entry.row.status != "finished"))
