"""Results: a row for each episode, read without decoding a picture."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from impasto.core.episode import JOURNAL, Episode, episode_folders
from impasto.core.events import SCORED, Result, Status, Tokens
from impasto.core.grade import Grade, Scale
from impasto.core.plugins import METRICS
from impasto.core.redaction import without_secrets
from impasto.core.spec import Spec
from impasto.errors import InputError
from impasto.files import digest_of
from impasto.imaging import Size
from impasto.scoring.grading import find_metric
from impasto.scoring.rubric_answers import PERSON

FOUR_MEAN = Scale(label="Mean of four", high=100)
_HARNESSES_THAT_SEE_NO_COST = ("mcp", "shell", "python", "gymnasium")


class GradeNote(BaseModel):
    version: int
    basis: dict[str, str]
    error: str | None
    cost: float | None


class Row(BaseModel):
    episode: str
    """Its folder."""
    id: str
    task: str
    title: str
    suite: str | None
    medium: str
    medium_version: int | str
    agent: str
    agent_id: str
    """Equal for episodes whose agent, model, server, harness and settings are all equal."""
    model: str | None
    served: list[str]
    harness: str
    harness_version: str
    resumed_under: str | None
    policy: str | None
    settings: dict[str, Any]
    instructions_file: str | None
    repeat: int
    status: Status
    reason: str
    permanent: bool
    """Whether its error would only come again."""
    damage: str | None = None
    hints: list[str]
    scores: dict[str, float | None]
    headline: str | None
    cost: float | None
    tokens: Tokens
    turns: int
    truncated: int
    steps: int
    refused: int
    actions: int
    seconds: float
    size: Size
    max_actions: int
    options: dict[str, Any]
    labels: dict[str, Any]
    target_hash: str | None
    hashes: dict[str, str]
    """Digests of what else makes its task, and of its server, by name."""
    prompt_hash: str
    impasto_version: str
    created: datetime | None
    grades: dict[str, GradeNote]
    """By metric, the grade that `best_grades` chose."""
    judges: list[str] = []
    """Those that have graded it in full, oldest first."""
    scales: dict[str, Scale] = Field(default={}, exclude=True)

    @property
    def failures(self) -> list[str]:
        """Why the episode or any grading of it failed."""
        if self.damage or self.status == "error":
            return [self.damage or self.reason]
        return [f"{name}: {note.error}" for name, note in self.grades.items() if note.error]


_ROW_FIELDS = frozenset(Row.model_fields)


def read_results(
    roots: Path | Sequence[Path], judge: str | None = None
) -> tuple[list[Row], dict[Path, str]]:
    """The rows of every episode under some folders, and why any other could not be read."""
    rows, damaged = [], {}
    folders: dict[Path, Path] = {}
    for root in [roots] if isinstance(roots, Path) else roots:
        if not (found := episode_folders(root)):
            raise InputError(
                f"{root} holds no episodes; make some with `impasto run --out {root}`."
            )
        folders |= dict.fromkeys((folder.absolute() for folder in found), root)
    for folder in folders:
        try:
            rows.append(read_row(Episode(folder), judge))
        except InputError as error:
            damaged[folder] = str(error)
    if judge and not any("judge" in note.basis for row in rows for note in row.grades.values()):
        raise InputError(f"No episode was judged by {judge!r}; see `grades` in `results --json`.")
    copies = copies_among({Path(row.episode): row for row in rows})
    rows = [row for row in rows if Path(row.episode) not in copies]
    if better := not judge and better_judges({row.episode: row for row in rows}):
        rows = [
            read_row(Episode(row.episode), better[row.episode]) if row.episode in better else row
            for row in rows
        ]
    rows.sort(key=lambda row: (row.suite or "", row.task, row.medium, row.agent, row.repeat))
    return rows, damaged


def better_judges(rows: Mapping[str, Row]) -> dict[str, str]:
    """The judge to show instead, for each row that does not show its most complete one.

    So a judge that has only begun takes over no table. Among equals, the newest is shown.
    """
    graded = Counter(name for row in rows.values() for name in row.judges)
    newest = Counter(name for row in rows.values() for name in row.judges[-1:])
    better = {}
    for key, row in rows.items():
        best = max(row.judges, key=lambda name: (graded[name], newest[name], name), default=None)
        if best and all(note.basis.get("judge") != best for note in row.grades.values()):
            better[key] = best
    return better


def copies_among(rows: Mapping[Path, Row]) -> set[Path]:
    """The folders that only repeat another's journal, or the start of it.

    Two runs of one command give episodes with one id too, but those are separate attempts.
    """
    by_id, copies = defaultdict(list), set()
    for folder, row in rows.items():
        by_id[row.id].append(folder)
    for folders in (alike for alike in by_id.values() if len(alike) > 1):
        journals = {folder: (folder / JOURNAL).read_bytes() for folder in folders}
        folders.sort(key=lambda f: (-len(journals[f]), -len(rows[f].grades), len(str(f))))
        for index, folder in enumerate(folders):
            if any(journals[other].startswith(journals[folder]) for other in folders[:index]):
                copies.add(folder)
    return copies


def read_row(episode: Episode, judge: str | None = None) -> Row:
    """With `judge`, other judges' grades are left out."""
    try:
        result, damage = episode.result, episode.damage()
    except InputError as error:
        result = Result(status="error", reason=str(error), permanent=True, cost=None)
        return row_of(episode.folder, episode.spec, result)
    usable = _usable_grades(episode)
    grades = [grade for _, grade in _best_of(usable, judge).values()]
    row = row_of(episode.folder, episode.spec, result, grades, damage)
    judges = [g.basis["judge"] for _, g in usable if "judge" in g.basis and _is_complete(g)]
    row.judges = list(dict.fromkeys(reversed(judges)))[::-1]
    return row


