"""Scores as the drawings grew, with every agent on one plot."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from statistics import fmean

from impasto.report.boards import Board, means_of
from impasto.report.charts import Axis, Chart, Point, Series
from impasto.report.entries import Entry
from impasto.report.findings.panels import Finding, Panel, cell, drawers, tables
from impasto.report.scores import LIKENESS, Score
from impasto.text import counted

_SAMPLES = 40
_SSIM = Score("ssim", "SSIM")

Curve = Sequence[tuple[int, float]]


def likeness_by_step(boards: Sequence[Board]) -> Finding:
    panels = []
    for board in boards:
        agents = _on_shared_tasks(board, lambda entry: entry.curve)
        if chart := _chart(board, agents, lambda entry: entry.curve, "Step", LIKENESS):
            tasks = {entry.row.task for own in agents.values() for entry in own}
            note = f"Means over the {counted(len(tasks), 'task')} that all these agents drew."
            panels.append(Panel(board.title, chart=chart, note=note))
    about = (
        "Mean likeness after each tool call. A drawing that has ended keeps its final score. The "
        "marker at the end of a curve leads to a typical episode."
    )
    needs = "drawings of a target, made in several steps"
    return Finding("Likeness step by step", about, needs, panels, ["likeness"])


def ssim_by_view(boards: Sequence[Board]) -> Finding:
    panels = []
    for board in boards:
        agents = _on_shared_tasks(board, _views)
        most = max((len(e.view_ssims) for own in agents.values() for e in own), default=1)
        scores = [
            Score("peak_ssim", "Peak SSIM"),
            Score("ssim", "Final SSIM"),
            Score("peak_ssim_view", "View of the peak", 1, top=most),
        ]
        rows = {agent: [cell(own, score) for score in scores] for agent, own in agents.items()}
        chart = _chart(board, agents, _views, "View", _SSIM)
        panels += tables(board.title, "Agent", [score.label for score in scores], rows, chart)
    about = (
        "SSIM each time that an agent saw its canvas, with the final picture as the last view. A "
        "drawing that has ended keeps its final score."
    )
    needs = "the metric view-ssim, which `impasto grade DIR --metric view-ssim` adds"
    return Finding("SSIM at each view", about, needs, panels, ["ssim"])


def _views(entry: Entry) -> Curve:
    return list(enumerate(entry.view_ssims, 1))


def _on_shared_tasks(board: Board, curve: Callable[[Entry], Curve]) -> dict[str, list[Entry]]:
    """Work that broke the rules is left out, since its score is not its picture's."""
    having = {
        agent: [entry for entry in own if curve(entry) and not entry.picture_scores]
        for agent, own in drawers(board).items()
    }
    tasks = [{entry.row.task for entry in own} for own in having.values() if own]
    shared = set.intersection(*tasks) if tasks else set()
    kept = {agent: [e for e in own if e.row.task in shared] for agent, own in having.items()}
    return {agent: own for agent, own in kept.items() if own}


def _chart(
    board: Board,
    agents: dict[str, list[Entry]],
    curve: Callable[[Entry], Curve],
    unit: str,
    score: Score,
) -> Chart | None:
    """The axis ends with the longest ranked agent, since a reference may take far more steps."""
    entries = [entry for own in agents.values() for entry in own]
    ranked = [entry for entry in entries if not entry.is_reference] or entries
    if (last := max((curve(entry)[-1][0] for entry in ranked), default=0)) < 2:
        return None
    first = min(curve(entry)[0][0] for entry in entries)
    series = []
    for agent, own in agents.items():
        curves = {entry.key: curve(entry) for entry in own}
        end = min(last, max(points[-1][0] for points in curves.values()))
        places = sorted({first + round(n * (end - first) / _SAMPLES) for n in range(_SAMPLES + 1)})
        example = cell(own, score).example_key
        points = [
            Point(
                x,
                fmean(means_of(own, partial(_at, curves, x)).values()),
                None,
                example,
            )
            for x in places
        ]
        series.append(Series(agent, board.markers[agent], points))
    heights = [point.y for each in series for point in each.points]
    return Chart(Axis.counting(unit, last), Axis.of(score, heights), series, "curves")


def _at(curves: dict[str, Curve], place: int, entry: Entry) -> float:
    points = curves[entry.key]
    return points[max(0, bisect_right(points, place, key=lambda point: point[0]) - 1)][1]
