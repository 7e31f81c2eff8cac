"""Which rubric an episode is judged by."""

from functools import lru_cache
from pathlib import Path

from impasto.core.episode import GRADES, Episode
from impasto.core.metric import Grader
from impasto.core.task import Task
from impasto.errors import InputError
from impasto.files import write_atomically
from impasto.imaging import Pixels
from impasto.imaging.picture import Picture
from impasto.judge.rubric import Rubric, read_rubric
from impasto.judge.rubric_library import find_rubric


def rubric_of(episode: Episode, grader: Grader) -> Rubric | None:
    """The one the user named, if it fits; else the one kept with the episode, or the library's."""
    if grader.rubric and fits(named := read_rubric(grader.rubric), episode.task):
        return named
    return kept_rubric(episode) or look_up(episode.task)


def look_up(task: Task) -> Rubric | None:
    return find_rubric(target_of(task), task.brief, task.key.rubric)


def fits(rubric: Rubric, task: Task) -> bool:
    return _fits(rubric, task.target, task.brief)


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


def target_of(task: Task) -> Pixels | None:
    return task.target.pixels if task.target else None


@lru_cache(maxsize=256)
def _fits(rubric: Rubric, target: Picture | None, brief: str) -> bool:
    return rubric.fits(target.pixels if target else None, brief)


def _kept_path(episode: Episode) -> Path:
    return episode.folder / GRADES / "rubric.json"
