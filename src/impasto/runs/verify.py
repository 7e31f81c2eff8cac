"""Checking that a stored episode's files agree with one another. Nothing in it is changed."""

import asyncio
import hashlib
import math
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from impasto.core.easel import Easel
from impasto.core.episode import (
    BEST_PNG,
    FINAL_PNG,
    GRADES,
    JOURNAL,
    KEY,
    RESULT,
    SPEC,
    Episode,
    episode_folders,
)
from impasto.core.events import FINAL, SCORED, Result
from impasto.core.grade import RULES, Grade
from impasto.core.metric import Grader
from impasto.core.plugins import is_plug_in
from impasto.core.replay import replayed, restore_picture
from impasto.errors import InputError, describe
from impasto.files import is_missing
from impasto.imaging.classic import Classic
from impasto.imaging.picture import Picture
from impasto.imaging.read import read_image
from impasto.runs.workers import Workers
from impasto.scoring.grading import find_metric, grade_episode

TOLERANCE = 1e-5
"""Processors round differently, so a score that is computed again may differ by this much."""
_TOTALS = ("status", "steps", "refused", "actions", "turns", "tokens", "cost")


@dataclass
class Verification:
    episode: Path
    problems: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    """What could be neither confirmed nor refuted, and why."""

    @property
    def ok(self) -> bool:
        return not self.problems


def folders_to_verify(root: Path) -> list[Path]:
    """Also those that have lost their spec or their journal, which results pass over."""
    whole = episode_folders(root)
    folders = {*whole, *(path.parent for name in (SPEC, JOURNAL) for path in root.rglob(name))}
    if not folders:
        raise InputError(f"{root} holds no episodes.")
    return sorted(folder.absolute() for folder in folders)


async def verify_all(
    folders: Sequence[Path], metrics: Sequence[str], on_done: Callable[[], None]
) -> list[Verification]:
    workers = Workers(len(folders))
    slots = asyncio.Semaphore(workers.count)

    async def verify(folder: Path) -> Verification:
        async with slots:
            found: Verification = await workers.run(verify_episode, folder, metrics)
        on_done()
        return found

    try:
        return await asyncio.gather(*map(verify, folders))
    finally:
        await workers.close()


def verify_episode(folder: Path, metrics: Sequence[str]) -> Verification:
    """Only the scores of `metrics` are computed again."""
    found = Verification(folder)
    try:
        episode = Episode(folder)
        _check_task(episode, found)
        is_task_sound = found.ok
        _check_totals(episode, found)
        if easel := _check_drawing(episode, found):
            _check_verdict(episode, easel, found)
        if is_task_sound:
            _check_grades(episode, metrics, found)
    except Exception as error:
        found.problems.append(describe(error))
    found.problems = [text.replace(f"{folder}/", "") for text in dict.fromkeys(found.problems)]
    return found


def require_unchanged(folder: Path) -> None:
    """Refuse to grade a picture that its journal does not give, or against a changed target."""
    episode, found = Episode(folder), Verification(folder)
    if episode.damage(thorough=True):
        return  # Grading refuses this too, and says more.
    restore_picture(episode)
    _check_task(episode, found)
    _check_drawing(episode, found)
    if found.problems:
        raise InputError(f"{found.problems[-1]} It was not graded.")


def _check_task(episode: Episode, found: Verification) -> None:
    spec = episode.spec
    for role, digest in spec.pictures.items():
        if role not in episode.task.pictures():
            continue
        path = episode.folder / f"{role}.png"
        if (stored := Picture.from_pixels(read_image(path))).size != spec.size:
            raise InputError(f"{path.name} is not the size of the canvas.")
        # Pixels are cached by digest, and the spec's digest may stand for another episode's file.
        as_stored: dict[str, Any] = {role: stored}
        episode.task = replace(episode.task, **as_stored)
        if stored.digest != spec.pixel_digests.get(role, stored.digest):
            found.problems.append(f"{path.name} is not the picture that the episode was set.")
        elif role not in spec.pixel_digests and digest not in (
            stored.digest,
            hashlib.sha256(path.read_bytes()).hexdigest(),
        ):
            found.unchecked.append(f"{path.name} against a hash: the episode is too old for one.")
        if role == "target" and role not in spec.pixel_digests:
            found.problems += _changes_in_pixel_error(episode, stored)
    for name, file in episode.task.files.items():
        if (digest := hashlib.sha256(file.load()).hexdigest()) != spec.files[name].sha256:
            found.problems.append(f"{name} is not the file that the episode was set.")
        files = {**episode.task.files, name: replace(file, digest=digest)}
        episode.task = replace(episode.task, files=files)
    if episode.is_withheld and episode.recorded.status not in FINAL:
        found.unchecked.append("The task's hidden parts: they are withheld until the episode ends.")
    elif episode.is_withheld:
        found.problems.append("The episode has ended, but its task's hidden parts are withheld.")
    elif episode.task.key.digest != spec.key_hash:
        found.problems.append(f"{KEY} is not the answer key that the episode was set.")


