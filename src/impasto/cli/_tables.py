"""Tables and JSON on standard output."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import TYPE_CHECKING, Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

if TYPE_CHECKING:
    from impasto.runs.results import Row

STATUS_STYLES = {
    "finished": "green",
    "forfeit": "yellow",
    "filtered": "magenta",
    "error": "red",
    "paused": "cyan",
}

_SCORE_COLUMNS = {
    "likeness": ("Likeness", "{:.3f}"),
    "ssim": ("SSIM (flat)", "{:.3f}"),
    "rmse": ("RMSE (flat)", "{:.1f}"),
    "stroke_f": ("Stroke F", "{:.3f}"),
    "count_correct": ("Count correct", "{:.2f}"),
    "location_f": ("Location F", "{:.3f}"),
    "visual": ("Visual", "{:.1f}"),
    "editability": ("Editability", "{:.0%}"),
}


def printable(text: str) -> str:
    """Without control characters, by which a model's text could command the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]+", " ", text)


def dollars(cost: float | None) -> str:
    if cost is None:
        return "unknown"
    return f"${cost:.4f}" if 0 < cost < 0.1 else f"${cost:,.2f}"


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


def print_summary(rows: Sequence["Row"]) -> None:
    """A line for each agent in each suite and medium, with means over its scored episodes."""
    groups: dict[tuple[str, ...], list[Row]] = defaultdict(list)
    for row in rows:
        groups[row.suite or "", row.medium, *_told_apart(row)].append(row)
    scored = [name for name in _SCORE_COLUMNS if any(r.scores.get(name) is not None for r in rows)]
    lines = [
        [
            *(key[0] or "–", key[1], key[2], _statuses(group)),
            *(_mean(group, name) for name in scored),
            dollars(
                None if any(r.cost is None for r in group) else sum(r.cost or 0 for r in group)
            ),
        ]
        for key, group in sorted(groups.items())
    ]
    headings = [_SCORE_COLUMNS[name][0] for name in scored]
    print_table(["Suite", "Medium", "Agent", "Episodes", *headings, "Cost"], lines, 4)


def _told_apart(row: "Row") -> tuple[str, ...]:
    """The agent as shown, and what else must be equal for episodes to be averaged."""
    chosen = [str(row.settings[name]) for name in ("policy", "effort") if row.settings.get(name)]
    # A folder of programs is one agent, though it has another program for each task.
    settings = {name: value for name, value in row.settings.items() if name != "program"}
    conditions = [row.harness, settings, row.options, row.medium_version]
    return row.agent + (f" ({', '.join(chosen)})" if chosen else ""), json.dumps(conditions)


def _statuses(rows: Sequence["Row"]) -> str:
    return ", ".join(f"{n} {status}" for status, n in Counter(r.status for r in rows).items())


def _mean(rows: Sequence["Row"], name: str) -> str:
    if name == "visual" and (why_not := _unpoolable_judgements(rows)):
        return why_not

    def shown(score: str) -> str:
        values = [value for row in rows if (value := row.scores.get(score)) is not None]
        return _SCORE_COLUMNS[name][1].format(fmean(values)).removesuffix("%") if values else ""

    flat = shown(f"flat_{name}")
    return (shown(name) or "–") + (f" ({flat})" if flat else "")


def _unpoolable_judgements(rows: Sequence["Row"]) -> str | None:
    judged = [(row.task, row.grades["judge"].basis) for row in rows if "judge" in row.grades]
    if not judged:
        return "not judged"
    if len({basis["judge"] for _, basis in judged}) > 1:
        return "mixed judges"
    rubrics = {(task, basis["rubric"]) for task, basis in judged}
    return "mixed rubrics" if len(rubrics) > len({task for task, _ in judged}) else None
