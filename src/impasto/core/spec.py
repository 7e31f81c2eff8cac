"""An episode's spec: all that shapes its drawing, as stored in spec.json."""

from functools import partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from impasto.core.answer_key import AnswerKey
from impasto.core.briefing import actions_for
from impasto.core.medium import find_medium
from impasto.core.task import Task
from impasto.files import digest_of, slug
from impasto.imaging import Size
from impasto.imaging.picture import Picture
from impasto.imaging.read import read_image

FORMAT = 1


class Identity(BaseModel, frozen=True):
    """Who drew. Episodes are pooled only when all of this is equal."""

    name: str
    model: str | None = None
    harness: str = "impasto"
    settings: dict[str, Any] = {}
    """Whatever else shapes the drawing: policy, effort, a digest of prompts or of a script."""


class Spec(BaseModel, frozen=True):
    format: int = FORMAT
    id: str
    agent: Identity
    repeat: int
    task: str
    title: str
    suite: str | None
    medium: str
    medium_version: int | str
    size: Size
    max_actions: int
    options: dict[str, Any]
    brief: str
    instructions: str
    pictures: dict[str, str]
    """The digest of the target, start and mask, where the task has them."""
    target_shown: bool
    labels: dict[str, Any]
    provenance: dict[str, Any]

    @classmethod
    def of(cls, task: Task, agent: Identity, repeat: int = 1) -> "Spec":
        shaping: dict[str, Any] = {
            "task": task.id,
            "repeat": repeat,
            "medium": task.medium,
            "medium_version": find_medium(task.medium).version,
            "size": task.size,
            "max_actions": task.budget,
            "instructions": find_medium(task.medium).briefing(task),
            "pictures": {role: picture.digest for role, picture in task.pictures().items()},
            "target_shown": task.target_shown,
        }
        # Neither a new option's default nor pydantic's layout of schemas may change an id,
        # or an upgrade would make users pay for finished episodes again.
        options = task.settings.model_dump(mode="json", exclude_defaults=True)
        wording = {
            name: [(action.__doc__ or "").split()]
            + [[field, info.description] for field, info in action.model_fields.items()]
            for name, action in actions_for(task).items()
        }
        return cls(
            id=digest_of([shaping, options, wording, agent.model_dump(mode="json")])[:16],
            agent=agent,
            title=task.title or task.id,
            suite=task.suite,
            brief=task.brief,
            options=task.settings.model_dump(mode="json"),
            labels=dict(task.labels),
            provenance=dict(task.provenance),
            **shaping,
        )

    def folder_in(self, out: Path) -> Path:
        """Where a run keeps this episode."""
        words = [slug(self.task), slug(self.medium, 16), slug(self.agent.name), self.id]
        return out / "episodes" / "_".join(words)

    def task_in(self, folder: Path, key: AnswerKey) -> Task:
        """The task again, with the pictures that the episode's folder holds."""
        pictures: dict[str, Any] = {
            role: Picture(digest, self.size, partial(read_image, folder / f"{role}.png"))
            for role, digest in self.pictures.items()
        }
        same = "title suite medium size max_actions options brief target_shown labels provenance"
        fields = {name: getattr(self, name) for name in same.split()}
        return Task(id=self.task, key=key, **fields, **pictures)
