"""Which rubric an episode is judged by."""

from functools import lru_cache
from pathlib import Path

from impasto.core.episode import GRADES, Episode
from impasto.core.metric import Grader
from impasto.core.replay import is_untouched
from impasto.core.task import Task
from impasto.errors import InputError
from impasto.files import write_atomically
from impasto.imaging import Pixels
from impasto.imaging.picture import Picture
from impasto.judge.rubric import Rubric, read_rubric
from impasto.judge.rubric_library import best_fit, find_rubric, named_rubrics


def rubric_of(episode: Episode, grader: Grader) -> Rubric | None:
    """The one the user named, if it fits; else the one kept with the episode, or the library's."""
    if grader.rubric and (named := named_rubric(grader.rubric, episode.task)):
        return named
    return kept_rubric(episode) or look_up(episode.task)


def named_rubric(path: Path, task: Task) -> Rubric | None:
    """The one that fits, of those in the user's file or folder."""
    return _best_fit(tuple(named_rubrics(path)), task.target, task.brief)


def chosen_rubric(path: Path | None, task: Task, subject: str) -> Rubric | None:
    """For one picture. A rubric that the user named must fit it."""
    if path is None:
        return look_up(task)
    if rubric := named_rubric(path, task):
        return rubric
    raise none_fits(path, subject)


def none_fits(path: Path, subject: str) -> InputError:
    if path.is_dir():
        return InputError(f"No rubric in {path} was made for {subject}.")
    return misfit(read_rubric(path), path, subject)


def look_up(task: Task) -> Rubric | None:
    return find_rubric(target_of(task), task.brief, task.key.rubric)


def fits(rubric: Rubric, task: Task) -> bool:
    return _best_fit((rubric,), task.target, task.brief) is not None


def misfit(rubric: Rubric, path: Path, other: str) -> InputError:
    node, subject = ("fingerprint", "picture") if rubric.fingerprint else ("brief", "brief")
    return InputError(
        f"The rubric {path} is refused at {node}: it was made for a different {subject} "
        f"({rubric.title!r}), not for {other}."
    )


def kept_rubric(episode: Episode) -> Rubric | None:
    return read_rubric(_kept_path(episode)) if _kept_path(episode).exists() else None


def keep_rubric(episode: Episode, rubric: Rubric) -> None:
    """A copy in the episode reaches other machines, and outlives the user's cache."""
    write_atomically(_kept_path(episode), rubric.to_json())


def is_drawing(episode: Episode) -> bool:
    """A question about a picture leaves nothing to judge."""
    return episode.task.key.answer is None


def needs_verdicts(episode: Episode) -> bool:
    """A blank page, and work that breaks its medium's rules, score 0 without a request."""
    return not episode.result.verdict.disqualified and not is_untouched(episode)


def target_of(task: Task) -> Pixels | None:
    return task.target.pixels if task.target else None


@lru_cache(maxsize=256)
def _best_fit(rubrics: tuple[Rubric, ...], target: Picture | None, brief: str) -> Rubric | None:
    return best_fit(rubrics, target.pixels if target else None, brief)


def _kept_path(episode: Episode) -> Path:
    return episode.folder / GRADES / "rubric.json"