def _check_totals(episode: Episode, found: Verification) -> None:
    if not (path := episode.folder / JOURNAL).exists():
        raise InputError(f"{JOURNAL} is missing.")
    stored, added_up = episode.recorded, Result.of(episode.events())
    differing = [name for name in _TOTALS if getattr(stored, name) != getattr(added_up, name)]
    if stored.verdict.disqualified != added_up.verdict.disqualified:
        differing.append("verdict")
    if differing:
        found.problems.append(f"{JOURNAL} and {RESULT} disagree on: {', '.join(differing)}.")
    elif stored.journal_bytes not in (None, path.stat().st_size):
        found.problems.append(f"{JOURNAL} has changed since the episode ended.")


def _check_drawing(episode: Episode, found: Verification) -> Easel | None:
    spec, result = episode.spec, episode.recorded
    if problem := episode.missing_medium:
        found.unchecked.append(f"{FINAL_PNG} against the journal, and the rules. {problem}")
        return None
    if not episode.replays_exactly:
        needed = f"version {spec.medium_version} of {spec.medium}"
        found.unchecked.append(f"{FINAL_PNG} against the journal: that needs {needed}.")
        return None
    advice = _version_advice(episode.medium, "medium")
    try:
        easel = replayed(episode)
    except InputError as error:
        found.problems.append(f"{JOURNAL}: {error}{advice}")
        return None
    # After a crash or an error, the stored picture may be older than the journal.
    if result.status not in FINAL and (result.status == "error" or not result.has_ended):
        found.unchecked.append(f"{FINAL_PNG}: the episode was broken off.")
        return None
    if not np.array_equal(easel.pixels(), episode.final):
        found.problems.append(f"{FINAL_PNG} is not the picture that the journal gives.{advice}")
    if name := episode.medium and episode.medium.work_file:
        content, path = easel.drawing.files().get(name, b""), episode.folder / name
        stored = b"" if is_missing(path) else path.read_bytes()
        if stored != (content.encode() if isinstance(content, str) else content):
            found.problems.append(f"{name} is not the file that the journal gives.{advice}")
    return easel


def _check_verdict(episode: Episode, easel: Easel, found: Verification) -> None:
    stored = episode.result.verdict
    if episode.result.status not in SCORED or episode.medium is None:
        return
    if stored.version != episode.medium.rules_version:
        found.unchecked.append(f"The medium's rules: they were version {stored.version} then.")
    elif bool(broken := easel.verdict().disqualified) != bool(stored.disqualified):
        found.problems.append(
            f"It is stored as keeping the rules, but does not. {broken}"
            if broken
            else "It is stored as breaking the rules, but keeps them."
        )


