"""Results as CSV and as Markdown."""

import csv
import io
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from impasto.report.entries import Entry
from impasto.report.scores import Score
from impasto.report.standings import AgentResults, Standings
from impasto.report.statistics import Estimate
from impasto.report.summary import provenance_of, summary_rows
from impasto.runs.results import Row
from impasto.text import compact, dollars, duration

GAP_NOTE = "† Some agent lacks this score on some tasks, so the column leaves them out for all."
_FIRST = ("episode", "task", "medium", "agent", "repeat", "status")
_STATUSES = ("forfeit", "filtered", "error", "paused")


def as_csv(rows: Sequence[Row]) -> str:
    """A line for each episode. An empty cell is a missing score or an unknown cost."""
    published = (Entry.of_row(row, Path(row.episode).name).row for row in rows)
    return csv_of([dict.fromkeys(_FIRST) | _flattened(row) for row in published])


def summary_as_csv(tables: Sequence[Standings]) -> str:
    records = summary_rows(tables)
    for record in records:
        record |= {f"label_{name}": value for name, value in record.pop("labels").items()}
        intervals = record.pop("intervals")
        for name, mean in record.pop("scores").items():
            record[f"score_{name}" if name in record else name] = mean
            record |= zip((f"{name}_low", f"{name}_high"), intervals.get(name, ()), strict=False)
    return csv_of(records)


def as_markdown(tables: Sequence[Standings]) -> str:
    return "\n".join(map(_markdown, tables))


def heading_of(standings: Standings, column: Score) -> str:
    return (
        column.label
        + " ↓" * (not column.higher_is_better)
        + "†" * standings.has_fewer_tasks(column)
    )


def csv_of(records: Sequence[dict[str, Any]]) -> str:
    file = io.StringIO()
    columns = list(dict.fromkeys(name for record in records for name in record))
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(_inert, columns))
    writer.writerows([_inert(record.get(name)) for name in columns] for record in records)
    return file.getvalue()


def _flattened(row: Row) -> dict[str, Any]:
    record = row.model_dump(mode="json")
    nested = {name: record.pop(name) for name in ("scores", "tokens", "labels", "grades", "size")}
    record["width"], record["height"] = nested["size"]
    record |= {f"score_{n}" if n in record else n: value for n, value in nested["scores"].items()}
    record |= {f"tokens_{name}": count for name, count in nested["tokens"].items()}
    record |= {f"label_{name}": value for name, value in nested["labels"].items()}
    for metric, note in row.grades.items():
        record[f"{metric}_version"] = note.version
        record |= {f"{metric}_{name}": value for name, value in note.basis.items()}
    return record


def _inert(value: Any) -> Any:
    """Spreadsheets run text that starts like a formula, and terminals obey control characters."""
    if isinstance(value, dict | list):
        value = json.dumps(value)
    if not isinstance(value, str):
        return value
    text = re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _markdown(standings: Standings) -> str:
    columns = standings.columns
    head = [
        "Rank",
        "Agent",
        "Model",
        "Harness",
        "Tasks",
        *(heading_of(standings, c) for c in columns),
    ]
    head += ["Cost per episode", "Tokens", "Cached", "Steps", "Time", *map(str.title, _STATUSES)]
    body = [_cells(line, columns) for line in standings.lines]
    if standings.flat["ssim"]:
        flat = [_estimate(column, standings.flat.get(column.name)) for column in columns]
        body.append(["ref.", "flat colour", "–", "–", "–", *flat, *"–" * 9])
    table = [[*map(_plain, head)], ["---"] * 4 + ["---:"] * (len(head) - 4), *body]
    notes = standings.cautions() + [each.sentence for each in standings.neighbours]
    conditions, *models = provenance_of(standings)
    notes += [GAP_NOTE] * standings.has_gaps + models
    return "\n".join(
        [
            f"## {_plain(standings.board.title)}\n",
            _plain(conditions),
            "Brackets hold 95% intervals over tasks. Cost to Time are means for an episode.\n",
            *(f"| {' | '.join(cells)} |" for cells in table),
            "",
            *(f"- {_plain(note)}" for note in notes),
            "",
        ]
    )


def _cells(line: AgentResults, columns: Sequence[Score]) -> list[str]:
    row, cached = line.entries[0].row, line.cached_share
    return [
        line.rank or ("ref." if line.is_reference else "–"),
        *(
            _plain(text)
            for text in (line.name, row.model or "–", f"{row.harness} {row.harness_version}")
        ),
        str(line.tasks),
        *(_estimate(column, line.scores[column.name]) for column in columns),
        dollars(line.cost),
        compact(line.tokens),
        "–" if cached is None else f"{cached:.0%}",
        compact(line.mean("steps")),
        duration(line.mean("seconds")),
        *(str(line.statuses[status]) for status in _STATUSES),
    ]


def _estimate(score: Score, result: Estimate | None) -> str:
    if result is None or result.interval is None:
        return score.text(result.mean if result else None)
    return "{} ({}, {})".format(*map(score.text, (result.mean, *result.interval)))


def _plain(text: str) -> str:
    one_line = re.sub(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff]+", " ", text)
    escaped = re.sub(r"([\\`*_\[\]|#~$])", r"\\\1", one_line)
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
