"""Boards: the sets of episodes that can fairly be compared."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from impasto.report.entries import Entry, agent_names
from impasto.report.scores import RANKING, SCORES, Score
from impasto.report.statistics import grouped, task_means

_NEARLY_ALL = 0.9

Facts = dict[str, str]


@dataclass(eq=False)
class Board:
    """One suite in one medium, in which each task was posed and scored in just one way."""

    suite: str | None
    medium: str
    agents: dict[str, list[Entry]]
    facts: Facts
    """What holds for all of it: the options, the versions and the judge."""
    differs: Sequence[str] = ()
    """What sets it apart from other boards of its suite and medium."""
    number: int = 1

    @property
    def title(self) -> str:
        table = f" · table {self.number}" if self.differs else ""
        return f"{self.suite or 'Own tasks'} in {self.medium}{table}"

    @cached_property
    def entries(self) -> list[Entry]:
        return [entry for entries in self.agents.values() for entry in entries]

    @cached_property
    def score(self) -> Score | None:
        """What it is ranked by."""
        finished = [entry for entry in self.entries if entry.row.status == "finished"]
        entries = [entry for entry in finished if not entry.is_reference] or finished
        rows = [entry.row for entry in entries or self.entries]
        counts = {name: sum(row.scores.get(name) is not None for row in rows) for name in RANKING}
        enough = max(1, _NEARLY_ALL * max(counts.values()))
        return next((SCORES[name] for name in RANKING if counts[name] >= enough), None)

    @property
    def conditions(self) -> list[str]:
        rows = [entry.row for entry in self.entries]
        return [
            f"{_span(max(row.size) for row in rows)} px",
            f"budget {_span(row.max_actions for row in rows)}",
            *(f"{name} {value}" for name, value in self.facts.items() if name in self.differs),
        ]

    @property
    def small_print(self) -> str:
        return "; ".join(f"{name} {value}" for name, value in self.facts.items() if value != "none")


def means_of(
    entries: Iterable[Entry], value: str | Callable[[Entry], float | None]
) -> dict[str, float]:
    """A score, or any other figure, by task. Errors and paused episodes are never averaged."""
    return task_means(
        (entry.row.task, entry.row.scores.get(value) if isinstance(value, str) else value(entry))
        for entry in entries
        if entry.scored
    )


def boards_of(entries: Iterable[Entry]) -> list[Board]:
    families = grouped(((entry.row.suite, entry.row.medium), entry) for entry in entries)
    boards = [
        board
        for (suite, medium), group in families.items()
        for board in _split(suite, medium, group)
    ]
    sizes = Counter(board.suite for board in boards for _ in board.entries)
    return sorted(boards, key=lambda b: (-sizes[b.suite], b.suite or "", b.medium, b.number))


def _split(suite: str | None, medium: str, entries: list[Entry]) -> list[Board]:
    names = agent_names(entries)
    common = _completed(entries, _common_facts)
    differs = _varying(common.values())
    parts = []
    for alike in grouped((_frozen(common[entry.key]), entry) for entry in entries).values():
        layers, varying = _layers(alike)
        parts += layers
        differs += varying
    return [
        Board(
            suite,
            medium,
            dict(sorted(grouped((names[entry.row.agent_id], entry) for entry in part).items())),
            common[part[0].key],
            list(dict.fromkeys(differs)),
            number,
        )
        for number, part in enumerate(sorted(parts, key=len, reverse=True), 1)
    ]


def _layers(entries: list[Entry]) -> tuple[list[list[Entry]], list[str]]:
    """The first layer has each task as it was most often posed, the second the next way, etc."""
    usual = Counter((max(entry.row.size), entry.row.max_actions) for entry in entries)

    def precedence(way: list[Entry]) -> tuple[int, ...]:
        frame = max(way[0].row.size), way[0].row.max_actions
        return len({entry.row.agent for entry in way}), usual[frame], *frame

    layers: dict[int, list[Entry]] = {}
    varying = []
    for task in grouped((entry.row.task, entry) for entry in entries).values():
        facts = _completed(task, _task_facts)
        ways = grouped((_frozen(facts[entry.key]), entry) for entry in task)
        varying += _varying(facts.values())
        for depth, way in enumerate(sorted(ways.values(), key=precedence, reverse=True)):
            layers.setdefault(depth, []).extend(way)
    return list(layers.values()), varying


def _common_facts(entry: Entry) -> Facts:
    row = entry.row
    facts = {f"option {name}": str(value).lower() for name, value in row.options.items()}
    facts[f"{row.medium} version"] = str(row.medium_version)
    for metric, note in row.grades.items():
        facts[f"{metric} version"] = str(note.version)
        helpers = ", ".join(value for name, value in note.basis.items() if name != "rubric")
        facts["judge" if metric == "judge" else f"{metric} model"] = helpers or "none"
    return facts


def _task_facts(entry: Entry) -> Facts:
    row = entry.row
    facts = {"canvas size": str(row.size), "budget": str(row.max_actions)}
    for metric, note in row.grades.items():
        if "rubric" in note.basis:
            facts[f"{metric} rubric"] = note.basis["rubric"]
    return facts | {"target picture": str(row.target_hash)}


def _completed(entries: list[Entry], facts_of: Callable[[Entry], Facts]) -> dict[str, Facts]:
    """An episode that lacks a grade has no score to mix up, so it goes with the majority."""
    own = {entry.key: facts_of(entry) for entry in entries}
    values = grouped(fact for facts in own.values() for fact in facts.items())
    usual = {name: Counter(seen).most_common(1)[0][0] for name, seen in values.items()}
    return {key: usual | facts for key, facts in own.items()}


def _varying(all_facts: Iterable[Facts]) -> list[str]:
    values = grouped(fact for facts in all_facts for fact in facts.items())
    return [name for name, seen in values.items() if len(set(seen)) > 1]


def _frozen(facts: Facts) -> tuple[tuple[str, str], ...]:
    return tuple(sorted(facts.items()))


def _span(values: Iterable[int]) -> str:
    low, *rest = sorted(set(values))
    return f"{low:,}–{rest[-1]:,}" if rest else f"{low:,}"
