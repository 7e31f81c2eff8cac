"""Choosing the rubric of every episode in a run, and writing those that are lacking."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from impasto.core.agent import AgentError
from impasto.core.caps import PausedError
from impasto.core.episode import GRADES, Episode
from impasto.errors import InputError
from impasto.judge.asking import Judge
from impasto.judge.choosing import (
    fits,
    is_drawing,
    keep_rubric,
    kept_rubric,
    look_up,
    named_rubric,
    needs_verdicts,
    none_fits,
)
from impasto.judge.rubric import Rubric
from impasto.judge.rubric_library import named_rubrics
from impasto.judge.writing import WRITTEN_AT_ONCE, write_rubric
from impasto.text import dollars

logger = logging.getLogger(__name__)


@dataclass
class RubricPlan:
    """It leaves out the episodes that a rubric named by the user fits."""

    chosen: dict[Episode, Rubric] = field(default_factory=dict)
    lacking: list[list[Episode]] = field(default_factory=list)
    """For each rubric that is still to be written, the episodes that wait for it."""
    outdated: int = 0
    """How many episodes stay with an earlier rubric than the library's."""
    problems: list[str] = field(default_factory=list)


def plan_rubrics(
    episodes: Sequence[Episode], named: Path | None, redo_outdated: bool
) -> RubricPlan:
    """This writes nothing and costs nothing."""
    plan, by_subject, is_used = RubricPlan(), defaultdict(list), False
    if named:
        named_rubrics(named)
    for episode in episodes:
        # A damaged episode is named when it is graded.
        with suppress(InputError):
            if named and named_rubric(named, episode.task):
                is_used = True
            elif is_drawing(episode):
                by_subject[episode.spec.pictures.get("target", episode.spec.brief)].append(episode)
    if named and not is_used:
        raise none_fits(named, "any task here")
    for peers in by_subject.values():
        try:
            _plan_subject(plan, peers, redo_outdated)
        except InputError as error:
            plan.problems.append(_no_rubric(peers, error))
    return plan


def supply_rubrics(plan: RubricPlan, author: Judge) -> list[str]:
    """Give every episode its rubric. Returns why any has none."""
    for episode, rubric in plan.chosen.items():
        if kept_rubric(episode) != rubric:
            keep_rubric(episode, rubric)
    with ThreadPoolExecutor(WRITTEN_AT_ONCE) as pool:
        return [*plan.problems, *filter(None, pool.map(partial(_write, author), plan.lacking))]


def is_worth_judging(episode: Episode) -> bool:
    """A final picture that cannot be read will be drawn again from the journal."""
    with suppress(InputError):
        return needs_verdicts(episode)
    return True


def warn_of_self_judging(judge: Judge, episodes: Sequence[Episode]) -> None:
    model = _bare_name(judge.spec.name)
    agents = (episode.spec.agent for episode in episodes)
    if own := sorted({a.name for a in agents if a.model and _bare_name(a.model) == model}):
        logger.warning(
            f"{judge.name} is judging its own drawings ({', '.join(own)}), and may favour them."
        )


def _plan_subject(plan: RubricPlan, peers: Sequence[Episode], redo_outdated: bool) -> None:
    """The episodes share a target or a brief, but perhaps not a size or their own rubric.

    A rubric that has judged one of them stays, and judges the others too, so that they compare.
    """
    kept = {peer: rubric for peer in peers if (rubric := kept_rubric(peer))}
    used = {
        peer: rubric for peer, rubric in kept.items() if _was_judged(peer) and not redo_outdated
    }
    library: dict[str, Rubric | None] = {}
    lacking = []
    for episode in peers:
        task = episode.task
        if (key := f"{task.size} {task.key.rubric}") not in library:
            library[key] = look_up(task)
        newest = library[key]
        own = newest.name if newest and task.key.rubric else None
        earlier = (r for r in used.values() if own in (None, r.name) and fits(r, task))
        spare = (rubric for rubric in kept.values() if fits(rubric, task))
        if rubric := used.get(episode) or next(earlier, None) or newest or next(spare, None):
            plan.chosen[episode] = rubric
            plan.outdated += newest not in (None, rubric)
        else:
            lacking.append(episode)
    if any(map(is_worth_judging, lacking)):
        plan.lacking.append(lacking)


def _was_judged(episode: Episode) -> bool:
    return any((episode.folder / GRADES).glob("judge-*/*.json"))


def _write(author: Judge, episodes: Sequence[Episode]) -> str | None:
    written: list[Rubric] = []
    try:
        for episode in episodes:
            rubric = next((rubric for rubric in written if fits(rubric, episode.task)), None)
            if rubric is None and is_worth_judging(episode):
                new = write_rubric(episode.task, author)
                cost = "an unknown cost" if new.cost is None else dollars(new.cost)
                logger.warning(
                    f"{author.name} wrote a rubric for {episode.spec.task} at {cost}: {new.path}"
                )
                written.append(new.rubric)
                for peer in episodes:
                    if fits(new.rubric, peer.task):
                        keep_rubric(peer, new.rubric)
    except (AgentError, PausedError, InputError) as error:
        return _no_rubric(episodes, error)
    return None


def _no_rubric(episodes: Sequence[Episode], error: Exception) -> str:
    return f"Task {episodes[0].spec.task} has no rubric to be judged by: {error}"


def _bare_name(model: str) -> str:
    """The same for one model whoever serves it: no provider, vendor, date or punctuation."""
    name = model.lower().split(":", 1)[-1].rpartition("/")[2]
    return re.sub(r"-(\d{8}|\d{4}-\d\d-\d\d)$|[-:]latest$|[^a-z0-9]", "", name)
