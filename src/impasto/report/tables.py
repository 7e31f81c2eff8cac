"""Results as CSV and as Markdown."""

import csv
import io
import json
import re
from collections.abc import Sequence
from typing import Any

from impasto.report.boards import boards_of
from impasto.report.entries import Entry
from impasto.report.scores import JUDGED, Score, compact, dollars, duration
from impasto.report.standings import Line, Standings
from impasto.report.statistics import Estimate
from impasto.runs.results import Row

_FIRST = ("episode", "task", "medium", "agent", "repeat", "status")


def as_csv(rows: Sequence[Row]) -> str:
    """A line for each episode. An empty cell is a missing score or an unknown cost."""
    records = [_flattened(row) for row in rows]
    file = io.StringIO()
    columns = list(dict.fromkeys([*_FIRST, *(name for record in records for name in record)]))
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(_inert, columns))
    writer.writerows([_inert(record.get(name)) for name in columns] for record in records)
    return file.getvalue()


def as_markdown(rows: Sequence[Row]) -> str:
    """The leaderboard's tables."""
    entries = [Entry(key=row.episode, row=row) for row in rows]
    return "\n".join(_markdown(Standings(board)) for board in boards_of(entries))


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
    head = ["Rank", "Agent", "Model", "Harness", "Tasks", *(column.label for column in columns)]
    head += ["Cost", "Tokens", "Cached", "Steps", "Time", "Forfeits", "Errors", "Paused"]
    body = [_cells(line, columns) for line in standings.lines]
    if standings.flat["ssim"]:
        flat = [_estimate(column, standings.flat.get(column.name)) for column in columns]
        body.append(["ref.", "flat colour", "–", "–", "–", *flat, *"–" * 8])
    table = [head, ["---"] * 4 + ["---:"] * (len(head) - 4), *body]
    notes = standings.cautions() + [
        f"{c.first} and {c.second}: {c.verdict}." for c in standings.neighbours
    ]
    if standings.has_gaps:
        notes.append("† Some of its episodes lack this score, and are left out of it.")
    return "\n".join(
        [
            f"## {_plain(standings.board.title)}\n",
            _plain("; ".join([*standings.board.conditions[:2], standings.board.small_print]))
            + ". Brackets hold 95% intervals over tasks. Cost to Time are means for an episode.\n",
            *(f"| {' | '.join(cells)} |" for cells in table),
            "",
            *(f"- {_plain(note)}" for note in notes),
            "",
        ]
    )


def _cells(line: Line, columns: Sequence[Score]) -> list[str]:
    row, cached = line.entries[0].row, line.cached_share
    return [
        line.rank or ("ref." if line.is_reference and line.comparable else "not ranked"),
        *(_plain(text) for text in (line.name, row.model or "–", row.harness)),
        str(line.tasks),
        *(
            _estimate(column, result) + "†" * bool(line.lacks(column.name))
            if (result := line.scores[column.name])
            else ("not judged" if column.name in JUDGED else "–")
            for column in columns
        ),
        dollars(line.cost),
        compact(line.tokens),
        "–" if cached is None else f"{cached:.0%}",
        compact(line.mean("steps")),
        duration(line.mean("seconds")),
        *(str(line.statuses[status]) for status in ("forfeit", "error", "paused")),
    ]


def _estimate(score: Score, result: Estimate | None) -> str:
    if result is None or result.interval is None:
        return score.text(result.mean if result else None)
    return "{} ({}, {})".format(*map(score.text, (result.mean, *result.interval)))


def _plain(text: str) -> str:
    one_line = re.sub(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff]+", " ", text)
    escaped = re.sub(r"([\\`*_\[\]|#~$])", r"\\\1", one_line)
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
