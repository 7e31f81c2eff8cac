"""Running metrics over one episode, and storing their grades."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from impasto.core.episode import GRADES, Episode
from impasto.core.events import SCORED
from impasto.core.grade import RULES, Grade
from impasto.core.metric import Grader, Measurement, Metric
from impasto.core.plugins import METRICS, as_instance
from impasto.core.replay import restore_picture
from impasto.errors import InputError, describe
from impasto.files import digest_of, slug, write_atomically, write_json


@cache
def find_metric(name: str) -> Metric:
    metric: Metric = as_instance(METRICS.find(name), Metric, name)
    return metric


@cache
def automatic_metrics() -> tuple[str, ...]:
    """The rules come first, since every other grade depends on their verdict."""
    names = (name for name in METRICS.names() if find_metric(name).automatic)
    return tuple(sorted(names, key=lambda name: name != RULES))


def chosen_metrics(added: Sequence[str] = (), skipped: Sequence[str] = ()) -> list[str]:
    """The automatic metrics and those `added`, without those `skipped`. Each must exist."""
    chosen: dict[tuple[type, str], str] = {}
    for name in [*automatic_metrics(), *added]:
        chosen.setdefault(_identity(name), name)
    for name in skipped:
        chosen.pop(_identity(name), None)
    return list(chosen.values())


def _identity(name: str) -> tuple[type, str]:
    """The same for a metric's short name and for its `python:` name."""
    metric = find_metric(name)
    return type(metric), metric.name


def grade_episode(
    folder: Path,
    metrics: Sequence[str] | None = None,
    grader: Grader | None = None,
    *,
    again: bool = False,
) -> list[Grade]:
    """Compute the grades that are missing, failed or outdated; with `again`, all of them.

    A damaged episode raises `InputError`, and keeps the grades that it has.
    """
    episode, grader = Episode(folder), grader or Grader()
    if episode.result.status not in SCORED:
        return []
    if damage := episode.damage(thorough=True):
        raise InputError(damage)
    restore_picture(episode)
    grades = []
    for metric in _applicable(episode, metrics, grader):
        basis = metric.basis(episode, grader)
        home, stored = _place(episode, metric, basis)
        if stored and not again and _is_current(stored, metric, episode):
            grades.append(stored)
            continue
        grades.append(grade := _grade(episode, metric, grader, basis, home, stored))
        if grade.metric == RULES:
            episode.forget_result()
    return grades


def estimates(episode: Episode, metrics: Sequence[str], grader: Grader) -> list[float | None]:
    """What each grade that is still to be measured would cost, in dollars."""
    costs = []
    for metric in _applicable(episode, metrics, grader):
        home, stored = _place(episode, metric, metric.basis(episode, grader))
        if not (stored and _is_current(stored, metric, episode)) and not _scores_zero(
            episode, metric
        ):
            costs.append(metric.estimate(episode, grader, home))
    return costs


def store_grade(episode: Episode, metric: Metric, grader: Grader) -> Grade:
    """Measure afresh with a metric that need not be a plug-in."""
    basis = metric.basis(episode, grader)
    return _grade(episode, metric, grader, basis, *_place(episode, metric, basis))


def is_graded(episode: Episode, metrics: Sequence[str] | None = None) -> bool:
    """Whether each metric has a current grade, on any basis."""
    if episode.result.status not in SCORED:
        return True
    grades = episode.grades().values()
    return all(
        any(_is_current(grade, metric, episode) for grade in grades)
        for metric in _applicable(episode, metrics, Grader())
    )


def _applicable(episode: Episode, names: Sequence[str] | None, grader: Grader) -> Iterator[Metric]:
    for name in automatic_metrics() if names is None else names:
        if (metric := find_metric(name).for_episode(episode)).applies(episode, grader):
            yield metric


def _is_current(grade: Grade, metric: Metric, episode: Episode) -> bool:
    is_cleared = grade.disqualified and not episode.result.verdict.disqualified
    same = (grade.metric, grade.version) == (metric.name, metric.version)
    return same and not grade.error and not is_cleared


def _place(episode: Episode, metric: Metric, basis: dict[str, str]) -> tuple[Path, Grade | None]:
    """Each version and basis has a folder of its own, so that none overwrites another."""
    stored = episode.grades()
    for home, grade in stored.items():
        if (grade.metric, grade.version, grade.basis) == (metric.name, metric.version, basis):
            return home, grade if metric.is_complete(home) else None
    home = episode.folder / GRADES / slug(metric.name)
    home = home.with_name(f"{home.name}-{digest_of(basis)[:8]}") if basis else home
    if home in stored:
        home = home.with_name(f"{home.name}-v{metric.version}")
    return home, None


def _scores_zero(episode: Episode, metric: Metric) -> bool:
    only_ranks = metric.scales and all(scale.ranks for scale in metric.scales.values())
    return bool(episode.result.verdict.disqualified and only_ranks)


def _grade(
    episode: Episode,
    metric: Metric,
    grader: Grader,
    basis: dict[str, str],
    folder: Path,
    earlier: Grade | None,
) -> Grade:
    folder.mkdir(parents=True, exist_ok=True)
    is_skipped = _scores_zero(episode, metric)
    try:
        measured = Measurement({}) if is_skipped else metric.measure(episode, grader, folder)
    except Exception as error:
        measured = Measurement({}, error=describe(error))
    values = ((name, measured.scores.get(name)) for name in metric.scales)
    model = basis.get("judge") or basis.get("editor") or ""
    grade = Grade(
        metric=metric.name,
        version=metric.version,
        basis=basis,
        scales=dict(metric.scales),
        scores={k: float(v) if v is not None and math.isfinite(v) else None for k, v in values},
        error=measured.error,
        cost=measured.cost,
        verdict=measured.verdict,
        server=grader.servers.get(model) if measured.served else None,
        served=list(measured.served),
    )
    if episode.result.verdict.disqualified and metric.scales:
        grade = grade.as_disqualified().model_copy(update={"disqualified": True})
    if earlier and not earlier.error and (grade.error or grade.disqualified):
        # Measured scores are kept: a failure may pass, and later rules may clear the work.
        return grade
    if measured.details is not None:
        write_json(folder / "details.json", measured.details, indent=None)
    write_atomically(folder / "grade.json", grade.model_dump_json())
    return grade
