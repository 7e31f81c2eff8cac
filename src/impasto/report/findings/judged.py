"""How the judged dimensions and editability bear on one another."""

from collections.abc import Sequence
from itertools import combinations

from impasto.report.boards import Board, means_of
from impasto.report.charts import Axis, Chart, Point, Series
from impasto.report.findings.panels import Cell, Finding, cell, drawers, tables
from impasto.report.scores import Score
from impasto.report.statistics import MIN_TASKS, paired, rank_correlation

_RHO = Score("rho", "Spearman's ρ", 2)  # noqa: RUF001
_PAIRS = [
    ("reconstruction", "editability"),
    ("visual", "editability"),
    ("likeness", "editability"),
    *combinations(("basic", "reconstruction", "aesthetic"), 2),
]


def correlations(boards: Sequence[Board]) -> Finding:
    panels = []
    for board in boards:
        rows, chart = {}, None
        for across, up in _pairs(board):
            points = _points(board, across, up)
            rho = rank_correlation(
                [(t, p.x, p.y) for own in points.values() for t, p in own.items()]
            )
            rows[f"{across.label} and {up.label}"] = [Cell(_RHO, rho, signed=True)]
            if rho and chart is None:
                series = [
                    Series(agent, board.markers[agent], list(own.values()))
                    for agent, own in points.items()
                    if own
                ]
                chart = Chart(Axis.of(across), Axis.of(up), series)
        panels += tables(board.title, "Scores", [_RHO.label], rows, chart)
    about = (
        "Rank correlations over each agent's finished drawing of each task. Forfeits are left out, "
        "since their zeros would make any two scores agree, and so are the reference agents."
    )
    needs = f"judged or probed drawings of {MIN_TASKS} tasks or more"
    return Finding("Which scores go together", about, needs, panels, ("rho", "editability"))


def painterly_gap(boards: Sequence[Board]) -> Finding:
    panels = []
    for board in boards:
        basic, aesthetic = board.scores.get("basic"), board.scores.get("aesthetic")
        if basic is None or aesthetic is None:
            continue
        rows = {}
        for agent, entries in drawers(board).items():
            both = [e for e in entries if None not in map(e.row.scores.get, ("basic", "aesthetic"))]
            gap = paired(means_of(both, "basic"), means_of(both, "aesthetic"))
            rows[agent] = [cell(both, basic), cell(both, aesthetic), Cell(basic, gap, signed=True)]
        panels += tables(board.title, "Agent", ["Basic", "Aesthetic", "Gap"], rows)
    about = "Basic minus Aesthetic: how much more an agent's pictures are sound than painterly."
    return Finding("The painterly gap", about, "judged drawings", panels, ("basic", "aesthetic"))


def _pairs(board: Board) -> list[tuple[Score, Score]]:
    scores = board.scores
    return [(scores[x], scores[y]) for x, y in _PAIRS if x in scores and y in scores]


def _points(board: Board, across: Score, up: Score) -> dict[str, dict[str, Point]]:
    points = {}
    for agent, entries in drawers(board).items():
        finished = [e for e in entries if e.row.status == "finished" and not e.is_reference]
        xs, ys = means_of(finished, across.name), means_of(finished, up.name)
        keys = {entry.row.task: entry.key for entry in finished}
        points[agent] = {t: Point(xs[t], ys[t], episode=keys[t]) for t in xs if t in ys}
    return points
