"""Whether an agent that can read the run's folder could have found its answer there."""

from contextlib import suppress
from pathlib import Path

from impasto.core.episode import KEY, Episode
from impasto.core.task import Task
from impasto.errors import InputError

EXPOSED = (
    "The answer to its task was readable in the run's folder while it drew. "
    "For numbers that you publish, give each attempt at a task its own --out."
)


def files_with_answer(task: Task) -> list[str]:
    holds_answer = {KEY: task.key.parts or task.key.answer, "target.png": not task.target_shown}
    holds_answer |= {name: not file.shown for name, file in task.files.items()}
    return [name for name, holds in holds_answer.items() if holds]


def is_in_a_neighbour(task: Task, folder: Path) -> bool:
    """An episode that has ended is whole, so it shows the answer to later ones of its task."""
    holders = {
        path.parent for name in files_with_answer(task) for path in folder.parent.glob(f"*/{name}")
    }
    for other in holders - {folder}:
        with suppress(InputError):
            spec = Episode(other).spec
            has_target = task.target and spec.pictures.get("target") == task.target.digest
            if has_target or (spec.task, spec.key_hash) == (task.id, task.key.digest):
                return True
    return False
