"""The charts of one leaderboard table."""

import math

from impasto.report.charts import Axis, Chart, Point, Series
from impasto.report.standings import AgentResults, Standings
from impasto.report.statistics import Estimate


def ranking_chart(standings: Standings) -> Chart | None:
    if standings.score is None or not (results := _results(standings)):
        return None
    series = [
        Series(line.name, standings.board.markers[line.name], [Point(each.mean, n, each.interval)])
        for n, (line, each) in enumerate(results)
    ]
    agents = Axis.named("Agent", [line.name for line, _ in results])
    return Chart(Axis.of(standings.score, _heights(results)), agents, series, "rows")


def cost_chart(standings: Standings) -> Chart | None:
    """Only agents whose price is known."""
    results, markers = _results(standings), standings.board.markers
    series = [
        Series(line.name, markers[line.name], [Point(line.cost, result.mean, result.interval)])
        for line, result in results
        if line.cost
    ]
    if standings.score is None or not series:
        return None
    powers = [math.log10(each.points[0].x) for each in series]
    decades = range(math.floor(min(powers) - 0.05), math.ceil(max(powers) + 0.05) + 1)
    ticks = {10.0**power: f"${10.0**power:,.{max(0, -power)}f}" for power in decades}
    levels = [(line.name, result.mean) for line, result in results if line.cost == 0]
    up = Axis.of(standings.score, _heights(results))
    return Chart(Axis("Cost of an episode", ticks, True), up, series, levels=levels)


def _results(standings: Standings) -> list[tuple[AgentResults, Estimate]]:
    name = standings.score.name if standings.score else ""
    return [(line, result) for line in standings.lines if (result := line.scores.get(name))]


def _heights(results: list[tuple[AgentResults, Estimate]]) -> list[float]:
    return [result.interval[1] if result.interval else result.mean for _, result in results]
