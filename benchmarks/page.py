"""The tables of docs/performance.md. Each follows a comment that names its module."""

import re
from collections.abc import Iterable
from pathlib import Path

from benchmarks.measure import Comparison

PAGE = Path(__file__).parents[1] / "docs" / "performance.md"
HEAD = "| Work | Cost | Beside | Cost | Ratio | Goal |\n|---|--:|---|--:|--:|--:|"


def names() -> list[str]:
    """The modules that measure speed. They are not imported, since each loads its own libraries."""
    modules = sorted(Path(__file__).parent.glob("*.py"))
    return [path.stem for path in modules if re.search(rb"\ndef comparisons\(", path.read_bytes())]


def marker(name: str) -> str:
    return f"<!-- benchmarks/{name}.py -->\n"


def line(row: Comparison) -> str:
    ours, theirs = (_amount(value, row.unit) for value in (row.ours, row.theirs))
    goal = f"{row.goal:g}" + " (missed)" * row.is_missed
    return f"| {row.work} | {ours} | {row.beside} | {theirs} | {row.ratio:.3g} | {goal} |"


def with_table(text: str, name: str, rows: Iterable[Comparison]) -> str:
    """The page with a module's table replaced, or added at the end if it has none."""
    table = "\n".join([marker(name), HEAD, *map(line, rows), ""])
    old = re.search(re.escape(marker(name)) + r"(\n(\|.*\n)+)?", text)
    return text[: old.start()] + table + text[old.end() :] if old else f"{text}\n{table}"


def _amount(value: float, unit: str) -> str:
    return f"{value * 1000:.3g} ms" if unit == "s" and value < 0.9995 else f"{value:.4g} {unit}"
