"""A board's table: who is ranked, on which tasks, and who can be told apart."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import combinations, pairwise
from statistics import fmean

from impasto.report.boards import Board, means_of
from impasto.report.comparisons import Comparison, compare
from impasto.report.entries import Entry
from impasto.report.scores import Score
from impasto.report.statistics import MIN_TASKS, Estimate, estimate, grouped
from impasto.text import counted


@dataclass
class AgentResults:
    """An agent's results. Averages are of `counted`, and counts are of all its `entries`."""

    name: str
    entries: list[Entry]
    counted: list[Entry]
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

    @property
    def total_cost(self) -> float | None:
        costs = [entry.row.cost for entry in self.entries]
        return None if None in costs else sum(cost or 0 for cost in costs)

    @property
    def truncated(self) -> int:
        return sum(entry.row.truncated for entry in self.entries)

    @property
    def served(self) -> list[str]:
        return sorted({name for entry in self.entries for name in entry.row.served})

    def mean(self, total: str) -> float:
        return fmean(means_of(self.counted, lambda e: getattr(e.row, total)).values() or [0])


class Standings:
    def __init__(self, board: Board) -> None:
        self.board, self.score = board, board.score
        self.tasks = len({entry.row.task for entry in board.entries})
        chosen = board.choices.columns
        ranked_by = board.choices.rank_by if chosen else self.score and self.score.name
        first = [ranked_by] if ranked_by and ranked_by not in chosen else []
        names = dict.fromkeys([*first, *(chosen or board.listed)])
        self.columns = [board.scores[name] for name in names if name in board.scores]
        done = [tasks for tasks in board.done.values() if tasks]
        self.shared = set.intersection(*done) if done else set()
        self.lines = [
            AgentResults(agent, own, [e for e in own if e.scored and e.row.task in self.shared])
            for agent, own in board.agents.items()
        ]
        self._means: dict[str, dict[str, dict[str, float]]] = {}
        for line in self.lines:
            shown = [*self.columns, *filter(None, [self.score])]
            line.scores = {score.name: self.mean(line, score) for score in shown}
        self.comparisons: list[Comparison] = []
        if score := self.score:
            sign, means = 1 if score.higher_is_better else -1, self._by_task(score.name)
            self.lines.sort(key=lambda line: _place(line.scores[score.name], sign))
            # Two families, so that adding a reference agent changes no rank.
            families = grouped(
                (a.is_reference or b.is_reference, (a.name, b.name))
                for a, b in combinations(self.lines, 2)
            )
            for _, pairs in sorted(families.items()):
                self.comparisons += compare(pairs, means, sign)
            self._rank()
        entries = [entry for line in self.lines for entry in line.counted]
        self.flat = {s: estimate(means_of(entries, f"flat_{s}")) for s in ("ssim", "rmse")}

    def mean(self, line: AgentResults, score: Score) -> Estimate | None:
        """The mean over tasks of the mean over repeats. Every line's is over the same tasks."""
        return score.estimate(self._by_task(score.name)[line.name])

    def has_fewer_tasks(self, score: Score) -> bool:
        """Whether a column leaves out tasks on which some agent lacks its score."""
        return max(map(len, self._by_task(score.name).values())) < len(self.shared)

    def _by_task(self, name: str) -> dict[str, dict[str, float]]:
        if name not in self._means:
            means = {line.name: means_of(line.counted, name) for line in self.lines}
            had = [set(own) for own in means.values() if own]
            shared = set.intersection(*had) if had else set()
            self._means[name] = {
                agent: {task: value for task, value in own.items() if task in shared}
                for agent, own in means.items()
            }
        return self._means[name]

    @property
    def neighbours(self) -> list[Comparison]:
        ranked = [line for line in self.lines if not line.is_reference]
        pairs = {(a.name, b.name) for a, b in (*pairwise(self.lines), *pairwise(ranked))}
        return [each for each in self.comparisons if (each.first, each.second) in pairs]

    @property
    def is_judged(self) -> bool:
        return "judge" in self.board.facts

    @property
    def has_gaps(self) -> bool:
        return any(map(self.has_fewer_tasks, self.columns))

    @property
    def absent_references(self) -> list[str]:
        present = {entry.row.agent for entry in self.board.entries}
        return [name for name in ("baseline", "blank") if name not in present and self.flat["ssim"]]

    def cautions(self, *, statistics: bool = True) -> list[str]:
        """All that a reader must know before quoting the table."""
        said = []
        if differs := self.board.differs:
            said.append(
                f"This suite was run or scored in more than one way ({', '.join(differs)}). "
                "Each has its own table, and the tables are not comparable."
            )
        if self.score is None:
            said.append("No episode here has a score to be ranked by, so there is no ranking.")
        elif len(self.shared) < self.tasks:
            said.append(
                f"Not every agent has a score on every task. The table uses {len(self.shared):,} "
                f"shared of the {counted(self.tasks, 'task')}."
            )
        if statistics and self.score and len(self.shared) < MIN_TASKS:
            said.append(
                f"With {counted(len(self.shared), 'task')}, there are too few for intervals, and "
                f"agents cannot be told apart. That takes at least {MIN_TASKS}."
            )
        models = [line.entries[0].row for line in self.lines if line.entries[0].row.model]
        versions = grouped((row.harness, row.harness_version) for row in models)
        if any(len(set(own)) > 1 for own in versions.values()):
            said.append("These models were not all given the same version of the harness.")
        for line in self.lines:
            if len(line.served) > 1:
                said.append(f"{line.name} was served as {' and as '.join(line.served)}.")
            if line.truncated:
                said.append(
                    f"The output limit cut off {line.truncated:,} of {line.name}'s replies."
                )
            hints = dict.fromkeys(hint for entry in line.entries for hint in entry.row.hints)
            said += [f"{line.name}: {hint}" for hint in hints]
        return said

    def _rank(self) -> None:
        """A rank is the range of places that the paired comparisons leave open."""
        ranked = {
            line.name: line
            for line in self.lines
            if self.board.done[line.name] and not line.is_reference
        }
        wins, losses = Counter[str](), Counter[str]()
        for each in self.comparisons:
            if each.first in ranked and each.second in ranked and each.winner:
                wins[each.winner] += 1
                losses[each.second if each.winner == each.first else each.first] += 1
        for name, line in ranked.items():
            best, worst = 1 + losses[name], len(ranked) - wins[name]
            line.rank = str(best) if best == worst else f"{best}–{worst}"


def _place(result: Estimate | None, sign: int) -> tuple[bool, float]:
    return result is None, -sign * result.mean if result else 0
