"""How agents worked: their tools, their peaks and their faults."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from impasto.report.boards import Board
from impasto.report.entries import Entry
from impasto.report.findings.panels import Finding, Panel, cell, drawers, tables
from impasto.report.scores import LIKENESS, Score

_MOST_TOOLS = 7
_FAULTS = ("spiralling", "drift", "wrong_count", "imprecision", "stopped_early")


def _rate(name: str, label: str) -> Score:
    return Score(name, label, 0, factor=100, is_rate=True)


def tool_mix(boards: Sequence[Board]) -> Finding:
    panels, by_medium = [], defaultdict[str, Counter[str]](Counter)
    for entry in (entry for board in boards for entry in board.entries):
        by_medium[entry.row.medium].update(_calls(entry))
    for board in boards:
        calls: dict[str, Counter[str]] = {}
        for agent, entries in drawers(board).items():
            for entry in entries:
                if used := _calls(entry):
                    calls.setdefault(agent, Counter()).update(used)
        if len({tool for own in calls.values() for tool in own}) < 2:
            continue
        overall = by_medium[board.medium]
        tools = [tool for tool, _ in overall.most_common(_MOST_TOOLS)]
        shares = {a: [own[tool] / own.total() for tool in tools] for a, own in calls.items()}
        if len(overall) > len(tools):
            tools.append("others")
            shares = {agent: [*some, max(0, 1 - sum(some))] for agent, some in shares.items()}
        panels.append(Panel(board.title, tools, shares=shares))
    about = (
        "Each tool's share of an agent's calls, refused ones included and the final stop left out."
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
                cell(own, fell, _fell),
            ]
            for agent, own in worked.items()
        }
        panels += tables(
            board.title, "Agent", [early.label, peak.label, "Final likeness", fell.label], rows
        )
    about = (
        "A drawing reaches its plateau at the first step within 5% of its peak likeness. It ends "
        "below its peak if later work cost it more than 0.01. Those that never scored are left out."
    )
    return Finding("Plateau and peak", about, "drawings of a target, made in several steps", panels)


def failure_modes(boards: Sequence[Board]) -> Finding:
    faults = [_rate(name, name.replace("_", " ").capitalize()) for name in _FAULTS]
    panels = []
    for board in boards:
        rows = {
            agent: [cell(own, fault) for fault in faults] for agent, own in drawers(board).items()
        }
        panels += tables(board.title, "Agent", [fault.label for fault in faults], rows)
    about = "The percentage of drawings with each fault, found by comparing with the true strokes."
    return Finding("Failure modes", about, "tasks with true strokes, such as the figures", panels)


def _calls(entry: Entry) -> dict[str, int]:
    return {tool: count for tool, count in entry.tools.items() if tool != "stop"}


def _plateau_share(entry: Entry) -> float | None:
    step = entry.row.scores.get("plateau_step")
    return None if step is None else step / entry.row.steps


def _fell(entry: Entry) -> float | None:
    fall = entry.row.scores.get("below_peak")
    return None if fall is None else float(fall > 0.01)
