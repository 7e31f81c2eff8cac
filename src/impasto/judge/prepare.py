"""What comes before judging a run: checks that cost nothing, and then the rubrics it lacks."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from impasto.core.agent import AgentError
from impasto.core.caps import PausedError
from impasto.core.episode import Episode
from impasto.core.metric import Grader
from impasto.errors import InputError
from impasto.imaging import Size
from impasto.judge.asking import Judge
from impasto.judge.choosing import (
    fits,
    is_drawing,
    keep_rubric,
    kept_rubric,
    look_up,
    misfit,
)
from impasto.judge.rubric import Rubric, read_rubric
from impasto.judge.rubric_library import cache_rubric
from impasto.judge.writing import write_rubric

WRITTEN_AT_ONCE = 8

logger = logging.getLogger(__name__)


def prepare_judging(folders: Sequence[Path], grader: Grader) -> list[str]:
    """Give every episode a rubric, written by the judge if need be. Returns why any has none."""
    assert grader.judge
    judge = Judge(grader.judge, grader.caps)
    episodes = [episode for episode in map(Episode, folders) if is_drawing(episode)]
    unserved = episodes
    if grader.rubric:
        named = read_rubric(grader.rubric)
        unserved = [episode for episode in episodes if not fits(named, episode.task)]
        if len(unserved) == len(episodes):
            raise misfit(named, grader.rubric, "any task here")
    judge.preflight()
    _warn_of_self_judging(judge, episodes)

    by_subject = defaultdict(list)
    for episode in unserved:
        by_subject[episode.spec.pictures.get("target", episode.spec.brief)].append(episode)
    with ThreadPoolExecutor(WRITTEN_AT_ONCE) as pool:
        problems = pool.map(partial(_supply, judge), by_subject.values())
        return [problem for problem in problems if problem]


def _supply(judge: Judge, episodes: Sequence[Episode]) -> str | None:
    """The episodes share a target or a brief, but perhaps not a size or their own rubric."""
    chosen: dict[tuple[Size, str], Rubric | None] = {}
    for episode in episodes:
        key = episode.spec.size, str(episode.task.key.rubric)
        try:
            if key not in chosen:
                chosen[key] = look_up(episode.task) or _recovered_or_written(
                    judge, episode, episodes
                )
            if rubric := chosen[key]:
                keep_rubric(episode, rubric)
        except (AgentError, PausedError, InputError) as error:
            return f"Task {episode.spec.task} has no rubric to be judged by: {error}"
    return None


def _recovered_or_written(
    judge: Judge, episode: Episode, peers: Sequence[Episode]
) -> Rubric | None:
    for kept in map(kept_rubric, peers):
        if kept and fits(kept, episode.task):
            cache_rubric(kept)
            return kept
    if all(peer.result.verdict.disqualified for peer in peers):
        return None
    written = write_rubric(episode.task, judge)
    cost = "an unknown cost" if written.cost is None else f"${written.cost:.4f}"
    logger.warning(f"{judge.name} wrote a rubric for {episode.spec.task} at {cost}: {written.path}")
    return written.rubric


def _warn_of_self_judging(judge: Judge, episodes: Sequence[Episode]) -> None:
    model = _bare_name(judge.spec.name)
    agents = (episode.spec.agent for episode in episodes)
    if own := sorted({a.name for a in agents if a.model and _bare_name(a.model) == model}):
        logger.warning(
            f"{judge.name} is judging its own drawings ({', '.join(own)}), and may favour them."
        )


def _bare_name(model: str) -> str:
    """The same for one model whoever serves it: no provider, vendor, date or punctuation."""
    name = model.lower().split(":", 1)[-1].rpartition("/")[2]
    return re.sub(r"-(\d{8}|\d{4}-\d\d-\d\d)$|[-:]latest$|[^a-z0-9]", "", name)
