"""A flat row for each stored verdict."""

from collections.abc import Iterable
from typing import Any

from impasto.core.episode import Episode
from impasto.judge.details import stored_details

_OF_A_CRITERION = ("dimension", "category", "weight", "element", "text", "verdict", "reason")


def verdict_rows(episodes: Iterable[Episode]) -> list[dict[str, Any]]:
    """A missing verdict is None. A panel has no rows, since each of its judges has."""
    rows = []
    for episode in episodes:
        spec = episode.spec
        for folder, grade in episode.grades().items():
            details = stored_details(folder) if grade.metric == "judge" else None
            if not details or "judges" in details:
                continue
            picture = {
                "episode": str(episode.folder),
                "task": spec.task,
                "medium": spec.medium,
                "agent": spec.agent.name,
                "judge": grade.basis["judge"],
                "rubric": details["rubric"]["id"],
            }
            rows += [
                picture | {"criterion": entry["id"]} | {key: entry[key] for key in _OF_A_CRITERION}
                for entry in details["criteria"]
            ]
    return rows
