"""A board's table: who is ranked, on which tasks, and who can be told apart."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import combinations, pairwise
from statistics import fmean

from impasto.report.boards import Board, means_of
from impasto.report.entries import Entry
from impasto.report.scores import JUDGED, SCORES, Score, counted
from impasto.report.statistics import MIN_TASKS, Estimate, estimate, grouped, paired

_LEAST_SHARED = 0.8
"""An agent is ranked only if that leaves this share of the tasks for the whole ranking."""


@dataclass
class Line:
    """An agent's results. Averages are of `counted`, and counts are of all its `entries`."""

    name: str
    entries: list[Entry]
    counted: list[Entry]
    comparable: bool
    rank: str = ""
    scores: dict[str, Estimate | None] = field(default_factory=dict)

    @property
    def is_reference(self) -> bool:
        return self.entries[0].is_reference

    @property
    def tasks(self) -> int:
        return len({entry.row.task for entry in self.counted})

    @property
    def statuses(self) -> Counter[str]:
        return Counter(entry.row.status for entry in self.entries)

    @property
    def cost(self) -> float | None:
        costs = [entry.row.cost for entry in self.counted]
        return None if None in costs or not costs else self.mean("cost")

    @property
    def tokens(self) -> float:
        means = means_of(self.counted, lambda e: e.row.tokens.input + e.row.tokens.output)
        return fmean(means.values() or [0])

    @property
    def cached_share(self) -> float | None:
        sent = sum(entry.row.tokens.input for entry in self.counted)
        return sum(entry.row.tokens.cached for entry in self.counted) / sent if sent else None

    def mean(self, total: str) -> float:
        return fmean(means_of(self.counted, lambda e: getattr(e.row, total)).values() or [0])

    def lacks(self, score: str) -> int:
        return sum(entry.row.scores.get(score) is None for entry in self.counted)


@dataclass(frozen=True)
class Comparison:
    first: str
    second: str
    lead: Estimate | None

    @property
    def verdict(self) -> str:
        if self.lead is None:
            return "no shared task"
        if self.lead.interval is None:
            return "too few tasks to tell"
        if not self.lead.sign:
            return "cannot be told apart"
        return f"{self.first if self.lead.sign > 0 else self.second} is ahead"


class Standings:
    def __init__(self, board: Board) -> None:
        self.board, self.score = board, board.score
        self.tasks = len({entry.row.task for entry in board.entries})
        self.columns = _columns(board)
        name = self.score.name if self.score else ""
        means = {agent: means_of(entries, name) for agent, entries in board.agents.items()}
        self.shared, comparable = _shared_tasks(board, means)
        self.lines = [self._line(agent, agent in comparable) for agent in board.agents]
        self.lines.sort(key=lambda line: (not line.comparable, -_mean(line.scores.get(name))))
        self.comparisons = [
            Comparison(a.name, b.name, paired(means[a.name], means[b.name]))
            for a, b in combinations(self.lines if self.score else [], 2)
        ]
        self._rank()
        counted = [entry for line in self.lines if line.comparable for entry in line.counted]
        self.flat = {s: estimate(means_of(counted, f"flat_{s}")) for s in ("ssim", "rmse")}

    @property
    def neighbours(self) -> list[Comparison]:
        pairs = {(a.name, b.name) for a, b in pairwise(self.lines)}
        return [each for each in self.comparisons if (each.first, each.second) in pairs]

    @property
    def is_judged(self) -> bool:
        return any(column.name in JUDGED for column in self.columns)

    @property
    def has_gaps(self) -> bool:
        """Whether any mean leaves out episodes that lack its score."""
        return any(
            line.lacks(name) for line in self.lines for name, mean in line.scores.items() if mean
        )

    @property
    def absent_references(self) -> list[str]:
        present = {entry.row.agent for entry in self.board.entries}
        return [name for name in ("baseline", "blank") if name not in present and self.flat["ssim"]]

    def cautions(self) -> list[str]:
        """All that a reader must know before quoting the table."""
        said = []
        if differs := self.board.differs:
            said.append(
                f"This suite was run or scored in more than one way ({', '.join(differs)}). "
                "Each has its own table, and the tables are not comparable."
            )
        if self.score is None:
            return [*said, "No episode here has a score to be ranked by, so there is no ranking."]
        if len(self.shared) < self.tasks:
            said.append(
                f"Not every agent has a score on every task. The ranking uses {len(self.shared):,} "
                f"shared of the {counted(self.tasks, 'task')}."
            )
        if len(self.shared) < MIN_TASKS:
            said.append(
                f"With {counted(len(self.shared), 'task')}, there are too few for intervals, and "
                f"agents cannot be told apart. That takes at least {MIN_TASKS}."
            )
        said += [
            f"{line.name} submitted different programs for one task; they count as repeats."
            for line in self.lines
            if _pools_programs(line.entries)
        ]
        return said

    def _line(self, agent: str, comparable: bool) -> Line:
        entries = self.board.agents[agent]
        counted = [e for e in entries if e.scored and (not comparable or e.row.task in self.shared)]
        scores = {
            column.name: column.estimate(means_of(counted, column.name)) for column in self.columns
        }
        return Line(agent, entries, counted, comparable, scores=scores)

    def _rank(self) -> None:
        """A rank is the range of places that the paired comparisons leave open."""
        ranked = {
            line.name: line for line in self.lines if line.comparable and not line.is_reference
        }
        wins, losses = Counter[str](), Counter[str]()
        for each in self.comparisons:
            if each.first in ranked and each.second in ranked and each.lead and each.lead.sign:
                winner, loser = (each.first, each.second)[:: each.lead.sign]
                wins[winner] += 1
                losses[loser] += 1
        for name, line in ranked.items():
            best, worst = 1 + losses[name], len(ranked) - wins[name]
            line.rank = str(best) if best == worst else f"{best}–{worst}"


def _shared_tasks(
    board: Board, means: dict[str, dict[str, float]]
) -> tuple[Collection[str], set[str]]:
    """The tasks of the ranking, and the agents that have them all. References take none away."""
    order = sorted(means, key=lambda a: (board.agents[a][0].is_reference, -len(means[a])))
    first, *others = [agent for agent in order if means[agent]] or [""]
    shared = set(means.get(first, ()))
    least = _LEAST_SHARED * len(shared)
    for agent in others:
        both = shared & means[agent].keys()
        if len(both) >= least and not board.agents[agent][0].is_reference:
            shared = both
    return shared, {agent for agent in means if shared and shared <= means[agent].keys()}


def _columns(board: Board) -> list[Score]:
    rows = [entry.row for entry in board.entries]
    rows = [row for row in rows if row.status == "finished"] or rows
    had = {name for row in rows for name, value in row.scores.items() if value is not None}
    if not had.isdisjoint(JUDGED):
        had |= {"basic", "reconstruction", "aesthetic"}
    if "four_mean" in had and board.score != SCORES["visual"]:
        had.discard("visual")
    others = {
        name: Score(
            name, scale.label, top=scale.high or 1, higher_is_better=bool(scale.higher_is_better)
        )
        for entry in board.entries
        for name, scale in entry.scales.items()
    }
    columns = [score for name, score in (SCORES | others).items() if name in had]
    return sorted(columns, key=lambda score: score != board.score)


def _pools_programs(entries: list[Entry]) -> bool:
    programs = grouped(
        (entry.row.task, str(entry.row.settings.get("program"))) for entry in entries
    )
    return any(len(set(digests)) > 1 for digests in programs.values())


def _mean(score: Estimate | None) -> float:
    return score.mean if score else -1.0
