"""Tables and JSON on standard output."""

import json
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from impasto.text import dollars, printable

if TYPE_CHECKING:
    from impasto.report.boards import Choices
    from impasto.runs.results import Row


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=1))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]], text_columns: int) -> None:
    """Columns after the first `text_columns` hold numbers. No cell is ever cut short."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for index, heading in enumerate(headings):
        is_text = index < text_columns
        table.add_column(heading, justify="left" if is_text else "right", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    console = Console(highlight=False)
    (console if console.is_terminal else Console(highlight=False, width=400)).print(table)


def print_summary(rows: Sequence["Row"], choices: "Choices | None" = None) -> None:
    """The leaderboard's tables, and what everything cost."""
    from impasto.report.summary import summary_of
    from impasto.report.tables import GAP_NOTE, heading_of

    for table in summary_of(rows, choices):
        board, columns = table.board, table.columns
        judge = [f"judged by {board.facts['judge']}"] if table.is_judged else []
        ranking = [f"ranked by {table.score.label.lower()}"] if table.score else []
        print(printable(" · ".join([board.title, *board.conditions, *ranking, *judge])))
        lines = [
            [
                line.name,
                ", ".join(f"{count} {status}" for status, count in line.statuses.items()),
                str(line.tasks),
                *(c.text(r.mean if (r := line.scores[c.name]) else None) for c in columns),
                dollars(line.cost) if line.counted else "–",
            ]
            for line in table.lines
        ]
        if table.flat["ssim"]:
            flat = (c.text(r.mean if (r := table.flat.get(c.name)) else None) for c in columns)
            lines.append(["flat colour", "–", "–", *flat, "–"])
        headings = [heading_of(table, column) for column in columns]
        print_table(["Agent", "Episodes", "Tasks", *headings, "Cost per episode"], lines, 2)
        ties = [each.sentence for each in table.neighbours if each.is_tied]
        for note in [*table.cautions(statistics=False), *ties, *[GAP_NOTE] * table.has_gaps]:
            print(printable(note))
        print()
    spent = {
        "Drawing": [row.cost for row in rows],
        "Grading": [note.cost for row in rows for note in row.grades.values()],
    }
    for work, costs in spent.items():
        total, unknown = sum(cost or 0 for cost in costs), costs.count(None)
        if total:
            besides = f", besides {unknown:,} of unknown cost" if unknown else ""
            print(f"{work} cost {dollars(total)} in all{besides}.")
