"""Grading stored episodes, without running an agent."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from impasto.core.agent_spec import AgentSpec
from impasto.core.episode import Episode
from impasto.core.events import SCORED
from impasto.core.grade import RULES, Grade
from impasto.core.metric import Grader
from impasto.cpus import cpu_count
from impasto.errors import describe
from impasto.models.ledger import DEFAULT_CAP, EpisodeCaps, Spend
from impasto.runs.cluster import open_workers
from impasto.runs.listener import Listener
from impasto.runs.results import GradeNote, Row, read_row
from impasto.runs.spending import open_ledger
from impasto.runs.verify import require_unchanged
from impasto.runs.workers import Workers
from impasto.scoring.grading import chosen_metrics, grade_episode, is_graded

if TYPE_CHECKING:
    from impasto.runs.paid_grading import PaidGrading

JUDGED_AT_ONCE = 16


@dataclass(frozen=True)
class GradingPlan:
    """With no metric or model named, it scores afresh. Otherwise it adds the grades that lack."""

    rows: Sequence[Row]
    grader: Grader = field(default_factory=Grader)
    """It names no judge: each of `judges` takes its turn there."""
    judges: Sequence[AgentSpec] = ()
    added: Sequence[str] = ()
    skipped: Sequence[str] = ()
    cap: Spend = DEFAULT_CAP
    redo_outdated: bool = False

    @property
    def to_do(self) -> list[Row]:
        return [row for row in self.rows if row.status in SCORED]

    @property
    def models(self) -> list[AgentSpec]:
        return [*self.judges, *filter(None, [self.grader.editor])]

    @cached_property
    def metrics(self) -> list[str]:
        return chosen_metrics(self.added, self.skipped)

    @cached_property
    def paid(self) -> "PaidGrading":
        from impasto.runs.paid_grading import PaidGrading

        episodes = [Episode(row.episode) for row in self.to_do]
        metrics = self.metrics if self.grader.editor else self.added
        return PaidGrading(episodes, metrics, self.grader, self.judges, self.redo_outdated)


async def grade_all(
    root: Path, plan: GradingPlan, listener: Listener, scheduler: str | None = None
) -> list[Row]:
    grader, to_do = plan.grader, plan.to_do
    _ = plan.metrics
    if plan.models:
        for note in plan.paid.notes(plan.cap):
            listener.note(note)
        threads = ThreadPoolExecutor(2 * JUDGED_AT_ONCE + cpu_count())
        asyncio.get_running_loop().set_default_executor(threads)
        grader = replace(grader, servers=await plan.paid.checked_servers())
    work = [*(model.name for model in plan.models), *(row.id for row in to_do)]
    workers = await open_workers(1 if plan.models else len(to_do), scheduler)
    try:
        with listener.stop_signal(root) as halt:
            caps = EpisodeCaps(halt=halt, ledger=open_ledger(root, plan.cap, work))
            grader = replace(grader, caps=caps)
            if plan.models:
                for problem in await asyncio.to_thread(plan.paid.supply_rubrics, grader):
                    listener.problem(problem)
            listener.began(len(to_do), [])
            grading = _RunningGrading(plan, grader, workers, listener)
            graded = await asyncio.gather(*map(grading.episode, to_do))
    finally:
        await workers.close()
    by_folder = {row.episode: row for row in graded}
    return [by_folder.get(row.episode, row) for row in plan.rows]


class _RunningGrading:
    def __init__(
        self, plan: GradingPlan, grader: Grader, workers: Workers, listener: Listener
    ) -> None:
        self._plan, self._grader, self._workers, self._listener = plan, grader, workers, listener
        # Judging has slots of its own, so that it never waits for a probe.
        self._judging = asyncio.Semaphore(max(workers.count, JUDGED_AT_ONCE))
        most = JUDGED_AT_ONCE if grader.editor else cpu_count() if plan.judges else 0
        self._measuring = asyncio.Semaphore(max(workers.count, most))

    async def episode(self, row: Row) -> Row:
        folder, judged = Path(row.episode), []
        try:
            async with self._judging:
                if not self._listener.interrupted:
                    await self._workers.run(require_unchanged, folder)
                if self._plan.judges and not self._listener.interrupted:
                    judged = await self._judge(folder)
            async with self._measuring:
                if self._listener.interrupted and not judged:
                    return row
                measured = [] if self._listener.interrupted else await self._measure(folder)
            row = read_row(Episode(folder))
            # Only this grading's failures count, and they hide no score that is stored.
            row.grades = {name: note for name, note in row.grades.items() if not note.error}
            row.grades |= {g.metric: GradeNote(**dict(g)) for g in judged + measured if g.error}
            if judged and not any(grade.error for grade in judged):
                row.scores |= judged[-1].scores
                row.grades["judge"] = GradeNote(**dict(judged[-1]))
        except Exception as error:
            row.grades["grading"] = GradeNote(version=0, basis={}, error=describe(error), cost=0)
        self._listener.ended(row)
        return row

    async def _judge(self, folder: Path) -> list[Grade]:
        """Each judge's grade, and then the panel's if there are several and all have finished."""
        from impasto.scoring.judge import store_panel_grade

        # Work that breaks today's rules is not paid for.
        metrics = [name for name in (RULES, "judge") if name not in self._plan.skipped]
        grades = []
        for judge in self._plan.judges:
            grader = replace(self._own_grader(), judge=judge)
            given = await self._workers.run(grade_episode, folder, metrics, grader)
            grades += [grade for grade in given if grade.metric == "judge"]
        if len(grades) > 1 and not any(grade.error for grade in grades):
            grades.append(await self._workers.run(store_panel_grade, folder, grades))
        return grades

    async def _measure(self, folder: Path) -> list[Grade]:
        plan, metrics = self._plan, self._plan.metrics
        if plan.judges and not plan.grader.editor:
            # The judge's rubric is no reason to repeat a probe that is stored.
            episode = Episode(folder)
            metrics = [m for m in metrics if m in plan.added or not is_graded(episode, [m])]
        grade_one = partial(grade_episode, again=not (plan.added or plan.models))
        return await self._workers.run(grade_one, folder, metrics, self._own_grader())

    def _own_grader(self) -> Grader:
        assert isinstance(self._grader.caps, EpisodeCaps)
        return replace(self._grader, caps=replace(self._grader.caps))
