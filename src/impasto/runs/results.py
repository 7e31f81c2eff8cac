"""Results: a row for each episode, read without decoding a picture."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from impasto.core.episode import Episode, episode_folders
from impasto.core.events import FINAL, Result, Status, Tokens
from impasto.core.grade import Grade
from impasto.core.spec import Spec
from impasto.errors import InputError
from impasto.files import digest_of
from impasto.imaging import Size

if TYPE_CHECKING:
    from impasto.runs.job import Job

ALWAYS_LISTED = (
    *("likeness", "ssim", "rmse", "mse", "flat_ssim", "flat_rmse"),
    *("basic", "reconstruction", "aesthetic", "visual", "editability", "four_mean"),
)

logger = logging.getLogger(__name__)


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
    """Equal for episodes whose agent, model, harness and settings are all equal."""
    model: str | None
    harness: str
    policy: str | None
    settings: dict[str, Any]
    repeat: int
    status: Status
    reason: str
    scores: dict[str, float | None]
    cost: float | None
    tokens: Tokens
    turns: int
    steps: int
    actions: int
    seconds: float
    size: Size
    max_actions: int
    options: dict[str, Any]
    labels: dict[str, Any]
    target_hash: str | None
    grades: dict[str, GradeNote]
    """By metric. Where a metric has several, such as two judges', the newest is the one used."""

    @property
    def failures(self) -> list[str]:
        """Why the episode or any grading of it failed."""
        gradings = [f"{name}: {note.error}" for name, note in self.grades.items() if note.error]
        return [self.reason] if self.status == "error" else gradings


def read_results(root: Path, judge: str | None = None) -> tuple[list[Row], dict[Path, str]]:
    """The rows of every episode under a folder, and why any other could not be read."""
    rows, damaged = [], {}
    folders = episode_folders(root)
    if not folders:
        raise InputError(f"{root} holds no episodes; make some with `impasto run --out {root}`.")
    for folder in folders:
        try:
            rows.append(read_row(Episode(folder), judge))
        except InputError as error:
            damaged[folder] = str(error)
    rows.sort(key=lambda row: (row.suite or "", row.task, row.medium, row.agent, row.repeat))
    return rows, damaged


def read_row(episode: Episode, judge: str | None = None) -> Row:
    """With `judge`, other judges' grades are left out."""
    try:
        result = episode.result
    except InputError as damage:
        result = Result(status="error", reason=str(damage), cost=None)
    stored = episode.grades().values() if result.status in FINAL else ()
    grades = [grade for grade in stored if judge in (None, grade.basis.get("judge", judge))]
    return _row(episode.folder, episode.spec, result, {grade.metric: grade for grade in grades})


def row_without_folder(
    job: "Job", status: Status, reason: str, so_far: Result | None = None
) -> Row:
    result = (so_far or Result()).model_copy(update={"status": status, "reason": reason})
    return _row(job.folder, job.spec, result, {})


def _row(folder: Path, spec: Spec, result: Result, grades: dict[str, Grade]) -> Row:
    scores: dict[str, float | None] = dict.fromkeys(ALWAYS_LISTED)
    for _, grade in sorted(grades.items()):
        scores |= grade.scores
    scores["four_mean"] = _four_dimension_mean(scores)
    return Row(
        episode=str(folder.absolute()),
        agent=spec.agent.name,
        agent_id=digest_of(spec.agent.model_dump(mode="json"))[:12],
        model=spec.agent.model,
        harness=spec.agent.harness,
        policy=spec.agent.settings.get("policy"),
        settings=spec.agent.settings,
        scores=scores,
        target_hash=spec.pictures.get("target"),
        grades={name: GradeNote(**dict(grade)) for name, grade in sorted(grades.items())},
        **{name: value for name, value in spec if name in Row.model_fields and name != "agent"},
        **{name: value for name, value in result if name in Row.model_fields},
    )


def _four_dimension_mean(scores: dict[str, float | None]) -> float | None:
    weights = {"basic": 1, "reconstruction": 1, "aesthetic": 1, "editability": 100}
    points = [
        weight * score for name, weight in weights.items() if (score := scores[name]) is not None
    ]
    return sum(points) / 4 if len(points) == 4 else None