def best_grades(episode: Episode, judge: str | None = None) -> dict[str, tuple[Path, Grade]]:
    """By metric, the grade that results show, with its folder.

    A complete grade comes before a failed one, a paid one before a free one, and then the newest.
    """
    return _best_of(_usable_grades(episode), judge)


def _usable_grades(episode: Episode) -> list[tuple[Path, Grade]]:
    if episode.result.status not in SCORED:
        return []
    disqualified = episode.result.verdict.disqualified
    return [
        (folder, grade.as_disqualified() if disqualified else grade)
        for folder, grade in episode.grades().items()
        if (disqualified or not grade.disqualified) and not _is_still_being_answered(grade)
    ]


def _best_of(grades: list[tuple[Path, Grade]], judge: str | None) -> dict[str, tuple[Path, Grade]]:
    usable = [pair for pair in grades if judge in (None, pair[1].basis.get("judge", judge))]
    usable.sort(key=lambda pair: (not pair[1].error, pair[1].is_paid, pair[1].version))
    return dict(sorted({grade.metric: (folder, grade) for folder, grade in usable}.items()))


def _is_still_being_answered(grade: Grade) -> bool:
    """A person who has not finished a rubric is no failure of the run."""
    return bool(grade.error) and grade.basis.get("judge", "").startswith(PERSON)


def _is_complete(grade: Grade) -> bool:
    return not grade.error and any(value is not None for value in grade.scores.values())


def row_of(
    folder: Path,
    spec: Spec,
    result: Result,
    grades: Sequence[Grade] = (),
    damage: str | None = None,
) -> Row:
    scores: dict[str, float | None] = dict.fromkeys(_always_reported())
    scales: dict[str, Scale] = {}
    for grade in sorted(grades, key=lambda grade: "likeness" not in grade.scores):
        scores |= grade.scores
        scales |= {name: _shared(scale) for name, scale in grade.scales.items()}
    scores["four_mean"] = _four_dimension_mean(scores)
    agent, listing = spec.agent, spec.server and spec.server.listing
    facts = {name: value for name, value in (*spec, *result) if name in _ROW_FIELDS}
    is_from_elsewhere = "program" in agent.settings and agent.harness != "impasto"
    if is_from_elsewhere:
        facts["harness_version"] = ""
    if (is_from_elsewhere or agent.harness in _HARNESSES_THAT_SEE_NO_COST) and not result.turns:
        facts["cost"] = None
    identity = [agent.model_dump(mode="json"), listing, spec.harness_version, result.resumed_under]
    hashes = {
        "prompt": spec.prompt and digest_of(spec.prompt)[:12],
        "starting picture": spec.pictures.get("start"),
        "mask": spec.pictures.get("mask"),
        "answer key": spec.key_hash,
        "hidden target": None if spec.target_shown else spec.pictures.get("target"),
        "server": listing,
    }
    return Row(
        **facts | {"agent": agent.name},
        episode=str(folder.absolute()),
        agent_id=digest_of(identity)[:12],
        model=agent.model,
        harness=agent.harness,
        policy=agent.settings.get("policy"),
        settings=without_secrets(agent.settings),
        damage=damage,
        scores=scores,
        scales=scales | {"four_mean": FOUR_MEAN},
        target_hash=spec.pictures.get("target"),
        hashes={name: value for name, value in hashes.items() if value},
        grades={grade.metric: GradeNote(**dict(grade)) for grade in grades},
    )


@cache
def _shared(scale: Scale) -> Scale:
    """One object for equal scales, or the garbage collector would walk a copy in every row."""
    return scale


@cache
def _always_reported() -> tuple[str, ...]:
    metrics = (find_metric(name) for name in METRICS.names())
    return tuple(score for metric in metrics if metric.always_reported for score in metric.scales)


def _four_dimension_mean(scores: dict[str, float | None]) -> float | None:
    weights = {"basic": 1, "reconstruction": 1, "aesthetic": 1, "editability": 100}
    points = [w * score for name, w in weights.items() if (score := scores.get(name)) is not None]
    return sum(points) / 4 if len(points) == 4 else None
