"""What comes before a judge or an editor is paid: the estimate, the checks and the rubrics."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from impasto.core.agent_spec import AgentSpec
from impasto.core.episode import Episode
from impasto.core.events import Server
from impasto.core.metric import Grader
from impasto.errors import InputError
from impasto.judge.asking import Judge, add_costs
from impasto.judge.choosing import rubric_of
from impasto.judge.prepare import (
    RubricPlan,
    is_worth_judging,
    plan_rubrics,
    supply_rubrics,
    warn_of_self_judging,
)
from impasto.judge.writing import writing_estimate
from impasto.models.ledger import Spend
from impasto.models.servers import StoredWork, checked_server
from impasto.runs.spending import estimate_sentence
from impasto.scoring.grading import estimates
from impasto.text import counted


class PaidGrading:
    """Making one costs nothing and writes nothing, so a dry run can."""

    def __init__(
        self,
        episodes: Sequence[Episode],
        metrics: Sequence[str],
        grader: Grader,
        judges: Sequence[AgentSpec],
        redo_outdated: bool = False,
    ) -> None:
        self._episodes, self._metrics, self._grader = episodes, metrics, grader
        self._judges = [Judge(spec, grader.caps) for spec in judges]
        self._plan = (
            plan_rubrics(episodes, grader.rubric, redo_outdated) if judges else RubricPlan()
        )
        self._waiting = {episode for group in self._plan.lacking for episode in group}
        self.costs = {episode.folder: self._cost(episode) for episode in episodes}
        """Dollars for each episode. The first that waits for a rubric bears its cost."""
        for first, *_ in self._plan.lacking:
            writing = writing_estimate(first.task, self._judges[0])
            self.costs[first.folder] = add_costs(self.costs[first.folder], writing)

    def notes(self, cap: Spend) -> list[str]:
        notes = [estimate_sentence(list(self.costs.values()), "episode", cap)]
        if lacking := len(self._plan.lacking):
            notes.append(f"That includes writing {counted(lacking, 'rubric')}.")
        if outdated := self._plan.outdated:
            notes.append(
                f"An earlier rubric stays in use for {counted(outdated, 'episode')}; "
                "--redo-outdated pays to judge by the newest."
            )
        return list(filter(None, notes))

    async def checked_servers(self) -> dict[str, Server | None]:
        """Raises `InputError` if a model cannot be reached, or another made its stored grades."""
        grader, servers = self._grader, {}
        roles = [("judge", judge) for judge in self._judges]
        roles += [("editor", Judge(grader.editor, grader.caps))] if grader.editor else []
        grades = [grade for episode in self._episodes for grade in episode.grades().values()]
        for role, model in roles:
            await asyncio.to_thread(model.preflight)
            servers[model.name] = await checked_server(
                model.spec,
                [StoredWork(g.server, g.served) for g in grades if g.basis.get(role) == model.name],
                name=model.name,
                has_work_left=any(self._has_work(e, role, model.spec) for e in self._episodes),
            )
        return servers

    def supply_rubrics(self, grader: Grader) -> list[str]:
        """The first judge writes those that are lacking. Returns why any episode has none."""
        if not self._judges:
            return []
        for judge in self._judges:
            warn_of_self_judging(judge, self._episodes)
        return supply_rubrics(
            self._plan, Judge(self._judges[0].spec, grader.caps, grader.batch_size)
        )

    def _cost(self, episode: Episode) -> float | None:
        costs: list[float | None] = []
        # A damaged episode is named when it is graded, and costs nothing.
        with suppress(InputError):
            costs += estimates(episode, self._metrics, self._grader)
            for judge in self._judges:
                if not self._gets_another_rubric(episode):
                    costs += estimates(episode, ["judge"], replace(self._grader, judge=judge.spec))
                elif is_worth_judging(episode):
                    costs.append(judge.typical_cost())
        return None if None in costs else sum(cost or 0 for cost in costs)

    def _gets_another_rubric(self, episode: Episode) -> bool:
        if chosen := self._plan.chosen.get(episode):
            return chosen != rubric_of(episode, self._grader)
        return episode in self._waiting

    def _has_work(self, episode: Episode, role: str, model: AgentSpec) -> bool:
        with suppress(InputError):
            if role == "editor":
                return bool(estimates(episode, self._metrics, self._grader))
            grader = replace(self._grader, judge=model)
            return self._gets_another_rubric(episode) or bool(estimates(episode, ["judge"], grader))
        return False
