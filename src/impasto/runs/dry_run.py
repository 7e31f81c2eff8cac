"""What a run would do, without doing it."""

from collections.abc import Sequence
from typing import Any

from impasto.core.events import FINAL
from impasto.runs.job import Job
from impasto.runs.sweep import Sweep


def planned_rows(sweep: Sweep, jobs: Sequence[Job]) -> list[dict[str, Any]]:
    rows = []
    for job in jobs:
        episode = sweep.stored(job)
        status = sweep.result(job).status if episode else "new"
        rows.append(
            {
                "episode": str(job.folder),
                "task": job.spec.task,
                "medium": job.spec.medium,
                "agent": job.spec.agent.name,
                "settings": job.spec.agent.settings,
                "repeat": job.spec.repeat,
                "status": status,
                "outdated": bool(episode and not episode.spec.has_harness_of(job.spec)),
                "estimated_cost": 0.0 if status in FINAL else sweep.estimate(job),
            }
        )
    return rows
