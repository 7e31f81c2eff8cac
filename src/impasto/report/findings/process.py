"""How agents worked: their tools, their peaks and their faults."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from impasto.report.boards import Board
from impasto.report.charts import Axis, Chart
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
from impasto.report.scores import LIKENESS, Score
from impasto.report.statistics import Estimate
from impasto.text import counted

_SHARE = Score("", "Share of calls, %", 0, factor=100)
_FAULTS = ("spiralling", "drift", "wrong_count", "imprecision", "stopped_early")


def _rate(name: str, label: str) -> Score:
    return Score(name, label, 0, factor=100, is_rate=True)


def tool_mix(boards: Sequence[Board]) -> Finding:
    panels = []
    for board in boards:
        agents = {a: own for a, own in drawers(board).items() if any(map(_calls, own))}
        calls = {agent: _total_calls(own) for agent, own in agents.items()}
        tools = [tool for tool, _ in sum(calls.values(), Counter[str]()).most_common()]
        if len(tools) < 2:
            continue
        columns = {a: [_share(own, calls[a], tool) for tool in tools] for a, own in agents.items()}
        series = [series_of(board, agent, cells, rows=True) for agent, cells in columns.items()]
        chart = Chart(Axis.of(_SHARE), Axis.named("Tool", tools), series, "rows")
        panels += tables(board.title, "Tool", list(agents), transposed(tools, columns), chart)
    about = (
        "Each tool's share of an agent's calls, with the total number of calls under it. Refused "
        "calls are counted, and the final stop is not."
    )
    return Finding("Tool mix", about, "episodes that use more than one tool", panels)


def plateau(boards: Sequence[Board]) -> Finding:
    peak = Score("peak_likeness", "Peak likeness")
    early = Score("", "Plateau, % of steps", 0, factor=100)
    fell = _rate("", "Ended below peak, %")
    panels = []
    for board in boards:
        worked = {
            agent: [e for e in entries if e.row.steps > 2 and e.row.scores.get("peak_likeness")]
            for agent, entries in drawers(board).items()
        }
        rows = {
            agent: [
                cell(own, early, _plateau_share),
                cell(own, peak),
                cell(own, LIKENESS),
                _if_seen(cell(own, fell, _fell)),
            ]
            for agent, own in worked.items()
        }
        panels += tables(
            board.title, "Agent", [early.label, peak.label, "Final likeness", fell.label], rows
        )
    about = "When drawings stopped getting better. Those that never scored are left out."
    needs = "drawings of a target, made in several steps"
    return Finding("Plateau and peak", about, needs, panels, ("likeness", "peak", "plateau"))


def failure_modes(boards: Sequence[Board]) -> Finding:
    faults = [_rate(name, name.replace("_", " ").capitalize()) for name in _FAULTS]
    panels = []
    for board in boards:
        rows = {
            agent: [_if_seen(cell(own, fault)) for fault in faults]
            for agent, own in drawers(board).items()
        }
        panels += tables(board.title, "Agent", [fault.label for fault in faults], rows)
    about = "The percentage of drawings with each fault, found by comparing with the true strokes."
    needs = "tasks with true strokes, such as the figures"
    return Finding("Failure modes", about, needs, panels, _FAULTS)


def _if_seen(rate: Cell) -> Cell:
    """No episode shows a fault that never happened."""
    return rate if rate.result and rate.result.mean else replace(rate, example=None)


def _total_calls(entries: Sequence[Entry]) -> Counter[str]:
    total = Counter[str]()
    for entry in entries:
        total.update(_calls(entry))
    return total


def _share(entries: Sequence[Entry], calls: Counter[str], tool: str) -> Cell:
    if not calls[tool]:
        return Cell(_SHARE, None)
    share = Estimate(calls[tool] / calls.total(), len({entry.row.task for entry in entries}))
    heaviest = max(entries, key=lambda entry: entry.tools.get(tool, 0))
    return Cell(_SHARE, share, example=heaviest, note=counted(calls[tool], "call"))


def _calls(entry: Entry) -> dict[str, int]:
    return {tool: count for tool, count in entry.tools.items() if tool != "stop"}


def _plateau_share(entry: Entry) -> float | None:
    step = entry.row.scores.get("plateau_step")
    return None if step is None else step / entry.row.steps


def _fell(entry: Entry) -> float | None:
    fall = entry.row.scores.get("below_peak")
    return None if fall is None else float(fall > 0.01)
