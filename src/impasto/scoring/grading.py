"""Running metrics over one episode, and storing their grades."""

import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from impasto.core.episode import GRADES, Episode
from impasto.core.events import SCORED
from impasto.core.grade import Grade, Scale
from impasto.core.metric import Grader, Measurement, Metric
from impasto.core.plugins import METRICS, as_instance
from impasto.errors import describe
from impasto.files import digest_of, slug, write_atomically, write_json


@cache
def find_metric(name: str) -> Metric:
    metric: Metric = as_instance(METRICS.find(name), Metric, name)
    return metric


@cache
def automatic_metrics() -> tuple[str, ...]:
    return tuple(name for name in METRICS.names() if find_metric(name).automatic)


def grade_episode(
    folder: Path,
    metrics: Sequence[str] | None = None,
    grader: Grader | None = None,
    *,
    again: bool = False,
) -> list[Grade]:
    """Compute the grades that are missing, failed or outdated; with `again`, all of them."""
    episode, grader = Episode(folder), grader or Grader()
    if episode.result.status not in SCORED:
        return []
    stored = {} if again else episode.grades()
    grades = []
    for metric in _applicable(episode, metrics, grader):
        basis = metric.basis(episode, grader)
        name = slug(metric.name) + (f"-{digest_of(basis)[:8]}" if basis else "")
        home = episode.folder / GRADES / name
        if home in stored and _is_current(stored[home], metric):
            grades.append(stored[home])
        else:
            grades.append(_grade(episode, metric, grader, basis, home))
    return grades


def is_graded(episode: Episode, metrics: Sequence[str] | None = None) -> bool:
    """Whether each metric has a current grade, on any basis."""
    grades = episode.grades().values()
    return all(
        any(_is_current(grade, metric) for grade in grades)
        for metric in _applicable(episode, metrics, Grader())
    )


def _applicable(episode: Episode, names: Sequence[str] | None, grader: Grader) -> list[Metric]:
    names = automatic_metrics() if names is None else names
    metrics = (find_metric(name).for_episode(episode) for name in names)
    return [metric for metric in metrics if metric.applies(episode, grader)]


def _is_current(grade: Grade, metric: Metric) -> bool:
    return (grade.metric, grade.version, grade.error) == (metric.name, metric.version, None)


def _grade(
    episode: Episode, metric: Metric, grader: Grader, basis: dict[str, str], folder: Path
) -> Grade:
    folder.mkdir(parents=True, exist_ok=True)
    measured = _measure(episode, metric, grader, folder)
    disqualified = bool(episode.result.verdict.disqualified)
    grade = Grade(
        metric=metric.name,
        version=metric.version,
        basis=basis,
        scales=dict(metric.scales),
        scores={
            score: _stored_value(measured.scores.get(score), scale, disqualified)
            for score, scale in metric.scales.items()
        },
        error=measured.error,
        cost=measured.cost,
    )
    good = episode.grades().get(folder) if grade.error else None
    if good and not good.error:
        return grade  # A failure is reported, but never replaces scores that were had.
    if measured.details is not None:
        write_json(folder / "details.json", measured.details, indent=None)
    write_atomically(folder / "grade.json", grade.model_dump_json())
    return grade


def _measure(episode: Episode, metric: Metric, grader: Grader, folder: Path) -> Measurement:
    only_ranks = all(scale.higher_is_better is not None for scale in metric.scales.values())
    if episode.result.verdict.disqualified and only_ranks:
        return Measurement({})
    try:
        return metric.measure(episode, grader, folder)
    except Exception as error:
        return Measurement({}, error=describe(error))


def _stored_value(value: float | None, scale: Scale, disqualified: bool) -> float | None:
    if disqualified and scale.higher_is_better is not None:
        return 0.0 if scale.higher_is_better else None
    return float(value) if value is not None and math.isfinite(value) else None
