"""Grading stored episodes, without running an agent."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from impasto.core.episode import Episode
from impasto.core.events import SCORED
from impasto.core.metric import Grader
from impasto.errors import describe
from impasto.models.ledger import EpisodeCaps, Spend
from impasto.runs.cluster import open_workers
from impasto.runs.listener import Listener
from impasto.runs.results import GradeNote, Row, read_row
from impasto.runs.spending import open_ledger
from impasto.scoring.grading import chosen_metrics, grade_episode

JUDGED_AT_ONCE = 16


async def grade_all(
    root: Path,
    rows: Sequence[Row],
    metrics: Sequence[str],
    grader: Grader,
    listener: Listener,
    *,
    cap: Spend,
    skipped: Sequence[str] = (),
    scheduler: str | None = None,
) -> list[Row]:
    """With no metric or model named, score afresh. Otherwise add the grades that are lacking."""
    to_do = [row for row in rows if row.status in SCORED]
    models = [model.name for model in (grader.judge, grader.editor) if model]
    is_paid = bool(models)
    grade_one = partial(grade_episode, again=not (metrics or models))
    metrics = chosen_metrics([*metrics, *["judge"] * bool(grader.judge)], skipped)
    work = [*models, *(row.id for row in to_do)]
    workers = await open_workers(1 if is_paid else len(to_do), scheduler)
    slots = asyncio.Semaphore(max(workers.count, JUDGED_AT_ONCE if is_paid else 0))

    async def grade(row: Row, caps: EpisodeCaps) -> Row:
        async with slots:
            if listener.interrupted:
                return row
            folder, own = Path(row.episode), replace(grader, caps=replace(caps))
            try:
                grades = await workers.run(grade_one, folder, metrics, own)
                row = read_row(Episode(folder))
                # Only this grading's failures count, and they hide no score that is stored.
                row.grades = {name: note for name, note in row.grades.items() if not note.error}
                row.grades |= {g.metric: GradeNote(**dict(g)) for g in grades if g.error}
            except Exception as error:
                row.grades["grading"] = GradeNote(
                    version=0, basis={}, error=describe(error), cost=0
                )
        listener.ended(row)
        return row

    try:
        with listener.stop_signal(root) as halt:
            caps = EpisodeCaps(halt=halt, ledger=open_ledger(root, cap, work))
            if grader.judge:
                from impasto.judge.prepare import prepare_judging

                folders = [Path(row.episode) for row in to_do]
                own = replace(grader, caps=replace(caps))
                for problem in await asyncio.to_thread(prepare_judging, folders, own):
                    listener.problem(problem)
            listener.began(len(to_do), [])
            graded = await asyncio.gather(*(grade(row, caps) for row in to_do))
    finally:
        await workers.close()
    by_folder = {row.episode: row for row in graded}
    return [by_folder.get(row.episode, row) for row in rows]
