"""Boards: the sets of episodes that can fairly be compared."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from impasto.core.grade import RULES, Scale
from impasto.core.options import medium_defaults
from impasto.errors import InputError, suggest
from impasto.files import digest_of
from impasto.report.agent_names import agent_names, by_agent
from impasto.report.charts import Marker, markers_of
from impasto.report.entries import Entry
from impasto.report.scores import Score
from impasto.report.statistics import grouped, task_means

_DEFAULT_HEADLINES = ("likeness", "visual")
_NEARLY_ALL = 0.9
_LEAST_SHARED = 0.8
"""An agent that was set fewer tasks joins a table only if that leaves this share of its tasks."""
_FEW_TASKS = 10
_TASK_HASHES = ("prompt", "starting picture", "mask", "answer key", "hidden target")

Facts = dict[str, str]


@dataclass(frozen=True)
class Choices:
    """What a reader asked for, in place of the usual tables."""

    rank_by: str | None = None
    columns: tuple[str, ...] = ()
    by: tuple[str, ...] = ()
    """Labels, each value of which gets its own table."""


@dataclass(eq=False)
class Board:
    """Agents that were set the same tasks of one suite in one medium, and scored in one way."""

    suite: str | None
    medium: str
    agents: dict[str, list[Entry]]
    facts: Facts
    """What holds for all of it: the options, the versions and the judge."""
    choices: Choices = Choices()
    labels: Facts = field(default_factory=dict)
    """Its value for each label in `choices.by`."""
    differs: Sequence[str] = ()
    """What sets it apart from other boards of its suite and medium."""
    number: int = 1
    markers: dict[str, Marker] = field(default_factory=dict)
    """By agent, and the same on every board."""

    @property
    def title(self) -> str:
        parts = [f"{self.suite or 'Own tasks'} in {self.medium}"]
        parts += [f"{name} {value}" for name, value in self.labels.items()]
        return " · ".join(parts + [f"table {self.number}"] * bool(self.differs))

    @cached_property
    def entries(self) -> list[Entry]:
        return [entry for entries in self.agents.values() for entry in entries]

    @cached_property
    def scales(self) -> dict[str, Scale]:
        return {name: scale for entry in self.entries for name, scale in entry.scales.items()}

    @cached_property
    def scores(self) -> dict[str, Score]:
        """Every score that any of its episodes has."""
        values = {name: [e.row.scores.get(name) for e in self.entries] for name in self.scales}
        return {
            name: Score.of(name, self.scales[name], own)
            for name, own in values.items()
            if any(value is not None for value in own)
        }

    @cached_property
    def listed(self) -> list[str]:
        """The scores that tables show unless others are chosen."""
        return [name for name in self.scores if self.scales[name].is_listed]

    @cached_property
    def score(self) -> Score | None:
        """What it is ranked by: its suite's headline, as soon as nearly every episode has that."""
        if self.choices.rank_by in self.scores:
            return self.scores[self.choices.rank_by]
        finished = [entry for entry in self.entries if entry.row.status == "finished"]
        rows = [
            e.row for e in [e for e in finished if not e.is_reference] or finished or self.entries
        ]
        declared = [row.headline for row in rows if row.headline]
        names = dict.fromkeys([*declared, *_DEFAULT_HEADLINES, *self.listed])
        counts = {
            name: sum(row.scores.get(name) is not None for row in rows)
            for name in names
            if name in self.scores and self.scales[name].ranks
        }
        enough = max(1, _NEARLY_ALL * max(counts.values(), default=0))
        return next((self.scores[name] for name in counts if counts[name] >= enough), None)

    @cached_property
    def done(self) -> dict[str, set[str]]:
        """By agent, the tasks that it has a score on."""
        value: str | Callable[[Entry], float] = self.score.name if self.score else lambda _: 0.0
        return {agent: set(means_of(entries, value)) for agent, entries in self.agents.items()}

    @property
    def conditions(self) -> list[str]:
        rows = [entry.row for entry in self.entries]
        own = [f"{name} {value}" for name, value in self.facts.items() if name in self.differs]
        for name in self.differs:
            if values := sorted({_task_facts(e).get(name, "") for e in self.entries} - {""}):
                own += [f"{name} {digest_of(values)[:6]}"] * (name not in ("canvas size", "budget"))
        return [
            f"{_span(max(row.size) for row in rows)} px",
            f"budget {_span(row.max_actions for row in rows)}",
            *own,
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


def boards_of(entries: Iterable[Entry], choices: Choices | None = None) -> list[Board]:
    entries, choices = list(entries), choices or Choices()
    _check(choices, entries)
    families = grouped(
        (
            (
                e.row.suite,
                e.row.medium,
                *(str(e.labels.get(name, "none")) for name in choices.by),
            ),
            e,
        )
        for e in entries
    )
    boards = [board for group in families.values() for board in _split(group, choices)]
    markers = markers_of({a: own[0].is_reference for b in boards for a, own in b.agents.items()})
    for board in boards:
        board.markers = markers
    sizes = Counter(board.suite for board in boards for _ in board.entries)

    def order(board: Board) -> tuple[object, ...]:
        labels = [*map(in_natural_order, board.labels.values())]
        return -sizes[board.suite], board.suite or "", board.medium, labels, board.number

    return sorted(boards, key=order)


def in_natural_order(value: str) -> str:
    """A key that sorts 2 before 10."""
    return value.zfill(9) if value.isdecimal() else value


def _check(choices: Choices, entries: list[Entry]) -> None:
    scores = {name for entry in entries for name in entry.scales}
    labels = {name for entry in entries for name in entry.labels}
    for noun, known, wanted in (
        ("score", scores, filter(None, (choices.rank_by, *choices.columns))),
        ("label", labels, choices.by),
    ):
        for name in wanted:
            if name not in known:
                raise InputError(f"No episode has the {noun} {name!r}; {suggest(name, known)}")


def _split(entries: list[Entry], choices: Choices) -> list[Board]:
    names, first = agent_names(entries), entries[0].row
    labels = {name: str(entries[0].labels.get(name, "none")) for name in choices.by}
    common = _completed(entries, _common_facts)
    differs, boards = _varying(common.values()), []
    for alike in grouped((_frozen(common[entry.key]), entry) for entry in entries).values():
        layers, varying = _layers(alike)
        differs += varying
        for layer in layers:
            agents, facts = by_agent(layer, names), common[layer[0].key]
            parts = _on_same_tasks(Board(first.suite, first.medium, agents, facts, choices, labels))
            differs += ["tasks done"] * (len(parts) > 1)
            boards += parts
    boards.sort(key=lambda board: len(board.entries), reverse=True)
    for number, board in enumerate(boards, 1):
        board.differs, board.number = list(dict.fromkeys(differs)), number
    return boards


def _on_same_tasks(board: Board) -> list[Board]:
    """A table compares its agents on the tasks that all have done.

    An agent that would take too many tasks away from the others goes in another table.
    """
    done, own = board.done, board.agents
    tables: list[list[str]] = []

    def fits(agent: str, table: list[str]) -> bool:
        most, shared = done[table[0]], set.intersection(*(done[other] for other in table))
        left = shared & done[agent]
        if shared <= {entry.row.task for entry in own[agent]}:
            return bool(left) and len(most) - len(left) <= max(len(most) / 2, _FEW_TASKS)
        is_outranked = own[agent][0].is_reference and not own[table[0]][0].is_reference
        return not is_outranked and len(left) >= _LEAST_SHARED * len(most)

    for agent in sorted(own, key=lambda a: (not done[a], own[a][0].is_reference, -len(done[a]))):
        table = next((t for t in tables if not done[agent] or fits(agent, t)), None)
        if table is None:
            tables.append(table := [])
        table.append(agent)
    return [replace(board, agents={a: own[a] for a in sorted(table)}) for table in tables]


def _layers(entries: list[Entry]) -> tuple[list[list[Entry]], list[str]]:
    """The first layer has each task as it was most often set, the second the next way, etc."""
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
    options = _default_options(row.medium) | row.options
    facts = {f"option {name}": str(value).lower() for name, value in options.items()}
    facts[f"{row.medium} version"] = str(row.medium_version)
    for metric, note in row.grades.items():
        if note.error or metric == RULES:
            continue
        facts[f"{metric} version"] = str(note.version)
        helpers = ", ".join(value for name, value in note.basis.items() if name != "rubric")
        facts["judge" if metric == "judge" else f"{metric} model"] = helpers or "none"
    return facts


@cache
def _default_options(medium: str) -> dict[str, object]:
    """For episodes that are older than an option."""
    try:
        return medium_defaults(medium).options().model_dump(mode="json")
    except InputError:
        return {}


def _task_facts(entry: Entry) -> Facts:
    row = entry.row
    facts = {"canvas size": str(row.size), "budget": str(row.max_actions)}
    for metric, note in row.grades.items():
        if "rubric" in note.basis:
            facts[f"{metric} rubric"] = note.basis["rubric"]
    return (
        facts
        | {"target picture": str(row.target_hash)}
        | {name: row.hashes.get(name, "none") for name in _TASK_HASHES}
    )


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