def _check_grades(episode: Episode, metrics: Sequence[str], found: Verification) -> None:
    stored = episode.grades()
    for path in sorted(episode.folder.glob(f"{GRADES}/*/grade.json")):
        if path.parent not in stored:
            found.problems.append(f"{path} is damaged.")
    if episode.result.status not in SCORED:
        return
    # A grade holds its metric's own name, which need not be the name that it was chosen by.
    chosen = {name: find_metric(name).for_episode(episode) for name in metrics}
    chosen_as = {(metric.name, metric.version): name for name, metric in chosen.items()}
    without_medium = {
        metric.name
        for metric in chosen.values()
        if episode.medium is None and not metric.applies(episode, Grader())
    }
    current, older = [], []
    for grade in stored.values():
        if all(value is None for value in grade.scores.values()):
            continue
        if grade.is_paid:
            found.unchecked.append(f"The {grade.metric} scores: they rest on a judge's answers.")
        elif all(metric.name != grade.metric for metric in chosen.values()):
            found.unchecked.append(f"The {grade.metric} scores: that metric was not chosen.")
        elif grade.metric in without_medium:
            found.unchecked.append(f"The {grade.metric} scores: they need the episode's medium.")
        elif (grade.metric, grade.version) not in chosen_as:
            found.unchecked.append(
                f"The {grade.metric} scores: version {grade.version} is not installed."
            )
            older.append(grade)
        else:
            current.append(grade)
    found.problems += _differences_from_curve(episode, older)
    needed = dict.fromkeys(chosen_as[grade.metric, grade.version] for grade in current)
    fresh = {(g.metric, g.version): g for g in _graded_again(episode, list(needed), found)}
    for grade in current:
        again = fresh.get(key := (grade.metric, grade.version))
        if again and again.error:
            found.unchecked.append(f"The {grade.metric} scores: {again.error}")
        elif not again:
            found.unchecked.append(f"The {grade.metric} scores: that metric no longer applies.")
        elif (again.basis, again.disqualified) != (grade.basis, grade.disqualified):
            found.unchecked.append(f"The {grade.metric} scores: they had another rubric or rules.")
        else:
            names = [
                name
                for name in grade.scores
                if episode.replays_exactly or again.scores.get(name) is not None
            ]
            advice = _version_advice(chosen[chosen_as[key]], "metric")
            scores = {name: again.scores.get(name) for name in names}
            found.problems += [text + advice for text in _differences(grade, scores)]


def _version_advice(code: object, noun: str) -> str:
    return f" If you have edited the {noun}, raise its `version`." if is_plug_in(code) else ""


def _graded_again(episode: Episode, metrics: list[str], found: Verification) -> list[Grade]:
    """In a copy, since metrics write files."""
    if not metrics:
        return []

    def left_out(parent: str, names: list[str]) -> list[str]:
        is_grades = Path(parent) == episode.folder / GRADES
        return [n for n in names if n == BEST_PNG or (is_grades and not n.startswith(RULES))]

    with TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(episode.folder, Path(scratch, "episode"), ignore=left_out))
        for folder in (copy, *copy.rglob("*/")):
            folder.chmod(0o700)
        try:
            grades = grade_episode(copy, metrics)
        except InputError as error:
            raise InputError(str(error).replace(f"{copy}/", "")) from None
        old, new = episode.folder / BEST_PNG, copy / BEST_PNG
        if old.exists() and new.exists() and not np.array_equal(read_image(old), read_image(new)):
            found.problems.append(f"{BEST_PNG} is not the journal's best picture.")
    return grades


def _changes_in_pixel_error(episode: Episode, target: Picture) -> Iterator[str]:
    """SSIM and pixel error have one definition, so they tie any grade to its two pictures."""
    for grade in episode.grades().values():
        if grade.metric == "pixels" and grade.scores.get("rmse") is not None:
            for text in list(_differences(grade, Classic(target.pixels)(episode.final)))[:1]:
                yield f"{text} That score, target.png or {FINAL_PNG} has changed."


def _differences_from_curve(episode: Episode, older: list[Grade]) -> Iterator[str]:
    """Even where their code is gone, the score curve must end at the final likeness."""
    measured = {(g.metric, g.version): g for g in older if not g.disqualified}
    for (metric, version), grade in measured.items():
        if metric == "pixels" and (curve := measured.get(("process", version))):
            peak, fall = (curve.scores.get(name) for name in ("peak_likeness", "below_peak"))
            if peak is not None and fall is not None and episode.replays_exactly:
                yield from _differences(grade, {"likeness": peak - fall})


def _differences(grade: Grade, fresh: Mapping[str, float | None]) -> Iterator[str]:
    for name, right in fresh.items():
        stored = grade.scores.get(name, right)
        if stored is None and (right is None or grade.error):
            continue
        if (
            stored is None
            or right is None
            or not math.isclose(stored, right, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
        ):
            was, now = ("nothing" if value is None else f"{value:.6g}" for value in (stored, right))
            yield f"The score {name} is stored as {was}, but comes to {now}."
